from airflow import DAG

dag = DAG("scratch")
