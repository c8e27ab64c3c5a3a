from dataclasses import dataclass, field

from airflow import DAG


@dataclass
class Job:
    name: str
    readers: list = field(default_factory=lambda: ["audit"])

    @property
    def dag_id(self):
        return f"data_class_{self.name}"


for job in [Job("a"), Job("b", readers=["ops", "ml"])]:
    access = {reader: {"can_read"} for reader in job.readers}
    globals()[job.dag_id] = DAG(job.dag_id, access_control=access)
