from airflow import DAG

access = {}
for role in "finance audit".split():
    access[role] = {"can_read"}
access["finance"].add("can_edit")
access.update(ops=["can_read"])
del access["audit"]
dag = DAG("built_up", access_control=access)
