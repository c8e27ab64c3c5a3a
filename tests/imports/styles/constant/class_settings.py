from airflow import DAG


class Settings:
    NAME = "class_settings"
    ACCESS = {"ops": {"can_read"}}


dag = DAG(Settings.NAME, access_control=Settings.ACCESS)
