"""Finds out by experiment which permissions a request needs.

More permissions never take an ability away, so every rule is a list of clauses that must all
hold, each a set of terms of which one is enough. A clause is what is missing from a largest set
of terms that Airflow refuses. The list is complete once Airflow accepts every smallest set that
satisfies it.
"""

from __future__ import annotations

from itertools import product
from typing import Callable, FrozenSet, Sequence

Terms = FrozenSet[str]


def learn(terms: Sequence[str], allows: Callable[[Terms], bool]) -> list[Terms]:
    everything = frozenset(terms)
    if not allows(everything):
        raise RuntimeError("Airflow refuses the request even with every permission")
    clauses: list[Terms] = []
    while True:
        sufficient = map(frozenset, product(*map(sorted, clauses)))
        refused = next((held for held in sufficient if not allows(held)), None)
        if refused is None:
            return clauses
        rest = [term for term in terms if term not in refused]
        clauses.append(everything - _grow(refused, rest, allows))


def _grow(refused: Terms, extra: Sequence[str], allows: Callable[[Terms], bool]) -> Terms:
    """Adds all that it can of `extra` without the request being allowed, by halving."""
    if not allows(refused.union(extra)):
        return refused.union(extra)
    if len(extra) == 1:
        return refused
    middle = len(extra) // 2
    return _grow(_grow(refused, extra[:middle], allows), extra[middle:], allows)
