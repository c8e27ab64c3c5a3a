import os

from airflow import DAG

dag = DAG("id_from_" + os.environ.get("STAGE", "dev"), access_control={"ops": {"can_read"}})
