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


def learn(
    terms: Sequence[str], allows: Callable[[Terms], bool], likely: Sequence[Terms] = ()
) -> list[Terms]:
    """`likely` holds clauses to try first. They save requests, and never change the result."""
    everything = frozenset(terms)
    if not allows(everything):
        raise RuntimeError("Airflow refuses the request even with every permission")
    untried = [clause & everything for clause in likely]
    clauses: list[Terms] = []
    while True:
        sufficient = map(frozenset, product(*map(sorted, clauses)))
        refused = next((held for held in sufficient if not allows(held)), None)
        if refused is None:
            return clauses
        for clause in [each for each in untried if each.isdisjoint(refused)]:
            untried.remove(clause)
            if not allows(everything - clause):
                break
        else:
            rest = [term for term in terms if term not in refused]
            clause = everything - _grow(refused, rest, allows)
        # A likely clause may have had a term too many.
        clauses = [*(each for each in clauses if not clause < each), clause]


def _grow(refused: Terms, extra: Sequence[str], allows: Callable[[Terms], bool]) -> Terms:
    """Adds all that it can of `extra` without the request being allowed, by halving."""
    if not allows(refused.union(extra)):
        return refused.union(extra)
    if len(extra) == 1:
        return refused
    middle = len(extra) // 2
    return _grow(_grow(refused, extra[:middle], allows), extra[middle:], allows)
