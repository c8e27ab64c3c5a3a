import json
from pathlib import Path

from airflow import DAG

for job in json.loads(Path(__file__).with_name("jobs.json").read_text()):
    globals()[job["id"]] = DAG(job["id"], access_control={job["team"]: {"can_read"}})
