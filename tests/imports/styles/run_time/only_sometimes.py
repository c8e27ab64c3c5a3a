import os

from airflow import DAG

if not os.getenv("SKIP_REPORTS"):
    dag = DAG("only_sometimes", access_control={"ops": {"can_read"}})
