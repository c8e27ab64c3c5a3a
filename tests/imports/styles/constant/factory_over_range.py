from airflow import DAG


def create_dag(number, owner="etl"):
    return DAG("factory_over_range_{}".format(number), access_control={owner: {"can_read"}})


for n in range(1, 4):
    globals()["dag_%d" % n] = create_dag(n)
