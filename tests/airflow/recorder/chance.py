"""Makes up roles, people, DAGs and edits that would show up a wrong rule."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import Any, Dict, Mapping, Sequence

from recorder import policy
from recorder.database import resource_of
from recorder.release import Release

Json = Dict[str, Any]

DAG_IDS = [
    "load",
    "load.daily",
    "Load",
    "clean-up",
    "payroll",
    "report_1",
    "report_10",
    "ml",
    "etl",
]

_TEAMS = ["finance", "marketing", "Data Science"]
_CUSTOM_ROLES = ["analysts", "on_call", "Auditors"]
_LATE_ROLES = ["late", "Later"]
_FOLDERS = [
    *["", *(f"{team}/" for team in _TEAMS)] * 3,
    "finance/reports/eu/",
    "marketing/finance/",
    "Finance/",
    "Viewer/",
    "Admin/",
    "Public/",
    "x" * policy.LONGEST_ROLE_NAME + "/",
    "y" * (policy.LONGEST_ROLE_NAME + 1) + "/",
]
_EDITS = {
    "move": 4,
    "access_control": 5,
    "grant": 7,
    "revoke": 3,
    "delete": 1.5,
    "add": 2,
    "per_folder": 1.5,
    "create_role": 0.7,
}
_PEOPLE = 6
_DAGS = 7


@dataclass
class Chance:
    random: Random
    release: Release
    permissions: Sequence[str]
    """The pairs that are not tied to one DAG."""

    def happens(self, probability: float) -> bool:
        return self.random.random() < probability

    def roles(self) -> dict[str, list[str]]:
        """Custom roles with their permissions, and additions to the built-in ones."""
        roles = {role: self._permissions([0.3, 0.6, 0.8, 0.9]) for role in _CUSTOM_ROLES}
        roles.update({team: self._permissions([0, 0, 0.1]) for team in self._some(_TEAMS, 0.6)})
        # Public is the one role to which no sync adds anything, so it can lack anything.
        roles["Public"] = self._permissions([0, 0.5, 0.7, 0.85])
        roles["Viewer"] = self._permissions([0, 0, 0.1])
        return {
            role: held for role, held in roles.items() if held or role not in ("Public", "Viewer")
        }

    def users(self, roles: Sequence[str]) -> dict[str, list[str]]:
        weights = [{"Admin": 0.3, "Op": 0.5, "User": 0.5, "Public": 3}.get(r, 2) for r in roles]
        counts = self.random.choices([0, 1, 2, 3], [1, 10, 10, 5], k=_PEOPLE)
        return {
            f"person{number}@example.com": sorted(set(self.random.choices(roles, weights, k=count)))
            for number, count in enumerate(counts)
        }

    def dags(self, roles: Sequence[str]) -> list[Json]:
        return [self._dag(dag, roles) for dag in sorted(self.random.sample(DAG_IDS, _DAGS))]

    def edit(self, dags: Sequence[str], roles: Mapping[str, Sequence[str]]) -> Json:
        """An edit that suits these DAGs, and these roles with their stored permissions."""
        [kind] = self.random.choices(list(_EDITS), list(_EDITS.values()))
        dag = self.random.choice(dags)
        unused = [each for each in DAG_IDS if each not in dags]
        if kind == "move":
            return {kind: {"dag": dag, "file": self._file(dag)}}
        if kind == "access_control":
            return {kind: {"dag": dag, "value": self._access_control(list(roles))}}
        if kind == "revoke":
            return {kind: self._held(roles)}
        if kind == "delete" and len(dags) > 1:
            return {kind: {"dag": dag}}
        if kind == "add" and unused:
            return {kind: self._dag(self.random.choice(unused), list(roles))}
        if kind == "per_folder":
            return {kind: not policy.is_on()}
        if kind == "create_role":
            return {kind: self.random.choice(_LATE_ROLES)}
        role = self.random.choice(list(roles))
        return {"grant": {"role": role, "permission": self._grantable(dag)}}

    def _some(self, items: Sequence[str], share: float) -> list[str]:
        return [item for item in items if self.happens(share)]

    def _at_least_one(self, items: Sequence[str]) -> list[str]:
        return self._some(items, 0.55) or [self.random.choice(items)]

    def _permissions(self, shares: Sequence[float]) -> list[str]:
        """A grant on all DAGs hides those on single DAGs, so it is rarer than the rest."""
        share = self.random.choice(shares)
        return [
            permission
            for permission in self.permissions
            if self.happens(share / 5 if self._is_on_all_dags(permission) else share)
        ]

    def _is_on_all_dags(self, permission: str) -> bool:
        return resource_of(permission) == self.release.all_dags

    def _dag(self, dag: str, roles: Sequence[str]) -> Json:
        return {"id": dag, "file": self._file(dag), "access_control": self._access_control(roles)}

    def _file(self, dag: str) -> str:
        return f"{self.random.choice(_FOLDERS)}dag{DAG_IDS.index(dag)}.py"

    def _dag_actions(self) -> list[str]:
        return self.release.read_and_edit + (["can_delete"] if self.release.since(2, 3) else [])

    def _access_control(self, roles: Sequence[str]) -> Json | None:
        if self.happens(0.35):
            return None if self.happens(0.7) else {}
        named = self.random.sample(list(roles), self.random.randint(1, 4))
        entries = {role: self._entry(role) for role in named}
        # On Airflow 1 a fault stops the whole sync, at a DAG that the file system picks.
        if self.release.since(2) and self.happens(0.25):
            entries.update(self._oddity(named[0]))
        order = self.random.sample(list(entries), len(entries))
        return {role: entries[role] for role in order}

    def _oddity(self, role: str) -> Json:
        """An entry that some or all releases refuse."""
        oddities: list[Json] = [
            *({late: ["can_read"]} for late in _LATE_ROLES),
            {role: []},
            {role: ["can_create", "can_read"]},
            {role: ["can_delete"]},
            {role: ["can_dag_read"]},
            {role: {"DAGs": ["can_dag_edit"]}},
            {role: {"DAGs": ["can_read"], "DAG Runs": ["can_edit"]}},
            {role: {"DAGs": ["can_edit"], "Variables": ["can_read"]}},
        ]
        return self.random.choice(oddities)

    def _entry(self, role: str) -> list[str] | Json:
        on_dag = self._at_least_one(self._dag_actions())
        if not self.release.since(2, 10) or self.happens(0.4):
            return on_dag
        on_runs = self._at_least_one(["can_create", "can_delete", "can_read"])
        # Composer 2 trips over a folder's own role that has no entry for the DAG itself.
        if role in _CUSTOM_ROLES and self.happens(0.3):
            return {"DAG Runs": on_runs}
        return {"DAGs": on_dag, "DAG Runs": on_runs}

    def _grantable(self, dag: str) -> str:
        if self.happens(0.2):
            return self.random.choice(self.permissions)
        resource = self.random.choice(self.release.dag_resources(dag))
        actions = self._dag_actions() + (["can_create"] if resource.startswith("DAG Run:") else [])
        return f"{self.random.choice(actions)} {resource}"

    def _held(self, roles: Mapping[str, Sequence[str]]) -> Json:
        held = [(role, permission) for role in roles for permission in roles[role]]
        on_one_dag = [pair for pair in held if pair[1] not in self.permissions]
        on_all_dags = [pair for pair in held if self._is_on_all_dags(pair[1])]
        role, permission = self.random.choice(
            self.random.choice([held, on_one_dag, on_one_dag, on_all_dags]) or held
        )
        return {"role": role, "permission": permission}
