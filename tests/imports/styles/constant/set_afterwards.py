from airflow import DAG

dag = DAG("set_afterwards", access_control={"old": {"can_read"}})
dag.access_control = {"new": {"can_edit"}}
