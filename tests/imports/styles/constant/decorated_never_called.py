from airflow.decorators import dag


@dag(access_control={"marketing": {"can_read"}})
def decorated_never_called():
    pass
