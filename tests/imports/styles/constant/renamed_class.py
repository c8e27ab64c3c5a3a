from airflow.models.dag import DAG as Pipeline

nightly = Pipeline("renamed_class")
