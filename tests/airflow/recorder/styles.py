"""What Airflow's own DagBag finds in a folder of DAG files written in many styles."""

from __future__ import annotations

import importlib
import json
import shutil
import sys
from pathlib import Path
from typing import Any

from recorder.home import Home
from recorder.release import PROJECT

STYLES = PROJECT / "tests" / "imports" / "styles"


def record(home: Home) -> str:
    shutil.copytree(STYLES, home.dags, dirs_exist_ok=True)
    return json.dumps(load(home), default=sorted, ensure_ascii=False) + "\n"


def load(home: Home) -> dict[str, Any]:
    """Each DAG's file and `access_control`, and the files that fail to import."""
    sys.path.append(str(home.dags))
    module = "airflow.dag_processing.dagbag" if home.release.since(3, 2) else "airflow.models"
    bag = importlib.import_module(module).DagBag(str(home.dags))

    def below(file: str | Path) -> str:
        return (home.dags / file).relative_to(home.dags).as_posix()

    return {
        "airflow": home.release.version,
        "dags": {
            dag_id: {"file": below(_loaded_from(dag)), "access_control": dag.access_control}
            for dag_id, dag in sorted(bag.dags.items())
        },
        "import_errors": sorted(map(below, bag.import_errors)),
    }


def _loaded_from(dag: Any) -> Path:
    """Up to 2.1, `fileloc` is the file that called `DAG`, which may be a helper."""
    return Path(vars(dag).get("_full_filepath") or dag.fileloc)
