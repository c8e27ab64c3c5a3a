from datetime import date

from airflow import DAG

dag = DAG("dated_" + ("new" if date.today().year > 2000 else "old"))
