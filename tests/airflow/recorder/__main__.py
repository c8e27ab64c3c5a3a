"""The command line. It starts itself again inside each Airflow that it is asked about."""

from __future__ import annotations

import argparse
import io
import json
import logging
import sys
from contextlib import redirect_stdout
from pathlib import Path

from recorder.home import Home
from recorder.release import PACKAGES_OF, PROJECT, Release

CATALOGS = PROJECT / "src" / "catalog" / "recorded"
RECORDINGS = PROJECT / "tests" / "airflow" / "recordings"


def main() -> None:
    parser = argparse.ArgumentParser("recorder", description="Records what a real Airflow does.")
    parser.add_argument(
        "versions",
        nargs="*",
        type=Release,
        default=list(map(Release, PACKAGES_OF)),
        metavar="VERSION",
        help="such as 2.11.2 (default: all that Rolecall knows)",
    )
    parser.add_argument("--only", choices=["catalog", "environments"], help="default: both")
    parser.add_argument("--count", type=int, default=12, help="environments for each version")
    parser.add_argument("--seed", type=int, default=1, help="of the first environment")
    parser.add_argument("--out", type=Path, default=RECORDINGS, help="folder for the environments")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        record(options)
        return
    for release in options.versions:
        with Home.temporary(release) as home:
            home.run("python", "-m", "recorder", "--inside", *sys.argv[1:])


def record(options: argparse.Namespace) -> None:
    from recorder import catalog, recording, server
    from recorder.instance import Instance

    # Refusals and faulty DAGs are the point here, and Airflow logs each of them.
    logging.disable(logging.ERROR)
    instance = Instance()
    web = server.start(instance)
    minor = instance.release.minor
    if options.only != "environments":
        write(CATALOGS / f"{minor}.json", catalog.measure(instance, web))
    if options.only != "catalog":
        seeds = range(options.seed, options.seed + options.count)
        with redirect_stdout(io.StringIO()):
            lines = [recording.record(instance, web, seed) for seed in seeds]
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
        write(options.out / f"{minor}.jsonl", text)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    print(f"wrote {path}")


if __name__ == "__main__":
    main()
