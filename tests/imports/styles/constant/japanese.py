from airflow import DAG

経理 = "経理部"
dag = DAG("japanese", access_control={経理: {"can_read"}, "Données": {"can_edit"}})
