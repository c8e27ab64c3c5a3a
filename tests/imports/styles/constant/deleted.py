from airflow import DAG

dag = DAG("deleted")
del dag
