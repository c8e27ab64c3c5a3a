from airflow.decorators import dag as workflow


@workflow(dag_id="decorated_with_id")
def some_other_name(region="eu"):
    pass


kept = some_other_name()
