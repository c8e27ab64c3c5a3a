from airflow import DAG

with DAG("not_registered", auto_register=False):
    pass
