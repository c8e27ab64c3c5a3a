"""For each ability, the request that a release's own UI makes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Mapping

from recorder.home import TASK, TASK_LOG
from recorder.release import Release

MARKER = "recorder_marker"


@dataclass(frozen=True)
class Probe:
    """A request, and how to tell that it worked. Its texts may hold fields such as {dag}."""

    method: str
    path: str
    body: Mapping[str, object] | None = None
    shows: str = ""
    """A pattern that the page must contain."""
    changes: str = ""
    """A query whose result the request must change."""
    filters: bool = False
    """Whether a page that lacks the pattern is a refusal, rather than a surprise."""
    status: int = 200
    """That of a page that is allowed. It is an error where Airflow has nothing to show."""
    after: str = ""
    """A statement that readies the database for the request."""


_PAUSED = "select is_paused from dag where dag_id = '{dag}'"
_RUNS = "select id from dag_run where dag_id = '{dag}'"
_TASKS = "select state from task_instance where dag_id = '{dag}'"
_CONNECTIONS = "select host from connection"
_VARIABLES = "select val from variable"
_POOLS = "select slots from slot_pool"


def on_dags(release: Release) -> dict[str, Probe]:
    """In the order of a recording's answers."""
    return _on_dags_by_api() if release.since(3) else _on_dags_by_page(release)


def elsewhere(release: Release) -> dict[str, Probe]:
    probes = _elsewhere_by_api() if release.since(3) else _elsewhere_by_page()
    prefix = "/auth" if release.since(3) else ""
    user = {
        "first_name": "Some",
        "last_name": "One",
        "username": "{other_email}",
        "email": "{other_email}",
        "active": "y",
        "roles": "{admin_role}",
    }
    role = {"name": MARKER, "permissions": "{some_permission}"}
    return {
        **probes,
        "manage_users": Probe(
            "POST",
            prefix + "/users/edit/{other_user}",
            user,
            changes="select role_id from ab_user_role where user_id = {other_user}",
        ),
        "manage_roles": Probe(
            "POST",
            prefix + "/roles/edit/{other_role}",
            role,
            changes="select * from ab_permission_view_role where role_id = {other_role}",
        ),
    }


def _on_dags_by_page(release: Release) -> dict[str, Probe]:
    since = release.since
    task = f"dag_id={{dag}}&task_id={TASK}&execution_date={{quoted_date}}"
    task_api = f"/api/v1/dags/{{dag}}/dagRuns/{{quoted_run}}/taskInstances/{TASK}"
    form = {
        "dag_id": "{dag}",
        "dag_run_id": "{run}",
        "task_id": TASK,
        "execution_date": "{date}",
        "confirmed": "true",
        "origin": "/home",
    }
    code = "/dags/{dag}/code" if since(2, 3) else "/code?dag_id={dag}"
    logs = f"/get_logs_with_metadata?{task}&try_number=1&metadata=null"
    trigger = "/dags/{dag}/trigger" if since(2, 7) else "/trigger?dag_id={dag}"
    delete_run = {"action": "muldelete", "rowid": "{run_row}"}
    return {
        "list": Probe("GET", "/home", shows='dag_id={dag}["&]|/dags/{dag}/', filters=True),
        "view": Probe("GET", "/dags/{dag}/grid" if since(2, 3) else "/tree?dag_id={dag}"),
        "code": Probe("GET", "/api/v1/dagSources/{source}" if since(2, 7) else code, shows="Bash"),
        "logs": Probe("GET", f"{task_api}/logs/1" if since(2, 4) else logs, shows=TASK_LOG),
        "xcom": Probe("GET", f"{task_api}/xcomEntries" if since(2, 8) else f"/xcom?{task}"),
        "pause": Probe("POST", "/paused?is_paused=false&dag_id={dag}", changes=_PAUSED),
        "trigger": Probe("POST", trigger, {"dag_id": "{dag}", "conf": "{{}}"}, changes=_RUNS),
        "clear": Probe("POST", "/clear", form, changes=_TASKS),
        "mark": Probe("POST", "/success", form, changes=_TASKS),
        "delete_run": Probe("POST", "/dagrun/action_post", delete_run, changes=_RUNS),
        "delete": Probe("POST", "/delete?dag_id={dag}", {"dag_id": "{dag}"}, changes=_PAUSED),
    }


