from airflow import DAG

with DAG("with_block", access_control={"finance": {"can_read", "can_edit"}}):
    pass
