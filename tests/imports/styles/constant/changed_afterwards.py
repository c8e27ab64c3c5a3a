from airflow import DAG

access = {"finance": {"can_read"}}
dag = DAG("changed_afterwards", access_control=access)
access["late"] = {"can_read"}
access["finance"].add("can_edit")
