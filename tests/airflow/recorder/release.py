"""The Airflow releases that Rolecall knows, and how to install one."""

from __future__ import annotations

import re
import shutil
import subprocess
from argparse import ArgumentTypeError
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[3]
CATALOGS = PROJECT / "src" / "catalog" / "recorded"
RECORDINGS = PROJECT / "tests" / "airflow" / "recordings"

# The day whose packages each release is installed with. Later ones often break it.
PACKAGES_OF = {
    "1.10.15": "2021-03-18",
    "2.1.0": "2021-05-25",
    "2.6.3": "2023-07-12",
    "2.7.3": "2023-11-07",
    "2.9.3": "2024-07-17",
    "2.10.5": "2025-02-12",
    "2.11.2": "2027-01-02",
    "3.1.8": "2026-03-20",
    "3.2.2": "2026-06-10",
    "3.3.1": "2026-08-15",
    "3.4.1": "2027-01-04",
}


@dataclass(frozen=True)
class Release:
    """One Airflow release, such as 2.11.2, and its spelling of permissions."""

    version: str

    @classmethod
    def named(cls, text: str) -> Release:
        """A full version, or a minor one that stands for its recorded release."""
        known = {cls(version).minor: version for version in PACKAGES_OF}
        version = known.get(text, text)
        if not re.fullmatch(r"\d+\.\d+\.\d+", version):
            raise ArgumentTypeError(f"give a version such as 2.11.2, or one of {', '.join(known)}")
        return cls(version)

    def since(self, major: int, minor: int = 0, patch: int = 0) -> bool:
        return tuple(map(int, self.version.split("."))) >= (major, minor, patch)

    @property
    def minor(self) -> str:
        return self.version.rpartition(".")[0]

    @property
    def all_dags(self) -> str:
        return "DAGs" if self.since(2) else "all_dags"

    @property
    def read_and_edit(self) -> list[str]:
        return ["can_read", "can_edit"] if self.since(2) else ["can_dag_read", "can_dag_edit"]

    def dag_resources(self, dag: str) -> list[str]:
        """The resources that belong to one DAG, the DAG itself first."""
        if self.since(2, 10):
            return [f"DAG:{dag}", f"DAG Run:{dag}"]
        return [f"DAG:{dag}" if self.since(2) else dag]

    @property
    def venv(self) -> Path:
        return (PROJECT / ".tools" / "airflow" / self.version).resolve()

    def install(self) -> None:
        """Installs the release into its own virtual environment, unless it is there."""
        marker = self.venv / "installed"
        if marker.exists():
            return
        shutil.rmtree(self.venv, ignore_errors=True)
        python = "3.11" if self.since(2, 7) else "3.8"
        subprocess.run(["uv", "venv", "--quiet", "--python", python, self.venv], check=True)
        install = ["uv", "pip", "install", "--quiet", "--python", str(self.venv)]
        subprocess.run([*install, *self._requirements()], check=True)
        marker.touch()

    def _requirements(self) -> list[str]:
        arguments = [f"apache-airflow=={self.version}"]
        if self.version in PACKAGES_OF:
            arguments += ["--exclude-newer", PACKAGES_OF[self.version]]
        if self.since(3):
            arguments.append("apache-airflow-providers-fab")
        elif not self.since(2):
            arguments.append("sqlalchemy<1.4")
        elif not self.since(2, 7):
            arguments.append("pydantic<2")
        return arguments
