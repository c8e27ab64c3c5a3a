"""Answers requests, one line of JSON each, on standard input. They are `Cloud`'s methods.

It starts itself again inside the Airflow, and inside a network that has nothing but loopback.
"""

from __future__ import annotations

import argparse
import json
import logging
import os
import subprocess
import sys

from recorder.home import Home
from recorder.release import Release


def main() -> None:
    parser = argparse.ArgumentParser("standin", description=__doc__)
    parser.add_argument("version", type=Release, help="of Airflow, such as 2.11.2")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        serve()
        return
    with Home.temporary(options.version) as home:
        python = str(home.release.venv / "bin" / "python")
        inside = [python, "-m", "standin", "--inside", *sys.argv[1:]]
        isolated = ["unshare", "--map-root-user", "--net", *inside]
        subprocess.run(isolated, env=home.environ(), check=True)


def serve() -> None:
    if subprocess.check_output(["ip", "-o", "link", "show", "up"]):
        sys.exit("the stand-in runs only in a network of its own")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    # Airflow prints as it pleases, so the replies get a descriptor of their own.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    from recorder.instance import Instance
    from standin.cloud import Cloud

    logging.disable(logging.WARNING)
    cloud = Cloud(Instance())
    handlers = {it.__name__: it for it in (cloud.reset, cloud.change, cloud.run, cloud.export)}
    for line in sys.stdin:
        [(kind, details)] = json.loads(line).items()
        print(json.dumps(handlers[kind](details)), file=replies, flush=True)


if __name__ == "__main__":
    main()
