from functools import partial

from airflow import DAG

FinanceDag = partial(DAG, access_control={"finance": {"can_read"}})
dag = FinanceDag("partial")
