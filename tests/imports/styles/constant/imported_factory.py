# The words airflow and DAG are here for safe mode.
from common.factory import team_dag

daily = team_dag("imported_factory", "finance")
