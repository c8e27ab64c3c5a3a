"""The command line. It starts itself again inside each Airflow that it is asked about."""

from __future__ import annotations

import argparse
import io
import json
import logging
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TextIO

from recorder.home import Home
from recorder.release import PACKAGES_OF, PROJECT, Release

CATALOGS = PROJECT / "src" / "catalog" / "recorded"
RECORDINGS = PROJECT / "tests" / "airflow" / "recordings"
PARTS = ["catalog", "environments", "styles"]


def main() -> None:
    parser = argparse.ArgumentParser("recorder", description="Records what a real Airflow does.")
    parser.add_argument(
        "versions",
        nargs="*",
        type=Release.named,
        default=list(map(Release, PACKAGES_OF)),
        metavar="VERSION",
        help="such as 2.11 or 3.4.1 (default: all that Rolecall knows)",
    )
    parser.add_argument("--only", choices=PARTS, help="default: all")
    parser.add_argument("--count", type=int, default=18, help="environments for each version")
    parser.add_argument("--seed", type=int, default=1, help="of the first environment")
    parser.add_argument("--out", type=Path, default=RECORDINGS, help="folder for the recordings")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        record(options)
        return
    for release in options.versions:
        with Home.temporary(release) as home:
            home.run("python", "-m", "recorder", "--inside", *sys.argv[1:])


def record(options: argparse.Namespace) -> None:
    from recorder import catalog, recording, server, styles
    from recorder.instance import Instance

    # Refusals and faulty DAGs are the point here, and Airflow logs each of them.
    logging.disable(logging.ERROR)
    instance = Instance()
    minor = instance.release.minor
    parts = [options.only] if options.only else PARTS
    if "styles" in parts:
        with create(options.out / "styles" / f"{minor}.json") as file:
            file.write(styles.record(instance.home))
        instance.reset()
    web = server.start(instance)
    if "catalog" in parts:
        measured = catalog.measure(instance, web)
        with create(CATALOGS / f"{minor}.json") as file:
            file.write(measured)
    if "environments" in parts:
        with create(options.out / f"{minor}.jsonl") as file, redirect_stdout(io.StringIO()):
            for seed in range(options.seed, options.seed + options.count):
                line = json.dumps(recording.record(instance, web, seed), separators=(",", ":"))
                print(line, file=file, flush=True)


def create(path: Path) -> TextIO:
    print(f"writing {path}", flush=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w")


if __name__ == "__main__":
    main()
