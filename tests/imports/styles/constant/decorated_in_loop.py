from airflow.decorators import dag

for region, role in {"eu": "sales_eu", "us": "sales_us"}.items():

    @dag(dag_id=f"decorated_in_loop_{region}", access_control={role: {"can_read"}})
    def report():
        pass

    globals()[f"report_{region}"] = report()
