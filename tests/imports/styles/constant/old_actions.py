from airflow import DAG

dag = DAG("old_actions", access_control={"ops": {"can_dag_read", "can_dag_edit"}})
