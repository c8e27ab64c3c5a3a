from airflow import DAG

globals().update({f"dag_{n}": DAG(f"globals_update_{n:02d}") for n in (1, 12)})
