import airflow

pipeline = airflow.DAG("through_package", access_control=None)
