"""Tries the ways as people with random roles, and as a team that is set up as Google recommends."""

from __future__ import annotations

import json
from random import Random
from typing import Callable, Mapping, Sequence

from recorder import policy
from recorder.chance import Json
from recorder.database import resource_of
from recorder.instance import Instance
from recorder.release import CATALOGS
from recorder.routes import census
from recorder.routes.scene import Scene
from recorder.routes.table import Way
from recorder.server import Server

_DAGS = {"waiting_dag": True, "timed_dag": False}
_PEOPLE = 3
_SHARE_OF_OTHER_WAYS = 0.2


def record(instance: Instance, server: Server, seed: int) -> Json:
    """One line of a recording. Each person has a role of their own, and is asked about one DAG."""
    random = Random(f"{instance.release.version} {seed}")
    database, release = instance.database, instance.release
    scene = Scene(instance, server, _DAGS)
    on_one_dag = [each for each in database.permissions() if each.endswith(tuple(_DAGS))]
    on_all_dags = [each for each in database.permissions() if resource_of(each) == release.all_dags]
    others = sorted({*database.permissions()} - {*on_one_dag, *on_all_dags})

    def some(permissions: Sequence[str], share: float) -> list[str]:
        return [each for each in permissions if random.random() < share]

    users, asked = {}, {}
    for number in range(_PEOPLE):
        role, email = f"role{number}", f"person{number}@example.com"
        held = some(others, random.choice([0.35, 0.55, 0.75]))
        held += some(on_one_dag, random.choice([0.15, 0.55, 0.65])) + some(on_all_dags, 0.1)
        database.grant(role, held)
        users[email] = [role, *some(["Viewer"], 0.1)]
        asked[email] = random.choices(list(_DAGS), [2, 1])[0]
    answers = _answers(
        instance, scene, users, asked, lambda: random.random() < _SHARE_OF_OTHER_WAYS
    )
    return {"seed": seed, **answers}


def record_team(instance: Instance, server: Server) -> Json:
    """Two members of one team, and Cy who is in none, try another team's DAG after a role sync.

    Ana has Composer's base role, from which someone has taken the right to post events. Bo has a
    base role of the admin's own that lacks it, as the finding `starts-through-assets` advises.
    """
    database = instance.database
    scene = Scene(instance, server, _DAGS)
    posting = f"can_create {'Assets' if instance.release.since(3) else 'Datasets'}"
    policy.switch(True)
    instance.top_up_no_dags_role()
    database.revoke("UserNoDags", posting)
    database.grant("UserNoDagsNoEvents", database.roles()["UserNoDags"])
    database.grant("marketing", ["can_read DAG:timed_dag", "can_edit DAG:timed_dag"])
    instance.top_up_no_dags_role()
    server.sync_roles()
    users = {
        "ana@example.com": ["UserNoDags", "marketing"],
        "bo@example.com": ["UserNoDagsNoEvents", "marketing"],
        "cy@example.com": ["UserNoDags"],
    }
    asked = dict.fromkeys(users, "waiting_dag")
    return {"seed": 0, **_answers(instance, scene, users, asked, lambda: True)}


def _answers(
    instance: Instance,
    scene: Scene,
    users: Mapping[str, Sequence[str]],
    asked: Mapping[str, str],
    tries_another: Callable[[], bool],
) -> Json:
    """Everyone tries the ways that the catalog has. It leaves out those that add nothing."""
    release = instance.release
    catalog = json.loads((CATALOGS / f"{release.minor}.ways.json").read_text())
    in_catalog = {(way["ability"], way["request"], way["how"]) for way in catalog["ways"]}

    def digit(way: Way, dag: str) -> str:
        if way.is_button or (way.ability, way.route, way.how) in in_catalog or tries_another():
            return "01"[scene.works(way.probe, dag)]
        return "-"

    ways = census.recorded_ways(release)
    answers = {}
    for email, roles in users.items():
        instance.database.set_user(email, roles)
        scene.sign_in(email)
        digits = "".join(digit(way, asked[email]) for way in ways)
        answers[email] = {"dag": asked[email], "ways": digits}
    stored = instance.database.roles()
    return {
        "airflow": release.version,
        "dags": _DAGS,
        "roles": {role: stored[role] for roles in users.values() for role in roles},
        "users": users,
        "answers": answers,
    }
