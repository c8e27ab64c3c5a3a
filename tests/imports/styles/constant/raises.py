from airflow import DAG

dag = DAG("raises")
raise RuntimeError("not ready")
