"""The terms in which the tables of routes are written."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, Mapping, Sequence

from recorder.abilities import MARKER, Probe

SEE_ID = "see_id"
"""Stands in for an ability: the route tells that a DAG exists, which is no way to the DAG."""

WAITS_FOR_ASSETS = "waits_for_assets"
PRODUCES_ASSETS = "produces_assets"

# Queries whose result shows that a request did its work.
PAUSED = "select is_paused from dag where dag_id = '{dag}'"
RUNS = "select id from dag_run where dag_id = '{dag}'"
RUN_STATES = "select state from dag_run where dag_id = '{dag}'"
TASK_STATES = "select state from task_instance where dag_id = '{dag}'"
XCOMS = "select * from {xcom_table}"
CONNECTIONS = "select conn_id, host from connection"
VARIABLES = "select key, val from variable"
POOLS = "select pool, slots from slot_pool"
USERS = "select username, role_id from ab_user left join ab_user_role on user_id = ab_user.id"
ROLES = (
    "select name, permission_view_id from ab_role"
    " left join ab_permission_view_role on role_id = ab_role.id"
)

# Why a route has no bearing on access.
ASSETS = "It describes assets, and names no DAG."
BROKEN = "It does not work even for someone with every permission."
CLOSED = "Airflow refuses it even to someone with every permission."
COUNTS = "It counts or sums up, and names no DAG."
IMPORT_ERRORS = "It shows import errors, which belong to a file and not to a DAG."
INSTALLATION = "It describes the installation, and holds no DAG's data and no secret."
NOTES = "It sets a note or a flag that no run depends on."
OWN_ACCOUNT = "It concerns the person's own account, and none of their roles."
PASSWORDS = "It sets a password, and Composer signs people in through Google."
REDIRECT = "It only leads to another route."
REPARSE = "It has a file parsed sooner, which changes nothing that the next parse would not."
SHELL = "It serves a form, a page's frame or a fixed file; the data comes by other routes."
SIGN_IN = "It signs someone in or out, and gives them no more than their roles."
TEST_CONNECTION = "Airflow refuses it unless [core]test_connection is switched on."


@dataclass(frozen=True)
class Way:
    """One use of a route that has an ability's effect."""

    ability: str
    route: str
    probe: Probe
    how: str
    """Words that follow "can trigger payroll", such as "through the REST API"."""
    when: str = ""
    """What the DAG must be like."""
    is_button: bool = False
    """Whether this request defines the ability. Those in `abilities` are measured there."""
    may_be_broken: bool = False
    """Whether some releases have the route, and it works for nobody."""


@dataclass
class Table:
    ways: list[Way] = field(default_factory=list)
    unrelated: dict[str, str] = field(default_factory=dict)
    """The reason, by route."""

    def add(
        self,
        ability: str,
        requests: str | Sequence[str],
        body: Mapping[str, object] | None = None,
        *,
        how: str = "",
        when: str = "",
        is_button: bool = False,
        may_be_broken: bool = False,
        at: Mapping[str, str] | None = None,
        **evidence: Any,
    ) -> None:
        """Adds a way for each request: a route as the server lists it, with a query if need be.

        The route's parameters are the scene's fields of the same names, unless `at` gives others.
        `evidence` goes to the `Probe`.
        """
        for request in [requests] if isinstance(requests, str) else requests:
            route = request.partition("?")[0]
            method, path = request.partition("#")[0].split(" ")
            for name, value in (at or {}).items():
                path = path.replace(f"{{{name}}}", value)
            probe = Probe(method, re.sub(r"{(\w+)}", r"{quoted_\1}", path), body, **evidence)
            is_rest = path.startswith(("/api/", "/auth/fab/"))
            default = "through the REST API" if is_rest else "through another request of the UI"
            self.ways.append(
                Way(ability, route, probe, how or default, when, is_button, may_be_broken)
            )

    def add_actions(
        self,
        ability: str,
        view: str,
        actions: str,
        row: str,
        *,
        is_button: bool = False,
        **rest: Any,
    ) -> None:
        """Adds a list's actions, each of which works on ticked rows and on a single one."""
        for action in actions.split():
            ticked = {"action": action, "rowid": row}
            route = f"POST {view}/action_post#{action}"
            self.add(ability, route, ticked, is_button=is_button, **rest)
            single = f"POST {view}/action/{{name}}/{{pk}}#{action}"
            self.add(ability, single, at={"name": action, "pk": row}, may_be_broken=True, **rest)

    def add_row(
        self, ability: str, view: str, row: str, form: Mapping[str, object] | None, **rest: Any
    ) -> None:
        """Adds the routes that edit a list's row with this form, or without one delete it.

        Beside its pages, Airflow 2 serves an older API of Flask-AppBuilder's, with its own checks.
        """
        page, old = ("edit", "PUT {}/api/update") if form else ("delete", "DELETE {}/api/delete")
        self.add(ability, f"POST {view}/{page}/{{pk}}", form, at={"pk": row}, **rest)
        if not form:
            self.add(
                ability, f"GET {view}/delete/{{pk}}", at={"pk": row}, may_be_broken=True, **rest
            )
        rest["how"] = "through an old API behind the UI's lists"
        self.add(
            ability, old.format(view) + "/{pk}", form, at={"pk": row}, may_be_broken=True, **rest
        )

    def set_aside(self, reason: str, *routes: str) -> None:
        self.unrelated.update(dict.fromkeys(routes, reason))

    def set_aside_actions(self, reason: str, view: str, actions: str) -> None:
        for action in actions.split():
            single = f"{view}/action/{{name}}/{{pk}}#{action}"
            self.set_aside(reason, f"POST {view}/action_post#{action}", f"POST {single}")


def below(start: str, ends: str) -> list[str]:
    """`below("GET /a", ". /b")` is `["GET /a", "GET /a/b"]`."""
    return [start if end == "." else start + end for end in ends.split()]


NEW = MARKER + "_new"
"""The name of whatever a request creates."""
