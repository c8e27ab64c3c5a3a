"""Plays a random environment and its edits on a live Airflow, and notes what Airflow does."""

from __future__ import annotations

from random import Random
from typing import Any, Mapping, Sequence

from recorder import abilities, policy
from recorder.chance import Chance, Json
from recorder.instance import Instance
from recorder.server import Server
from recorder.session import Session

_EDITS = 30


def record(instance: Instance, server: Server, seed: int) -> Json:
    """One line of a recording."""
    instance.reset()
    database = instance.database
    random = Random(f"{instance.release.version} {seed}")
    chance = Chance(random, instance.release, database.permissions())

    per_folder = chance.happens(0.6)
    policy.switch(per_folder)
    roles = chance.roles()
    for role, permissions in roles.items():
        database.grant(role, permissions)
    player = _Player(instance, server)
    dags = chance.dags(list(database.roles()))
    for dag in dags:
        player.add(dag)

    steps = [player.step(None)]
    users = chance.users(list(database.roles()))
    also_answered = random.randrange(_EDITS // 2)
    for number in range(_EDITS + 1):
        if number:
            steps.append(player.step(chance.edit(sorted(player.dags), database.roles())))
        if number in (also_answered, _EDITS):
            steps[-1]["answers"] = player.answers(users, steps[-1].get("import_errors", []))
    return {
        "seed": seed,
        "airflow": instance.release.version,
        "per_folder": per_folder,
        "roles": roles,
        "users": users,
        "dags": dags,
        "steps": steps,
    }


class _Player:
    def __init__(self, instance: Instance, server: Server) -> None:
        self._instance = instance
        self._server = server
        self._stored = instance.database.roles()
        self.dags: dict[str, Json] = {}

    def add(self, dag: Json) -> None:
        self.dags[dag["id"]] = dag
        self._instance.home.write_dag(dag["id"], dag["file"], _with_sets(dag["access_control"]))

    def step(self, edit: Json | None) -> Json:
        """Applies the edit, lets Airflow catch up with it, and notes what that changed."""
        instance = self._instance
        for kind, details in (edit or {}).items():
            self._apply(kind, details)
        instance.top_up_no_dags_role()
        errors = instance.parse()
        if not instance.release.since(2):
            instance.call(["sync_perm"])
        self._server.sync_roles()

        before, self._stored = self._stored, instance.database.roles()
        step = {
            "edit": edit,
            "added": _beyond(self._stored, before),
            "removed": _beyond(before, self._stored),
            "import_errors": errors,
        }
        return {key: value for key, value in step.items() if value}

    def answers(self, users: Mapping[str, Sequence[str]], broken_files: Sequence[str]) -> Json:
        """Leaves out DAGs with import errors, which Airflow may refuse for other reasons."""
        dags = sorted(dag["id"] for dag in self.dags.values() if dag["file"] not in broken_files)
        on_dags = abilities.on_dags(self._instance.release).values()
        elsewhere = abilities.elsewhere(self._instance.release)
        session = Session(self._instance, self._server, dags)
        answers = {}
        for email, roles in users.items():
            self._instance.database.set_user(email, roles)
            session.sign_in(email)
            answers[email] = {
                "dags": {
                    dag: "".join("01"[session.allows(probe, dag)] for probe in on_dags)
                    for dag in dags
                },
                "abilities": [name for name, probe in elsewhere.items() if session.allows(probe)],
                "menus": session.menus(),
            }
        session.close()
        return answers

    def _apply(self, kind: str, details: Any) -> None:
        database = self._instance.database
        if kind == "per_folder":
            policy.switch(details)
        elif kind == "create_role":
            database.create_role(details)
        elif kind == "grant":
            database.grant(details["role"], [details["permission"]])
        elif kind == "revoke":
            database.revoke(details["role"], details["permission"])
        elif kind == "add":
            self.add(details)
        elif kind == "move":
            self.add({**self._remove_file(details["dag"]), "file": details["file"]})
        elif kind == "access_control":
            self.add({**self.dags[details["dag"]], "access_control": details["value"]})
        else:
            self._remove_file(details["dag"])
            self._instance.delete_dag(details["dag"])
            policy.on_delete(details["dag"])

    def _remove_file(self, dag: str) -> Json:
        removed = self.dags.pop(dag)
        (self._instance.home.dags / removed["file"]).unlink()
        return removed


def _beyond(ours: Mapping[str, Sequence[str]], theirs: Mapping[str, Sequence[str]]) -> Json:
    """The roles and permissions that only `ours` has."""
    extra = {role: sorted({*held} - {*theirs.get(role, ())}) for role, held in ours.items()}
    return {role: held for role, held in extra.items() if held or role not in theirs}


def _with_sets(value: object) -> object:
    """An `access_control` as people write it in Python, where JSON has only lists."""
    if isinstance(value, dict):
        return {key: _with_sets(item) for key, item in value.items()}
    return set(value) if isinstance(value, list) else value
