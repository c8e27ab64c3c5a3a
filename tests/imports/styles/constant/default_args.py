from airflow import DAG

# Tasks get these, and the DAG does not.
default_args = {"owner": "ops", "access_control": {"ops": {"can_read"}}}
dag = DAG("default_args", default_args=default_args)
