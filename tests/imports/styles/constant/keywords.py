from airflow import DAG

COMMON = dict(catchup=False, access_control={"ops": {"can_read"}})
settings = {**COMMON, "dag_id": "keywords"}
dag = DAG(**settings)
