from airflow import DAG
from airflow.security import permissions
from airflow.security.permissions import ACTION_CAN_EDIT

dag = DAG(
    "permission_constants",
    access_control={"ops": {permissions.ACTION_CAN_READ, ACTION_CAN_EDIT}},
)
