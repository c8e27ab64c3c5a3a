from collections import namedtuple

from airflow import DAG

Source = namedtuple("Source", "name role")
for name, role in [Source("crm", "sales"), Source(role="ops", name="erp")]:
    globals()[name] = DAG("_".join(["named_tuple", name]), access_control={role: {"can_read"}})
