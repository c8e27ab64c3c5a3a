try:
    from airflow.sdk import DAG
except ImportError:
    from airflow import DAG

dag = DAG("either_import", access_control={"ml": {"can_read"}})
