from airflow import DAG


class TeamDag(DAG):
    def __init__(self, team, name, **kwargs):
        kwargs.setdefault("access_control", {team: {"can_read", "can_edit"}})
        super().__init__(dag_id=f"{name}_{team}", **kwargs)


dag = TeamDag("ml", "subclass")
