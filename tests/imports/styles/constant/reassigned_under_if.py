from airflow import DAG

STAGE = "prod"
access = {"developers": {"can_edit"}}
if STAGE == "dev":
    access = None
elif STAGE in ("prod", "staging"):
    access = {"developers": {"can_read"}}
dag = DAG("reassigned_under_if", access_control=access)
