from airflow import DAG

dag = DAG(dag_id="assigned", access_control={"finance": ["can_read"], "audit": {"can_read"}})
