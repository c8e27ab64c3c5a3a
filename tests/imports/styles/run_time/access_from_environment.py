import os

from airflow import DAG

access = {"developers": {"can_edit"}}
if os.getenv("STAGE") == "prod":
    access = {"developers": {"can_read"}}
dag = DAG("access_from_environment", access_control=access)
