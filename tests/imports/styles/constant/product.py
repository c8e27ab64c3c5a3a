import itertools

from airflow import DAG

for region, stage in itertools.product(["eu", "us"], ("raw", "clean")):
    if region == "us" and stage == "raw":
        continue
    name = "product-%(region)s-%(stage)s" % {"region": region, "stage": stage}
    globals()[name] = DAG(name)
