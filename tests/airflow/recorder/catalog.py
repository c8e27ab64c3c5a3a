"""Measures a release's catalog: its default roles, its menus, and what each ability needs."""

from __future__ import annotations

import json
from collections import defaultdict
from functools import partial
from importlib import metadata
from typing import Callable, Iterable

from recorder import abilities, menus, needs
from recorder.abilities import Probe
from recorder.database import action_of, resource_of
from recorder.instance import Instance
from recorder.needs import Terms
from recorder.server import Server
from recorder.session import Session

_DAG, _OTHER_DAG = "this_dag", "other_dag"
_PERSON, _ROLE = "person@example.com", "trial"
_MEMBER = "role "


def measure(instance: Instance, server: Server) -> str:
    """The text of the release's catalog file."""
    release = instance.release
    instance.reset()
    for dag in (_DAG, _OTHER_DAG):
        instance.home.write_dag(dag, f"{dag}.py")
    instance.parse()
    server.sync_roles()
    pairs = [each for each in instance.database.permissions() if each.endswith(_DAG)]
    trials = _Trials(instance, server)

    def entries(probes: dict[str, Probe], dag: str | None) -> dict[str, object]:
        return {
            name: {
                "request": f"{probe.method} {probe.path.partition('?')[0]}".replace("quoted_", ""),
                "needs": trials.needs(partial(trials.session.allows, probe, dag)),
            }
            for name, probe in probes.items()
        }

    fab = "apache-airflow-providers-fab" if release.since(2, 9) else "flask-appbuilder"
    catalog: dict[str, object] = {
        "airflow": release.version,
        "fab": metadata.version(fab),
        "roles": {role: _by_resource(held) for role, held in instance.default_roles.items()},
        "dag_pairs": [pair.replace(_DAG, "{dag}") for pair in pairs],
        "dag_abilities": entries(abilities.on_dags(release), _DAG),
        "abilities": entries(abilities.elsewhere(release), None),
        "menus": trials.menus(),
    }
    trials.session.close()
    return _one_entry_a_line(catalog)


class _Trials:
    """Tries requests as a person who holds a chosen set of terms, and nothing else."""

    def __init__(self, instance: Instance, server: Server) -> None:
        self._database = instance.database
        self._terms = _terms(instance)
        self.session = Session(instance, server, [_DAG, _OTHER_DAG])
        self._database.set_user(_PERSON, [])
        self.session.sign_in(_PERSON)
        # Emptied, a built-in role shows what its name alone is worth.
        for role in instance.default_roles:
            self._database.empty_role(role)

    def needs(self, allowed: Callable[[], bool]) -> list[list[str]]:
        def allows(held: Terms) -> bool:
            self._hold(held)
            return allowed()

        return _spelled(needs.learn(self._terms, allows))

    def menus(self) -> list[dict[str, object]]:
        bars: dict[Terms, list[str]] = {}

        def bar(held: Terms) -> list[str]:
            if held not in bars:
                self._hold(held)
                bars[held] = self.session.menus()
            return bars[held]

        def shows(entry: str, held: Terms) -> bool:
            # Each page has told us about all entries, which often settles the question.
            for tried, entries in bars.items():
                if tried <= held if entry in entries else tried >= held:
                    return entry in entries
            return entry in bar(held)

        def describe(entry: str) -> dict[str, object]:
            group, _, label = entry.rpartition(menus.SEPARATOR)
            clauses = needs.learn(self._terms, partial(shows, entry))
            return {"group": group or None, "label": label, "needs": _spelled(clauses)}

        return [describe(entry) for entry in bar(frozenset(self._terms))]

    def _hold(self, terms: Terms) -> None:
        memberships = {term for term in terms if term.startswith(_MEMBER)}
        self._database.empty_role(_ROLE)
        self._database.grant(_ROLE, terms - memberships)
        self._database.set_user(_PERSON, [_ROLE, *map(resource_of, memberships)])
        self.session.keep_changes()


def _terms(instance: Instance) -> list[str]:
    """All that a person can hold: built-in roles and permissions, invented pairs included."""
    permissions = instance.database.permissions()
    if instance.release.since(2, 6):
        actions, resources = set(map(action_of, permissions)), set(map(resource_of, permissions))
        permissions = [f"{action} {resource}" for action in actions for resource in resources]
    return sorted(permissions) + [_MEMBER + role for role in instance.default_roles]


def _spelled(clauses: Iterable[Terms]) -> list[list[str]]:
    """Clauses as the catalog has them: those about the DAG first, global terms first in each."""

    def spell(term: str, clause: Terms) -> str:
        serves_any = term.replace(_DAG, _OTHER_DAG) in clause
        return term.replace(_DAG, "{any}" if serves_any else "{dag}")

    def term_order(term: str) -> tuple[bool, bool, bool, str]:
        return term.startswith(_MEMBER), "{" in term, "read" not in term, term

    def clause_order(clause: list[str]) -> tuple[bool, list[str]]:
        return not any(resource_of(term) in ("DAG:{dag}", "{dag}") for term in clause), clause

    spelled = [
        sorted({spell(term, clause) for term in clause if _OTHER_DAG not in term}, key=term_order)
        for clause in clauses
    ]
    return sorted(spelled, key=clause_order)


def _by_resource(permissions: Iterable[str]) -> dict[str, list[str]]:
    actions = defaultdict(list)
    for permission in sorted(permissions):
        actions[resource_of(permission)].append(action_of(permission))
    return dict(sorted(actions.items()))


def _one_entry_a_line(catalog: dict[str, object]) -> str:
    compact = partial(json.dumps, separators=(",", ":"))

    def section(value: object) -> str:
        if isinstance(value, dict):
            lines = (f"{compact(key)}:{compact(item)}" for key, item in value.items())
            return "{\n" + ",\n".join(lines) + "\n}"
        if isinstance(value, list):
            return "[\n" + ",\n".join(map(compact, value)) + "\n]"
        return compact(value)

    return "{" + ",\n".join(f"{compact(key)}:{section(catalog[key])}" for key in catalog) + "}\n"
