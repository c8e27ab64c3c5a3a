from airflow import DAG

dag = DAG("bad id")
