"""An imitation of Composer's per-folder roles, as an Airflow cluster policy."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from recorder.database import Database, resource_of
from recorder.home import Home
from recorder.release import Release

SWITCH = "AIRFLOW__WEBSERVER__RBAC_AUTOREGISTER_PER_FOLDER_ROLES"
LONGEST_ROLE_NAME = 64


def is_on() -> bool:
    return os.environ.get(SWITCH, "").lower() == "true"


def switch(on: bool) -> None:
    os.environ[SWITCH] = str(on)


def merges(release: Release) -> bool:
    """Whether the folder's role joins `access_control`. Before, it took its place."""
    return release.since(2, 1, 4)


def no_dags_role(release: Release) -> str:
    return "UserNoDags" if merges(release) else "NoDags"


def folder_role(file: str) -> str | None:
    """The role for a file, given by its path below the DAG folder."""
    folder, slash, _ = file.partition("/")
    return folder if slash and len(folder) <= LONGEST_ROLE_NAME else None


def dag_policy(dag: Any) -> None:
    if not is_on():
        return
    home = Home.current()
    release = home.release
    role = folder_role(Path(dag.fileloc).relative_to(home.dags).as_posix())
    if role:
        kept = dict(dag.access_control or {}) if merges(release) else {}
        dag.access_control = {**kept, role: _with_read_and_edit(kept.get(role), release)}
    elif release.since(3) and dag.access_control is None:
        dag.access_control = {}

    database = Database(home.database)
    missing = [name for name in dag.access_control or {} if not database.has_role(name)]
    if missing and (_will_sync(dag, release, database) if merges(release) else role):
        for name in missing:
            database.create_role(name)


def policy(task: Any) -> None:
    """Airflow 1 has a policy only for tasks."""
    dag_policy(task.dag)


def on_delete(dag: str) -> None:
    """From 2.1.4 to 2.6.3, Composer revokes the grants on a DAG whose file is gone."""
    home = Home.current()
    if is_on() and merges(home.release) and not home.release.since(2, 7):
        database = Database(home.database)
        for role, held in database.roles().items():
            for permission in held:
                if role != "Admin" and resource_of(permission) == f"DAG:{dag}":
                    database.revoke(role, permission)


def _will_sync(dag: Any, release: Release, database: Database) -> bool:
    """Composer creates a DAG's roles as it syncs it, which Airflow 2 does only after a change."""
    if release.since(3):
        return True
    from airflow.models.serialized_dag import SerializedDagModel

    stored = database.column("select dag_hash from serialized_dag where dag_id = ?", dag.dag_id)
    return SerializedDagModel(dag).dag_hash not in stored


def _with_read_and_edit(entry: Any, release: Release) -> object:
    if isinstance(entry, dict):
        return {**entry, "DAGs": {*entry.get("DAGs", ()), *release.read_and_edit}}
    actions = {*(entry or ()), *release.read_and_edit}
    return {"DAGs": actions} if release.since(2, 10) else actions
