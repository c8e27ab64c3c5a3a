"""Tries requests as a person who holds a chosen set of terms, and nothing else."""

from __future__ import annotations

from functools import partial
from typing import Callable, Iterable, Sequence

from recorder import menus, needs
from recorder.database import action_of, resource_of
from recorder.instance import Instance
from recorder.needs import Terms
from recorder.session import Session

DAG, OTHER_DAG = "this_dag", "other_dag"
_PERSON, _ROLE = "person@example.com", "trial"
_MEMBER = "role "
_NO_DAG = "lacks DAG:{any}"


class Trials:
    def __init__(self, instance: Instance, session: Session) -> None:
        """The session has `DAG` and `OTHER_DAG`."""
        self._database = instance.database
        self._all_dags = instance.release.all_dags
        self._terms = _terms(instance)
        self.session = session
        self._database.set_user(_PERSON, [])
        self.session.sign_in(_PERSON)
        # Emptied, a built-in role shows what its name alone is worth.
        for role in instance.default_roles:
            self._database.empty_role(role)

    def needs(self, allowed: Callable[[], bool], likely: Sequence[Terms] = ()) -> list[Terms]:
        def allows(held: Terms) -> bool:
            self._hold(held)
            return allowed()

        clauses = needs.learn(self._terms, allows, likely)
        # More permissions should never close a request, but one that filters by DAG may skip
        # its filter for someone who has no DAG at all.
        on_other = frozenset(term for term in self._terms if term.endswith(OTHER_DAG))
        on_none = frozenset(term for term in self._terms if not self._opens_a_dag(term))
        if not allows(on_none) or allows(on_none | on_other):
            return clauses

        def allows_or_has_other(held: Terms) -> bool:
            return allows(held - {_NO_DAG} if _NO_DAG in held else held | on_other)

        terms = [term for term in self._terms if term not in on_other]
        return needs.learn([*terms, _NO_DAG], allows_or_has_other)

    def _opens_a_dag(self, term: str) -> bool:
        is_on_all = resource_of(term) == self._all_dags or term.startswith(_MEMBER)
        return is_on_all or term.endswith((DAG, OTHER_DAG))

    def hold_everything(self) -> None:
        self._hold(frozenset(self._terms))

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
            return {"group": group or None, "label": label, "needs": spelled(clauses)}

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


def unspelled(clause: Sequence[str]) -> Terms:
    """A clause of the catalog, as terms to try."""
    on_this = (term.replace("{dag}", DAG).replace("{any}", DAG) for term in clause)
    on_other = (term.replace("{any}", OTHER_DAG) for term in clause if "{any}" in term)
    return frozenset([*on_this, *on_other])


def spelled(clauses: Iterable[Terms]) -> list[list[str]]:
    """Clauses as the catalog has them: those about the DAG first, global terms first in each."""

    def spell(term: str, clause: Terms) -> str:
        serves_any = term.replace(DAG, OTHER_DAG) in clause
        return term.replace(DAG, "{any}" if serves_any else "{dag}")

    def term_order(term: str) -> tuple[bool, bool, bool, str]:
        return term.startswith(_MEMBER), "{" in term, "read" not in term, term

    def clause_order(clause: list[str]) -> tuple[bool, list[str]]:
        return not any(resource_of(term) in ("DAG:{dag}", "{dag}") for term in clause), clause

    spelled = [
        sorted({spell(term, clause) for term in clause if OTHER_DAG not in term}, key=term_order)
        for clause in clauses
    ]
    return sorted(spelled, key=clause_order)
