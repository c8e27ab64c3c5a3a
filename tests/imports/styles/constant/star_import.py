from airflow.models import *

dag = DAG("star_import", access_control={"ml": {"can_edit"}})
