from airflow import DAG


def unused():
    return DAG("inside_a_function")
