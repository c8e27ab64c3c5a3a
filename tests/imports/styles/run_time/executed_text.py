from airflow import DAG

exec("dag = DAG('executed_text')")
