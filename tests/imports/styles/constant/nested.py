from airflow import DAG

dag = DAG(
    "nested",
    access_control={
        "on_call": {"DAGs": {"can_read", "can_edit"}, "DAG Runs": {"can_create"}},
        "audit": {"can_read"},
    },
)