def _on_dags_by_api() -> dict[str, Probe]:
    dag = "/api/v2/dags/{dag}"
    run = dag + "/dagRuns/{quoted_run}"
    task = f"{run}/taskInstances/{TASK}"
    clear = {"dry_run": False, "dag_run_id": "{run}"}
    return {
        "list": Probe("GET", "/ui/dags", shows='"dag_id":"{dag}"', filters=True),
        "view": Probe("GET", "/ui/grid/structure/{dag}"),
        "code": Probe("GET", "/api/v2/dagSources/{source}", shows="Bash"),
        "logs": Probe("GET", f"{task}/logs/1", shows=TASK_LOG),
        "xcom": Probe("GET", f"{task}/xcomEntries"),
        "pause": Probe("PATCH", dag, {"is_paused": True}, changes=_PAUSED),
        "trigger": Probe("POST", f"{dag}/dagRuns", {"logical_date": None}, changes=_RUNS),
        "clear": Probe("POST", f"{dag}/clearTaskInstances", clear, changes=_TASKS),
        "mark": Probe("PATCH", task, {"new_state": "success"}, changes=_TASKS),
        "delete_run": Probe("DELETE", run, changes=_RUNS),
        "delete": Probe("DELETE", dag, changes=_PAUSED),
    }


def _elsewhere_by_page() -> dict[str, Probe]:
    connection = {"conn_id": MARKER, "conn_type": "sqlite", "host": "example.com"}
    variable = {"key": MARKER, "val": "new"}
    pool = {"pool": "default_pool", "slots": "7"}
    return {
        "open_ui": Probe("GET", "/home"),
        "read_connections": Probe("GET", "/connection/list/", shows=MARKER),
        "edit_connections": Probe("POST", "/connection/edit/1", connection, changes=_CONNECTIONS),
        "read_variables": Probe("GET", "/variable/list/", shows=MARKER),
        "edit_variables": Probe("POST", "/variable/edit/1", variable, changes=_VARIABLES),
        "read_pools": Probe("GET", "/pool/list/", shows="default_pool"),
        "edit_pools": Probe("POST", "/pool/edit/1", pool, changes=_POOLS),
        "read_config": Probe("GET", "/configuration", shows="dags_folder"),
        "read_audit_log": Probe("GET", "/log/list/"),
    }


def _elsewhere_by_api() -> dict[str, Probe]:
    connections, variables, pools = "/api/v2/connections", "/api/v2/variables", "/api/v2/pools"
    connection = {"connection_id": MARKER, "conn_type": "sqlite", "host": "example.com"}
    variable = {"key": MARKER, "value": "new"}
    pool = {"pool": "default_pool", "slots": 7, "include_deferred": False}
    return {
        "open_ui": Probe("GET", "/ui/config"),
        "read_connections": Probe("GET", connections, shows=MARKER),
        "edit_connections": Probe(
            "PATCH", f"{connections}/{MARKER}", connection, changes=_CONNECTIONS
        ),
        "read_variables": Probe("GET", variables, shows=MARKER),
        "edit_variables": Probe("PATCH", f"{variables}/{MARKER}", variable, changes=_VARIABLES),
        "read_pools": Probe("GET", pools, shows="default_pool"),
        "edit_pools": Probe(
            "PATCH", f"{pools}/default_pool?update_mask=slots", pool, changes=_POOLS
        ),
        "read_config": Probe("GET", "/api/v2/config", shows="dags_folder"),
        "read_audit_log": Probe("GET", "/api/v2/eventLogs"),
    }
