from pathlib import Path

from airflow import DAG

HERE = Path(__file__).resolve()
dag = DAG(HERE.stem, access_control={HERE.parent.name: {"can_read"}})
