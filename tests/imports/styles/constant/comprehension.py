from airflow import DAG

TEAMS = [("finance", True), ("marketing", False), ("_retired", True)]
dag = DAG(
    "comprehension",
    access_control={
        team: {"can_read", "can_edit"} if edits else {"can_read"}
        for team, edits in TEAMS
        if not team.startswith("_")
    },
)
