"""Small DAG folders, written or generated, and what Airflow's DagBag finds in each."""
