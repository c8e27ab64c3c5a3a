from datetime import datetime

from airflow.decorators import dag, task


@dag(start_date=datetime(2024, 1, 1), access_control={"marketing": {"can_read"}})
def decorated():
    @task
    def extract():
        return 1

    @task
    def load(rows):
        print(rows)

    load(extract())


decorated()
