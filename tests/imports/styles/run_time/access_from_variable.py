from airflow import DAG
from airflow.models import Variable

readers = Variable.get("readers", default_var=["audit"], deserialize_json=True)
dag = DAG("access_from_variable", access_control={role: {"can_read"} for role in readers})
