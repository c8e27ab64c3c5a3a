import os
from datetime import datetime, timedelta

from airflow import DAG
from airflow.models import BaseOperator

RETRIES = int(os.environ.get("RETRIES", "2"))
with DAG(
    "run_time_elsewhere",
    start_date=datetime(2024, 1, 1) - timedelta(days=RETRIES),
    default_args={"retries": RETRIES},
    access_control={"ops": {"can_read"}},
) as dag:
    steps = [BaseOperator(task_id=f"step_{n}") for n in range(RETRIES)]
    for before, after in zip(steps, steps[1:]):
        before >> after
