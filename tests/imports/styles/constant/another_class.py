# An airflow file in name only.
class DAG:
    def __init__(self, name):
        self.name = name


dag = DAG("another_class")
