from airflow.sdk import dag


@dag
def decorated_bare():
    pass


decorated_bare()
