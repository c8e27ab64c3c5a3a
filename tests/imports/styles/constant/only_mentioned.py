"""Pass access_control={"ops": {"can_read"}} to DAG("not_a_dag") to share it."""

from airflow import DAG

dag = DAG(
    "only_mentioned",
    # access_control={"ops": {"can_edit"}},
    description="access_control={'ops': {'can_read'}}",
)
