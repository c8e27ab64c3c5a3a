from airflow.sdk import DAG

with DAG("sdk", schedule=None, access_control={"ml": {"can_read"}}):
    pass
