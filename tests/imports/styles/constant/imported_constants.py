from airflow import DAG
from common import roles
from common.roles import READ_ONLY, access_for

dag = DAG("imported_constants", access_control={roles.FINANCE: READ_ONLY})
other = DAG("imported_helper", access_control=access_for("marketing"))
