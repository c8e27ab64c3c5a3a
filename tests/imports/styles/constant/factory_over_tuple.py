from airflow import DAG


def build(team):
    with DAG(f"factory_over_tuple.{team.lower()}", access_control={team: ["can_edit"]}) as dag:
        pass
    return dag


for team in ("Finance", "Marketing"):
    build(team)
