from airflow import DAG

dag = DAG("main_guard")

if __name__ == "__main__":
    local = DAG("main_guard_local")
