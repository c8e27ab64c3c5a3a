"""python3 -m recorder.programs VERSION [--seed N] [--count N]"""

from __future__ import annotations

import argparse
import json
import logging
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from recorder import styles
from recorder.home import Home
from recorder.programs import generate
from recorder.release import RECORDINGS, Release

DAG_FACTORY = "dag-factory==1.1.0"


def main() -> None:
    parser = argparse.ArgumentParser("recorder.programs")
    parser.add_argument("version", type=Release.named)
    parser.add_argument("--seed", type=int, default=1, help="of the first generated program")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.inside:
        with Home.temporary(options.version) as home:
            install = ["uv", "pip", "install", "--quiet", "--no-deps", DAG_FACTORY]
            where = ["--python", str(home.release.venv), "--target", str(home.path / "packages")]
            subprocess.run([*install, *where], check=True)
            home.run("python", "-m", "recorder.programs", "--inside", *sys.argv[1:])
        return
    home = Home.current()
    seeds = range(options.seed, options.seed + options.count)
    folders = {**kinds(), **{f"seed {seed}": generate.folder(seed) for seed in seeds}}
    out = RECORDINGS / "programs" / f"{home.release.minor}.jsonl"
    out.parent.mkdir(exist_ok=True)
    out.write_text("")
    logging.disable(logging.CRITICAL)
    sys.dont_write_bytecode = True
    sys.path += [str(home.path / "packages"), str(home.path / "plugins")]
    # Airflow's own imports are slow, so they are done once, before the forks.
    styles.load(home)
    for name, files in folders.items():
        if os.fork() == 0:
            with out.open("a") as file:
                print(json.dumps(record(home, name, files), default=sorted), file=file)
            os._exit(0)
        if os.wait()[1]:
            sys.exit(f"{name} could not be recorded")


def kinds() -> dict[str, dict[str, str]]:
    folders = {}
    for text in Path(__file__).with_name("kinds.txt").read_text().split("\n=== ")[1:]:
        name, _, text = text.partition("\n")
        first, *others = re.split(r"^--- (.*)\n", text + "\n", flags=re.MULTILINE)
        folders[name] = {"dags/t/f.py": "from airflow import DAG\n" + first}
        folders[name].update(zip(others[::2], others[1::2]))
    return folders


def record(home: Home, name: str, files: dict[str, str]) -> dict[str, object]:
    for part in ("dags", "plugins"):
        shutil.rmtree(home.path / part, ignore_errors=True)
    for path, text in files.items():
        (home.path / path).parent.mkdir(parents=True, exist_ok=True)
        (home.path / path).write_text(text)
    sys.path_importer_cache.clear()
    os.environ["DAGS_FOLDER"] = str(home.dags)
    return {"name": name, "files": files, "bag": styles.load(home)}


if __name__ == "__main__":
    main()
