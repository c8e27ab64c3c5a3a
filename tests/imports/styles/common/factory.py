from airflow import DAG

from .roles import access_for


def team_dag(name, team):
    return DAG(name, access_control=access_for(team))
