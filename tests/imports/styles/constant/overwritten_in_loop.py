from airflow import DAG

for name in ["first", "last"]:
    dag = DAG("overwritten_in_loop_" + name)
