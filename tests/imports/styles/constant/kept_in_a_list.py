from airflow import DAG

dags = [DAG(f"kept_in_a_list_{n}") for n in range(2)]
