import os

from airflow import DAG

if os.getenv("STAGE") == "prod":
    dag = DAG("same_either_way", catchup=False, access_control={"ops": {"can_read"}})
else:
    dag = DAG("same_either_way", access_control={"ops": {"can_read"}})
