from airflow import models

with models.DAG("through_models", access_control={}) as dag:
    pass
