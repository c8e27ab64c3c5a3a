from enum import Enum

from airflow import DAG


class Team(Enum):
    FINANCE = "finance"
    OPS = "ops"


for number, team in enumerate(Team, 1):
    globals()[team.name] = DAG(f"enumeration_{number}", access_control={team.value: {"can_read"}})
