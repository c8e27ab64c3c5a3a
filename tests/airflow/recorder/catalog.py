"""Measures a release's catalog: its default roles, its menus, and what each ability needs."""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from importlib import metadata
from typing import Iterable

from recorder import abilities
from recorder.abilities import Probe
from recorder.database import action_of, resource_of
from recorder.instance import Instance
from recorder.layout import one_entry_a_line
from recorder.server import Server
from recorder.session import Session
from recorder.trials import DAG, OTHER_DAG, Trials, spelled


def measure(instance: Instance, server: Server) -> str:
    """The text of the release's catalog file."""
    release = instance.release
    instance.reset()
    for dag in (DAG, OTHER_DAG):
        instance.home.write_dag(dag, f"{dag}.py")
    instance.parse()
    server.sync_roles()
    pairs = [each for each in instance.database.permissions() if each.endswith(DAG)]
    trials = Trials(instance, Session(instance, server, [DAG, OTHER_DAG]))

    def entries(probes: dict[str, Probe], dag: str | None) -> dict[str, object]:
        return {
            name: {
                "request": f"{probe.method} {probe.path.partition('?')[0]}".replace("quoted_", ""),
                "needs": spelled(trials.needs(partial(trials.session.allows, probe, dag))),
            }
            for name, probe in probes.items()
        }

    fab = "apache-airflow-providers-fab" if release.since(2, 9) else "flask-appbuilder"
    catalog: dict[str, object] = {
        "airflow": release.version,
        "fab": metadata.version(fab),
        "roles": {role: _by_resource(held) for role, held in instance.default_roles.items()},
        "dag_pairs": [pair.replace(DAG, "{dag}") for pair in pairs],
        "dag_abilities": entries(abilities.on_dags(release), DAG),
        "abilities": entries(abilities.elsewhere(release), None),
        "menus": trials.menus(),
    }
    trials.session.close()
    return one_entry_a_line(catalog)


def _by_resource(permissions: Iterable[str]) -> dict[str, list[str]]:
    actions = defaultdict(list)
    for permission in sorted(permissions):
        actions[resource_of(permission)].append(action_of(permission))
    return dict(sorted(actions.items()))
