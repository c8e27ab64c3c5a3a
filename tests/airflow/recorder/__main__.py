"""The command line. It starts itself again inside each Airflow that it is asked about."""

from __future__ import annotations

import argparse
import io
import json
import logging
import sys
from contextlib import redirect_stdout
from itertools import chain
from pathlib import Path
from typing import Iterable, TextIO

from recorder.home import Home
from recorder.release import CATALOGS, PACKAGES_OF, RECORDINGS, Release

PARTS = ["catalog", "routes", "ways", "environments", "styles"]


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
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS, help="default: all")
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
    from recorder.routes import census, sample

    # Refusals and faulty DAGs are the point here, and Airflow logs each of them.
    logging.disable(logging.ERROR)
    instance = Instance()
    minor = instance.release.minor
    parts = options.only
    if "styles" in parts:
        with create(options.out / "styles" / f"{minor}.json") as file:
            file.write(styles.record(instance.home))
        instance.reset()
    web = server.start(instance)
    if "catalog" in parts:
        measured = catalog.measure(instance, web)
        with create(CATALOGS / f"{minor}.json") as file:
            file.write(measured)
    if "routes" in parts:
        taken = census.take(instance, web)
        with create(census.file_of(instance.release)) as file:
            file.write(taken.every_route())
        with create(CATALOGS / f"{minor}.ways.json") as file:
            file.write(taken.for_the_catalog())
    seeds = range(options.seed, options.seed + options.count)
    if "ways" in parts:
        team = [sample.record_team(instance, web)] if instance.release.since(2, 9) else []
        random = (sample.record(instance, web, seed) for seed in seeds)
        write_lines(options.out / "ways" / f"{minor}.jsonl", chain(team, random))
    if "environments" in parts:
        played = (recording.record(instance, web, seed) for seed in seeds)
        write_lines(options.out / f"{minor}.jsonl", played)


def write_lines(path: Path, lines: Iterable[object]) -> None:
    with create(path) as file, redirect_stdout(io.StringIO()):
        for line in lines:
            print(json.dumps(line, separators=(",", ":")), file=file, flush=True)


def create(path: Path) -> TextIO:
    print(f"writing {path}", flush=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w")


if __name__ == "__main__":
    main()
