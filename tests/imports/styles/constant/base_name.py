import os

from airflow import DAG

dag = DAG(os.path.basename(__file__).replace(".py", ""))
other = DAG(os.path.splitext(os.path.basename(__file__))[0] + "_again")
