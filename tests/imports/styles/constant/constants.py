from airflow import DAG

TEAM = "finance"
VERSION = 2
DAG_ID: str = f"constants_{TEAM}_v{VERSION}"
READ = {"can_read"}
ACCESS = {TEAM: READ | {"can_edit"}, TEAM + "_viewers": READ}
dag = DAG(DAG_ID, access_control=ACCESS)
