from airflow.sdk import asset


@asset(schedule=None)
def asset_style():
    pass
