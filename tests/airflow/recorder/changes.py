"""Random changes to a DAG folder and its policy, with what Airflow loads before and after.

python3 -m recorder.changes 2.11 [--seed N] [--count N] [--out FOLDER]
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import random
import runpy
import shutil
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from recorder.home import Home
from recorder.release import PROJECT, Release

SCRIPT = PROJECT / "src" / "import" / "dag_source" / "manifest.py"

_HEAD = """\
import json, os, pathlib, yaml
from airflow import DAG
HERE = pathlib.Path(__file__).parent
"""

# Ways in which a DAG comes by its readers. The environment variables are never set.
_READERS = [
    "{readers!r}",
    "{readers!r} + os.environ.get('MORE', '').split()",
    "__import__('teams').READERS",
    "teams.READERS + os.getenv('MORE', '').split()",
    "json.loads((HERE.parent / 'teams.json').read_text())",
    "yaml.safe_load(open(HERE.parent / os.environ.get('FILE', 'teams.yaml')))",
    "[r for f in sorted(HERE.glob('*.txt')) for r in f.read_text().split()]",
    "eval({readers!r}.__repr__())",
]

# Ways in which it comes by its id, and by its existence.
_DEFINITIONS = [
    "dag = DAG({id!r}, {rest})",
    "dag = DAG({id!r} + os.environ.get('SUFFIX', ''), {rest})",
    "dag = DAG(os.environ.get('ID', {id!r}), {rest})",
    "if os.environ.get('ENV', 'prod') == 'prod':\n    dag = DAG({id!r}, {rest})",
]

_POLICY = """\
import json, pathlib
def dag_policy(dag):
    if {condition}:
        shared = {{'marketing': {{'DAGs': {{'can_read'}}}}}}
        dag.access_control = {{**(dag.access_control or {{}}), **shared}}
"""

_CONDITIONS = [
    "'shared' in dag.tags",
    "'team' in dag.tags",
    "'marketing' in __import__('teams').READERS",
    "'marketing' in json.load(open(pathlib.Path(__file__).parents[1] / 'dags/teams.json'))",
]

_DATA = ["teams.py", "teams.json", "teams.yaml", "finance/teams.txt"]


@dataclass(frozen=True)
class DagFile:
    id: str
    definition: str
    source_of_readers: str
    readers: tuple[str, ...] = ("finance",)
    tag: str = "team"
    comment: str = ""

    def text(self) -> str:
        readers = self.source_of_readers.format(readers=list(self.readers))
        rest = f"tags=[{self.tag!r}], access_control={{role: {{'can_read'}} for role in readers}}"
        helper = "import teams\n" if readers.startswith("teams.") else ""
        definition = self.definition.format(id=self.id, rest=rest)
        return f"{self.comment}{_HEAD}{helper}readers = {readers}\n{definition}\n"


@dataclass
class Repository:
    dags: dict[str, DagFile]
    data: dict[str, list[str]] = field(default_factory=lambda: {it: ["finance"] for it in _DATA})
    condition: str | None = None

    def files(self) -> dict[str, str]:
        files = {f"dags/{path}": dag.text() for path, dag in self.dags.items()}
        for path, roles in self.data.items():
            text = " ".join(roles) if path.endswith(".txt") else json.dumps(roles)
            files[f"dags/{path}"] = f"READERS = {text}" if path.endswith(".py") else text
        files["plugins/macros.py"] = "VERSION = 1\n"
        if self.condition:
            files["plugins/airflow_local_settings.py"] = _POLICY.format(condition=self.condition)
        return files


def _dag(chance: random.Random, dag: str) -> DagFile:
    return DagFile(dag, chance.choice(_DEFINITIONS), chance.choice(_READERS))


def _change(chance: random.Random, repository: Repository) -> None:
    path = chance.choice(sorted(repository.dags))
    dag, role = repository.dags[path], chance.choice(["marketing", "marketing", "audit"])
    kind = chance.randrange(8)
    if kind == 0:
        repository.dags[path] = replace(dag, readers=(*dag.readers, role))
    elif kind == 1:
        repository.dags[path] = replace(dag, tag=chance.choice(["shared", "daily"]))
    elif kind == 2:
        repository.dags[path] = replace(dag, comment="# A comment.\n")
    elif kind == 3:
        repository.dags["finance/new.py"] = replace(_dag(chance, "new"), readers=(role,))
    elif kind == 4:
        repository.dags["marketing/copy.py"] = _dag(chance, chance.choice(["payroll", "copy"]))
    elif kind == 5:
        repository.condition = chance.choice([None, *_CONDITIONS])
    else:
        repository.data[chance.choice([*_DATA, "finance/more.txt"])] = ["finance", role]


def _load(root: Path, only: str | None) -> dict[str, Any]:
    """Runs in a fork, so that no module or policy outlives it."""
    from airflow import settings

    sys.path += [str(root / "dags"), str(root / "plugins")]
    settings.import_local_settings()
    for path in (root / "dags").rglob("*.py") if only else ():
        if path.parent.name != "dags" and not path.match(f"dags/{only}"):
            path.unlink()
    script = runpy.run_path(str(SCRIPT))
    return dict(script["manifest"](root / "dags", root / "plugins"))


def _loaded(root: Path, files: dict[str, str], only: str | None = None) -> dict[str, Any]:
    shutil.rmtree(root, ignore_errors=True)
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(_load, (root, only))


def _side(root: Path, repository: Repository) -> dict[str, Any]:
    files = repository.files()
    manifest = _loaded(root, files)
    # In production each file is parsed by itself, so a second definition of an id counts too.
    alone = [_loaded(root, files, only) for only in manifest["import_errors"]]
    dags = [
        [dag["id"], dag["file"], [entry["role"] for entry in dag["access_control"]]]
        for each in [manifest, *alone]
        for dag in each["dags"]
    ]
    manifest["import_errors"] = dict.fromkeys(manifest["import_errors"], "")
    return {"files": files, "manifest": json.dumps(manifest), "dags": dags}


def _record(root: Path, seed: int) -> dict[str, Any]:
    chance = random.Random(seed)
    paths = {
        "payroll": "finance/payroll.py",
        "close": "finance/close.py",
        "ads": "marketing/ads.py",
    }
    repository = Repository({path: _dag(chance, dag) for dag, path in paths.items()})
    if chance.random() < 0.4:
        repository.condition = chance.choice([_CONDITIONS[0], *_CONDITIONS[2:]])
    before = _side(root, repository)
    for _ in range(chance.randint(1, 2)):
        _change(chance, repository)
    return {"seed": seed, "before": before, "after": _side(root, repository)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Release.named)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--out", type=Path, default=PROJECT / "tests" / "airflow" / "recordings")
    arguments = parser.parse_args()
    if "RECORDER_AIRFLOW" not in os.environ:
        with Home.temporary(arguments.release) as home:
            # The changes bring their own local settings.
            (home.path / "config" / "airflow_local_settings.py").unlink()
            return home.run("python", "-B", "-m", "recorder.changes", *sys.argv[1:])

    # Importing is slow, so it is done once here, and not in every fork.
    Home.current().write_dag("first", "first.py")
    runpy.run_path(str(SCRIPT))["manifest"](Home.current().dags, None)

    root = Home.current().path / "repository"
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    out = arguments.out / "changes" / f"{arguments.release.minor}.jsonl"
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text("".join(json.dumps(_record(root, seed)) + "\n" for seed in seeds))
    return None


if __name__ == "__main__":
    main()
