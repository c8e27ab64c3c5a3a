"""Prints, for Rolecall, the DAGs that Airflow 2 or 3 loads from a folder.

    python manifest.py dags [plugins] > manifest.json

It runs the DAG files, as Airflow does. Give it production's packages, Variables, environment
variables and cluster policies: Rolecall takes what it prints as fact.
"""

from __future__ import annotations

import hashlib
import json
import os
import sys
import zipfile
from pathlib import Path
from typing import Any, Iterator


def contents(folder: Path) -> Iterator[tuple[str, bytes]]:
    """Airflow follows links to folders, which `Path.rglob` does not."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(set(folders) - {".git"})
        for path in (Path(parent, name) for name in sorted(names) if not name.endswith(".pyc")):
            name = path.relative_to(folder).as_posix()
            if path.suffix == ".zip" and zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    yield from ((f"{name}/{it}", archive.read(it)) for it in archive.namelist())
            elif path.is_file():
                yield name, path.read_bytes()


def digest(content: bytes) -> str:
    """Shows Rolecall whether a file has changed since."""
    return hashlib.sha256(content.replace(b"\r", b"")).hexdigest()[:32]


def digests(folder: Path) -> dict[str, str]:
    return {name: digest(content) for name, content in contents(folder) if content}


def entries(access_control: Any) -> Any:
    """A list keeps the order of the roles, in which a bad entry stops Airflow's sync."""
    if access_control is None:
        return None
    try:
        return [{"role": role, "actions": actions(held)} for role, held in access_control.items()]
    except (AttributeError, TypeError):
        return "malformed"


def actions(held: Any) -> Any:
    if isinstance(held, dict):
        return {resource: sorted(each) for resource, each in held.items()}
    return sorted(held)


def is_on_assets(dag: Any) -> bool:
    kinds = type(getattr(dag, "timetable", None)).__mro__
    return any("Asset" in kind.__name__ or "Dataset" in kind.__name__ for kind in kinds)


def has_policies() -> bool:
    from importlib.metadata import distributions

    groups = (point.group for package in distributions() for point in package.entry_points)
    return "airflow_local_settings" in sys.modules or "airflow.policy" in groups


def manifest(dags: Path, plugins: Path | None) -> dict[str, Any]:
    os.environ["AIRFLOW__CORE__DAGS_FOLDER"] = str(dags)
    os.environ["AIRFLOW__CORE__LOAD_EXAMPLES"] = "False"
    sys.path.append(str(dags))
    if plugins:
        os.environ["AIRFLOW__CORE__PLUGINS_FOLDER"] = str(plugins)
        sys.path.append(str(plugins))
    files, plugin_files = digests(dags), digests(plugins) if plugins else {}

    from airflow import __version__

    try:
        from airflow.dag_processing.dagbag import DagBag
    except ImportError:
        from airflow.models.dagbag import DagBag

    def below(file: str) -> str:
        return Path(os.path.relpath(dags / file, dags)).as_posix()

    bag = DagBag(str(dags))
    settings = getattr(sys.modules.get("airflow_local_settings"), "__file__", None)
    return {
        "rolecall_manifest": 1,
        "airflow": __version__,
        "has_policies": has_policies(),
        "dags": [
            {
                "id": dag.dag_id,
                # Up to Airflow 2.1, `fileloc` may be that of a helper.
                "file": below(getattr(dag, "_full_filepath", None) or dag.fileloc),
                "access_control": entries(dag.access_control),
                "on_assets": is_on_assets(dag),
            }
            for dag in bag.dags.values()
        ],
        "import_errors": {
            below(file): str(error).strip().rpartition("\n")[2]
            for file, error in bag.import_errors.items()
        },
        "files": files,
        "plugins": plugin_files,
        "local_settings": settings and digest(Path(settings).read_bytes()),
    }


if __name__ == "__main__":
    folders = [Path(argument).resolve() for argument in sys.argv[1:]]
    if len(folders) not in (1, 2) or not all(folder.is_dir() for folder in folders):
        sys.exit("usage: python manifest.py DAG_FOLDER [PLUGINS_FOLDER] > manifest.json")
    sys.dont_write_bytecode = True
    # Airflow and the DAGs print too, so all but the manifest goes to standard error.
    with os.fdopen(os.dup(1), "w") as out:
        os.dup2(2, 1)
        print(json.dumps(manifest(folders[0], (*folders, None)[1]), indent=1), file=out)
