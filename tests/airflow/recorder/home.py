"""A throw-away AIRFLOW_HOME: its configuration, its database and its DAG folder."""

from __future__ import annotations

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from recorder.release import Release

TASK = "task"
TASK_LOG = "what the task printed"

_CONFIG = {
    "core": {
        "load_examples": "False",
        "load_default_connections": "False",
        "fernet_key": "",
        "enable_xcom_pickling": "False",
        "min_serialized_dag_update_interval": "0",
        "min_serialized_dag_fetch_interval": "0",
    },
    "database": {"load_default_connections": "False"},
    "usage_data_collection": {"enabled": "False"},
}

# These options moved between sections, and Airflow ignores one that it does not know.
_WEB_CONFIG = {
    "rbac": "True",
    "expose_config": "True",
    "secret_key": "recorder",
    "session_backend": "securecookie",
    "auth_rate_limited": "False",
    "dag_dependencies_refresh_interval": "0",
}

_WEBSERVER_CONFIG = """\
AUTH_TYPE = 1
SQLALCHEMY_DATABASE_URI = "sqlite:///{database}"
WTF_CSRF_ENABLED = False"""

_DAG_SOURCE = """\
from datetime import datetime

from {dag_module} import DAG
from {operator_module} import BashOperator

dag = DAG(
    {dag!r},
    start_date=datetime(2021, 1, 1),
    {schedule}=None,
    access_control={access_control!r},
)
BashOperator(task_id={task!r}, bash_command="true", dag=dag)
"""


@dataclass(frozen=True)
class Home:
    release: Release
    path: Path

    @classmethod
    @contextmanager
    def temporary(cls, release: Release) -> Iterator[Home]:
        """Installs the release if need be, and lends a home with Airflow's default roles."""
        release.install()
        with tempfile.TemporaryDirectory(prefix="airflow-") as folder:
            home = cls(release, Path(folder))
            home._write_files()
            home._create_database()
            yield home

    @classmethod
    def current(cls) -> Home:
        """The home of a program that `run` started."""
        return cls(Release(os.environ["RECORDER_AIRFLOW"]), Path(os.environ["AIRFLOW_HOME"]))

    @property
    def dags(self) -> Path:
        return self.path / "dags"

    @property
    def database(self) -> Path:
        return self.path / "airflow.db"

    def run(self, program: str, *arguments: str) -> None:
        """Runs `python` or `airflow` from the release's virtual environment."""
        command = [str(self.release.venv / "bin" / program), *arguments]
        subprocess.run(command, env=self.environ(), check=True)

    def environ(self) -> dict[str, str]:
        """Our own environment, less anything that could point Airflow at a real database."""
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith("AIRFLOW")
        }
        overrides = {
            f"AIRFLOW__{section}__{key}".upper(): value
            for section, options in self._config().items()
            for key, value in options.items()
        }
        return {
            **inherited,
            **overrides,
            "AIRFLOW_HOME": str(self.path),
            "RECORDER_AIRFLOW": self.release.version,
            "PYTHONPATH": str(Path(__file__).resolve().parents[1]),
            "PYTHONHASHSEED": "0",
            "PYTHONWARNINGS": "ignore",
            "SCARF_ANALYTICS": "false",
        }

    def write_dag(self, dag: str, file: str, access_control: object = None) -> None:
        """Writes a file below the DAG folder that holds one DAG with one task."""
        release = self.release
        operator = (
            "airflow.operators.bash" if release.since(2) else "airflow.operators.bash_operator"
        )
        if release.since(3):
            operator = "airflow.providers.standard.operators.bash"
        source = _DAG_SOURCE.format(
            dag_module="airflow.sdk" if release.since(3) else "airflow",
            operator_module=operator,
            schedule="schedule" if release.since(2, 4) else "schedule_interval",
            dag=dag,
            access_control=access_control,
            task=TASK,
        )
        path = self.dags / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source)
        # Python takes a file of the same size, written in the same second, for unchanged.
        shutil.rmtree(path.parent / "__pycache__", ignore_errors=True)

    def clear_dags(self) -> None:
        shutil.rmtree(self.dags, ignore_errors=True)
        self.dags.mkdir()

    def _config(self) -> dict[str, dict[str, str]]:
        since = self.release.since
        config = {section: dict(options) for section, options in _CONFIG.items()}
        for section in ("webserver", "api", "fab"):
            config[section] = dict(_WEB_CONFIG)
        config["core"]["hostname_callable"] = f"socket{'.' if since(2) else ':'}gethostname"
        # One local log serves every task, so that Airflow never asks a worker for it.
        logging = config.setdefault("logging" if since(2) else "core", {})
        logging.update(log_filename_template="task.log", logging_level="ERROR")
        if since(3):
            manager = "airflow.providers.fab.auth_manager.fab_auth_manager.FabAuthManager"
            config["core"]["auth_manager"] = manager
            config["api_auth"] = {"jwt_secret": "recorder" * 8}
        if self.release.minor == "3.1":
            # Its cookie sessions fail, which makes every page under /auth an error.
            config["fab"]["session_backend"] = "database"
        return config

    def _write_files(self) -> None:
        policy = "dag_policy" if self.release.since(2) else "policy"
        files = {
            "config/airflow_local_settings.py": f"from recorder.policy import {policy}",
            "webserver_config.py": _WEBSERVER_CONFIG.format(database=self.database),
            "logs/task.log": TASK_LOG,
        }
        for name, text in files.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            (self.path / name).write_text(text + "\n")
        self.clear_dags()

    def _create_database(self) -> None:
        """Migrating is slow, so the result is kept beside the installation."""
        since = self.release.since
        fresh = self.release.venv / "fresh.db"
        if fresh.exists():
            shutil.copy(fresh, self.database)
            return
        create = ["db", "migrate" if since(2, 7) else "init"] if since(2) else ["initdb"]
        self.run("airflow", *create)
        self.run("airflow", "sync-perm" if since(2) else "sync_perm")
        with closing(sqlite3.connect(self.database)) as database:
            database.execute("vacuum into ?", [str(fresh)])
