"""People do random things, their roles change, and they try the same things again.

A line of the recording has the exports, Airflow's own event log, the change of roles, and the
requests that worked before it and fail after it.
"""

from __future__ import annotations

import argparse
import io
import json
import logging
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Mapping, NamedTuple, Sequence

from recorder import abilities
from recorder.abilities import Probe
from recorder.database import action_of, resource_of
from recorder.home import Home
from recorder.release import Release

if TYPE_CHECKING:
    from recorder.chance import Json
    from recorder.instance import Instance
    from recorder.server import Server

_ON_DAGS = ["pause", "trigger", "clear", "mark", "delete_run", "delete"]
_ELSEWHERE = ["edit_connections", "edit_variables", "edit_pools"]
_DAGS = ["ads", "close", "payroll", "train"]
_TEAMS = ["finance", "marketing", "on_call"]
_PEOPLE = 5
_DEEDS_EACH = 8
_PAGE_ROWS = 25


class Deed(NamedTuple):
    ability: str
    dag: str | None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Release.named)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=4)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "recordings")
    arguments = parser.parse_args()
    if "RECORDER_AIRFLOW" not in os.environ:
        with Home.temporary(arguments.release) as home:
            home.run("python", "-B", "-m", "usage", *sys.argv[1:])
        return

    from recorder import server
    from recorder.instance import Instance

    logging.disable(logging.ERROR)
    instance = Instance()
    web = server.start(instance)
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    with redirect_stdout(io.StringIO()):
        lines = [json.dumps(_record(instance, web, seed), separators=(",", ":")) for seed in seeds]
    out = arguments.out / f"{arguments.release.minor}.jsonl"
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text("".join(f"{line}\n" for line in lines))


def _record(instance: Instance, server: Server, seed: int) -> Json:
    from usage.logged_session import LoggedSession

    random = Random(f"{instance.release.version} {seed}")
    database = instance.database
    _set_up(instance, server, random)
    roles = ["Op", "User", "Viewer", *_TEAMS]
    people = [f"person{number}@example.com" for number in range(_PEOPLE)]
    before = {email: sorted(random.sample(roles, random.randint(1, 3))) for email in people}
    after = {email: sorted(random.sample(roles, random.randint(1, 2))) for email in people}
    possible = [Deed(ability, dag) for ability in _ON_DAGS for dag in _DAGS]
    possible += [Deed(ability, None) for ability in _ELSEWHERE]
    deeds = {email: random.choices(possible, k=_DEEDS_EACH) for email in people}
    permissions = [
        {"name": role, "action": action_of(permission), "resource": resource_of(permission)}
        for role, held in database.roles().items()
        for permission in held
    ]
    probes = {**abilities.on_dags(instance.release), **abilities.elsewhere(instance.release)}
    session = LoggedSession(instance, server, _DAGS)

    def attempt(held: Mapping[str, Sequence[str]]) -> list[tuple[str, Deed]]:
        worked = []
        for email in people:
            database.set_user(email, held[email])
            session.sign_in(email)
            for deed in deeds[email]:
                probe: Probe = probes[deed.ability]
                if session.allows(probe, deed.dag):
                    worked.append((email, deed))
        return worked

    worked = attempt(before)
    pages = session.event_log(_PAGE_ROWS)
    still_works = attempt(after)
    session.close()
    return {
        "seed": seed,
        "airflow": instance.release.version,
        "users": [{"username": email, "email": email, "roles": before[email]} for email in people],
        "permissions": _joined(permissions),
        "dags": [{"dag_id": dag, "fileloc": f"{dag}.py"} for dag in _DAGS],
        "pages": pages,
        "roles_after": after,
        "now_fail": [[email, *deed] for email, deed in worked if (email, deed) not in still_works],
    }


def _set_up(instance: Instance, server: Server, random: Random) -> None:
    """Teams that can do what User can, each on some of the DAGs."""
    instance.reset()
    for dag in _DAGS:
        instance.home.write_dag(dag, f"{dag}.py")
    instance.parse()
    all_dags = instance.release.all_dags
    base = [each for each in instance.default_roles["User"] if resource_of(each) != all_dags]
    base += [each for each in instance.default_roles["Viewer"] if resource_of(each) != all_dags]
    for team in _TEAMS:
        instance.database.grant(team, base)
        for dag in random.sample(_DAGS, 2):
            actions = ["can_read", "can_edit", "can_delete"][: random.randint(1, 3)]
            instance.database.grant(team, [f"{action} DAG:{dag}" for action in actions])
    server.sync_roles()


def _joined(rows: Sequence[Mapping[str, str]]) -> list[dict[str, Any]]:
    """As `roles list -p` has them: a row for each role and resource."""
    actions: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        actions.setdefault((row["name"], row["resource"]), []).append(row["action"])
    return [
        {"name": name, "resource": resource, "action": ",".join(held)}
        for (name, resource), held in actions.items()
    ]


if __name__ == "__main__":
    main()
