"""The routes of Airflow 3, of all its releases together."""

from __future__ import annotations

from typing import Any, Mapping

from recorder.abilities import MARKER
from recorder.home import TASK, TASK_LOG
from recorder.routes import accounts
from recorder.routes.scene import MAPPED_TASK, RENDERED, SECRET
from recorder.routes.table import (
    ASSETS,
    CONNECTIONS,
    COUNTS,
    IMPORT_ERRORS,
    INSTALLATION,
    NEW,
    NOTES,
    OWN_ACCOUNT,
    PAUSED,
    POOLS,
    PRODUCES_ASSETS,
    REPARSE,
    RUNS,
    SEE_ID,
    SHELL,
    SIGN_IN,
    TASK_STATES,
    TEST_CONNECTION,
    VARIABLES,
    WAITS_FOR_ASSETS,
    XCOMS,
    Table,
    below,
)

_API = "/api/v2"
_DAG = _API + "/dags/{dag_id}"
_RUN = _DAG + "/dagRuns/{dag_run_id}"
_TASK = _RUN + "/taskInstances/{task_id}"
_GROUP = _RUN + "/taskGroupInstances/{group_id}"
_ASSET = _API + "/assets/{asset_id}"
_BACKFILL = _API + "/backfills/{backfill_id}"
_APPROVAL = _TASK + "/{map_index}/hitlDetails"
_MAPPED = {"task_id": MAPPED_TASK}
_UNMAPPED = {"map_index": "-1"}
_ANY_DAG = {"dag_id": "~", "dag_run_id": "~"}
_OF_DAG = "?dag_id={dag}"
_SUCCESS = {"new_state": "success"}
_QUEUE = "select * from asset_dag_run_queue where target_dag_id = '{dag}'"


def table() -> Table:
    routes = Table()
    parts = (_ids, _views, _contents, _runs, _tasks, _backfills, _assets, _settings, _unrelated)
    for add in parts:
        add(routes)
    accounts.add_pages(routes, "/auth")
    accounts.add_dag_ids(routes, "/auth", SEE_ID)
    accounts.add_rest(routes, "/auth/fab/v1")
    return routes


def _bulk(action: str, entity: object) -> dict[str, object]:
    return {"actions": [{"action": action, "entities": [entity]}]}


def _ids(table: Table) -> None:
    lists = ["GET /ui/dags", *below(f"GET {_API}", "/dags /dagTags")]
    table.add("list", [*lists, *below(f"GET {_DAG}", ". /details")], shows="{dag}")
    versions = below(f"GET {_DAG}/dagVersions", ". /{version_number}")
    table.add("list", versions, shows='dag_id":"{dag}')
    table.add("list", f"GET {_DAG}/dagVersions", at=_ANY_DAG, shows="{dag}")
    table.add("list", ["GET /ui/dags/{dag_id}/deadlineAlerts", "GET /ui/next_run_assets/{dag_id}"])

    graph = "in the graph of dependencies, if it has any"
    table.add(SEE_ID, "GET /ui/dependencies", shows="{dag}", how=graph)
    assets = [*below(f"GET {_API}/assets", ". /{asset_id} /events"), "GET /ui/assets"]
    table.add(SEE_ID, assets, shows="{dag}", how="beside the assets that it uses, if any")
    events = below(f"GET {_API}/eventLogs", ". /{event_log_id}")
    table.add(SEE_ID, events, shows="{dag}", how="in the audit log")
    table.add(SEE_ID, f"GET {_API}/jobs", shows="{dag}", how="in the list of jobs, if one names it")
    lists = below(f"GET {_API}", "/dagWarnings /dagBundles/{bundle_name}/files")
    table.add(SEE_ID, lists, shows="{dag}", how="in a list of warnings or files, if one has it")


def _views(table: Table) -> None:
    pages = "/grid/structure/{dag_id} /grid/runs/{dag_id} /grid/ti_summaries/{dag_id}/{run_id}"
    pages += " /grid/ti_summaries/{dag_id}?run_ids={run} /gantt/{dag_id}/{run_id}"
    table.add("view", below("GET /ui", pages + " /structure/structure_data" + _OF_DAG))
    dated = "update dag_run set logical_date = run_after"
    table.add("view", below("GET /ui/calendar/{dag_id}", ". /deadlines"), after=dated)
    table.add("view", "GET /ui/grid/loop/{dag_id}/{run_id}/{group_id}", status=422, shows="a loop")
    table.add("view", "GET /ui/grid/loop-history/{dag_id}/{group_id}", status=404, shows="Loop")

    runs = "by listing its runs through the REST API"
    table.add("view", [f"GET {_DAG}/dagRuns", f"GET {_RUN}"], shows='dag_id":"{dag}', how=runs)
    table.add("view", f"GET {_DAG}/dagRuns", at=_ANY_DAG, shows="{dag}", how=runs)
    table.add("view", f"POST {_DAG}/dagRuns/list", {}, at=_ANY_DAG, shows="{dag}", how=runs)
    table.add("view", f"GET {_API}/dagStats", shows="{dag}", how=runs)
    table.add("view", below(f"GET {_RUN}", "/upstreamAssetEvents /wait?interval=1"))
    of_run = below("GET /ui/dags/{dag_id}/dagRuns/{dag_run_id}", "/deadlines /execution /stats")
    table.add("view", [*of_run, "GET /ui/dags/{dag_id}/latest_run"])
    counts = (
        "/run_state_counts?dag_ids={dag} /recent_task_instance_state_counts?dag_run_ids={run_row}"
    )
    table.add("view", below("GET /ui/dags", counts), shows='dag_id":"{dag}')
    pending = "GET /ui/pending_partitioned_dag_run/{dag_id}"
    partitions = below(pending, "/{partition_key} ?partition_key={partition_key}")
    how = "by listing the partitions that its next runs wait for"
    partitions.append("GET /ui/partitioned_dag_runs")
    table.add("view", partitions, shows='dag_id":"{dag}', how=how, when=WAITS_FOR_ASSETS)

    tasks = "by listing its tasks through the REST API"
    table.add("view", below(f"GET {_DAG}/tasks", ". /{task_id}"), shows="Bash", how=tasks)
    diff = f"GET {_DAG}/dagVersions/diff?base_version_number=1&target_version_number=1"
    table.add("view", diff, how="by comparing its versions through the REST API")
    details = "/dependencies /tries /tries/{task_try_number}"
    table.add("view", below(f"GET {_TASK}", f"/links {details}"))
    table.add("view", below(f"GET {_TASK}/{{map_index}}", details), at=_MAPPED)
    table.add(
        "view", f"GET {_RUN}/hitlDetails", shows=MARKER, how="by listing its required actions"
    )
    table.add("view", below(f"GET {_APPROVAL}", ". /tries/{try_number}"), at=_UNMAPPED)
    trial = "by a dry run of marking its tasks"
    table.add("view", [f"PATCH {_TASK}/dry_run", f"PATCH {_GROUP}/dry_run"], _SUCCESS, how=trial)
    table.add("view", f"PATCH {_TASK}/{{map_index}}/dry_run", _SUCCESS, at=_MAPPED, how=trial)


def _contents(table: Table) -> None:
    table.add("code", f"GET {_API}/dagSources/{{dag_id}}", shows="Bash")

    table.add("logs", f"GET {_TASK}/logs/{{try_number}}", shows=TASK_LOG)
    external = f"GET {_TASK}/externalLogUrl/{{try_number}}"
    table.add("logs", external, status=400, shows="does not support")
    callback = "GET /ui/dags/{dag_id}/dagRuns/{dag_run_id}/callbacks/{callback_id}/logs"
    table.add("logs", callback, status=404, shows="Callback")

    table.add("rendered", f"GET {_TASK}", shows=RENDERED + "{dag}", is_button=True)
    for ability, shows in (("view", 'dag_id":"{dag}'), ("rendered", RENDERED + "{dag}")):
        # Some releases leave rendered fields out of their lists.
        listed: dict[str, Any] = {"shows": shows, "may_be_broken": ability == "rendered"}
        table.add(ability, f"GET {_RUN}/taskInstances", **listed)
        table.add(ability, f"GET {_RUN}/taskInstances", at=_ANY_DAG, **listed)
        table.add(ability, f"POST {_RUN}/taskInstances/list", {}, at=_ANY_DAG, **listed)
        table.add(ability, f"GET {_TASK}/listMapped", at=_MAPPED, **listed)
        table.add(ability, f"GET {_TASK}/{{map_index}}", at=_MAPPED, shows=shows)

    xcoms, value = f"{_TASK}/xcomEntries", {"value": NEW}
    table.add("xcom", f"GET {xcoms}", shows=MARKER)
    table.add("xcom", f"GET {xcoms}", at={**_ANY_DAG, "task_id": "~"}, shows="{dag}")
    table.add("xcom", f"GET {xcoms}/{{xcom_key}}", shows=SECRET + "{dag}")
    table.add("edit_xcom", f"PATCH {xcoms}/{{xcom_key}}", value, changes=XCOMS, is_button=True)
    table.add(
        "edit_xcom", f"POST {xcoms}", {**value, "key": NEW}, changes=XCOMS, how="by adding one"
    )
    table.add("edit_xcom", f"DELETE {xcoms}/{{xcom_key}}", changes=XCOMS, how="by deleting one")

    store, watch = f"{_TASK}/state-store", "select value from task_state_store"
    how = "by reading the state that its tasks have stored"
    table.add("view", below(f"GET {store}", ". /{key}"), shows=SECRET, how=how)
    how = "by changing the state that they have stored"
    writes = [f"{method} {store}/{{key}}" for method in ("PUT", "PATCH")]
    table.add("clear", writes, value, changes=watch, how=how)
    table.add("clear", below(f"DELETE {store}", ". /{key}"), changes=watch, how=how)


def _runs(table: Table) -> None:
    paused = {"is_paused": True}
    table.add("pause", f"PATCH {_DAG}", paused, changes=PAUSED)
    table.add("pause", f"PATCH {_API}/dags?dag_id_pattern={{dag}}", paused, changes=PAUSED)
    bulk = _bulk("update", {**paused, "dag_id": "{dag}"})
    table.add("pause", f"PATCH {_API}/dags/bulk", bulk, changes=PAUSED)
    table.add("trigger", f"POST {_DAG}/dagRuns", {"logical_date": None}, changes=RUNS)

    run = {"dag_run_id": "{run}"}
    whole, now = "by clearing a whole run", {"dry_run": False}
    table.add("clear", f"POST {_RUN}/clear", now, changes=TASK_STATES, how=whole)
    runs = {**now, "dag_runs": [run]}
    table.add("clear", f"POST {_DAG}/clearDagRuns", runs, changes=TASK_STATES, how=whole)
    partitions = {**now, "run_id": "{run}", "clear_task_instances": True}
    table.add("clear", f"POST {_DAG}/clearPartitions", partitions, changes=TASK_STATES, how=whole)

    whole, success = "by marking a whole run", {"state": "success"}
    queued = "update task_instance set state = 'queued'"
    table.add("mark", f"PATCH {_RUN}", success, changes=TASK_STATES, after=queued, how=whole)
    bulk = _bulk("update", {**run, **success})
    table.add("mark", f"PATCH {_DAG}/dagRuns", bulk, changes=TASK_STATES, after=queued, how=whole)

    table.add("delete_run", f"DELETE {_RUN}", changes=RUNS)
    table.add("delete_run", f"PATCH {_DAG}/dagRuns", _bulk("delete", run), changes=RUNS)
    table.add("delete", f"DELETE {_DAG}", changes=PAUSED)


def _tasks(table: Table) -> None:
    clear = {"dry_run": False, "dag_run_id": "{run}"}
    table.add("clear", f"POST {_DAG}/clearTaskInstances", clear, changes=TASK_STATES)
    task, deleting = {"task_id": TASK, "map_index": -1}, "by deleting them"
    table.add("clear", f"DELETE {_TASK}", changes=TASK_STATES, how=deleting)
    many = f"PATCH {_RUN}/taskInstances"
    table.add("clear", many, _bulk("delete", task), changes=TASK_STATES, how=deleting)

    table.add("mark", [f"PATCH {_TASK}", f"PATCH {_GROUP}"], _SUCCESS, changes=TASK_STATES)
    table.add("mark", f"PATCH {_TASK}/{{map_index}}", _SUCCESS, at=_MAPPED, changes=TASK_STATES)
    table.add("mark", many, _bulk("update", {**task, **_SUCCESS}), changes=TASK_STATES)

    table.add(
        "approve",
        f"PATCH {_APPROVAL}",
        {"chosen_options": ["Approve"]},
        at=_UNMAPPED,
        changes="select responded_at from hitl_detail",
        after="update task_instance set state = 'deferred'",
        is_button=True,
    )


def _backfills(table: Table) -> None:
    create = f"POST {_API}/backfills"
    days = {
        "dag_id": "{dag}",
        "from_date": "2024-01-01T00:00:00Z",
        "to_date": "2024-01-01T12:00:00Z",
    }
    none = "delete from backfill"
    table.add("backfill", create, days, changes=RUNS, after=none, is_button=True)
    how = "by a backfill, if it runs on a timetable"
    table.add("trigger", create, days, changes=RUNS, after=none, how=how)

    watch, how = "select is_paused, completed_at from backfill", "by pausing or resuming a backfill"
    table.add("backfill", below(f"PUT {_BACKFILL}", "/pause /cancel"), changes=watch, how=how)
    paused = "update backfill set is_paused = 1"
    table.add("backfill", f"PUT {_BACKFILL}/unpause", changes=watch, after=paused, how=how)

    lists = [f"GET {_API}/backfills{_OF_DAG}", f"GET {_BACKFILL}", "GET /ui/backfills"]
    table.add(SEE_ID, lists, shows='dag_id":"{dag}', how="in the list of backfills, if it has one")
    table.add("view", f"GET {_BACKFILL}/dag_runs", how="by listing a backfill's runs")
    table.set_aside("It works out the dates of a backfill, and starts none.", f"{create}/dry_run")


def _assets(table: Table) -> None:
    post, event = f"POST {_API}/assets/events", {"asset_id": "{asset_id}"}
    table.add("post_events", post, event, changes="select id from asset_event", is_button=True)
    how = "by posting an event for an asset that it waits for"
    empty = "delete from asset_dag_run_queue"
    table.add("trigger", post, event, changes=_QUEUE, after=empty, how=how, when=WAITS_FOR_ASSETS)
    how = "by materializing an asset that it produces"
    materialize = f"POST {_ASSET}/materialize"
    table.add("trigger", materialize, {}, changes=RUNS, how=how, when=PRODUCES_ASSETS)

    queues = [
        *below(f"{_DAG}/assets", "/queuedEvents /{asset_id}/queuedEvents"),
        f"{_ASSET}/queuedEvents",
    ]
    how = "by dropping the events that its next run waits on"
    for queue in queues:
        table.add(SEE_ID, f"GET {queue}", shows='dag_id":"{dag}', when=WAITS_FOR_ASSETS)
        table.add("delete_run", f"DELETE {queue}", changes=_QUEUE, how=how, when=WAITS_FOR_ASSETS)

    store, watch = f"{_ASSET}/state-store", "select value from asset_state_store"
    ability = "edit_asset_state"
    table.add(ability, f"PUT {store}/{{key}}", {"value": NEW}, changes=watch, is_button=True)
    table.add(ability, below(f"DELETE {store}", ". /{key}"), changes=watch, how="by deleting it")
    table.set_aside(ASSETS, *below(f"GET {store}", ". /{key}"))


def _settings(table: Table) -> None:
    connection = {"conn_type": "sqlite", "host": "example.com"}
    _setting(table, "connection", "{connection_id}", CONNECTIONS, connection, "connection_id")
    defaults = f"POST {_API}/connections/defaults"
    table.add("edit_connections", defaults, status=204, how="by creating the default ones")
    _setting(table, "variable", "{variable_key}", VARIABLES, {"value": "new"}, "key")
    _setting(table, "pool", "{pool_name}", POOLS, {"slots": 7, "include_deferred": False}, "name")

    config = below(f"GET {_API}/config", ". /section/{section}/option/{option}")
    table.add("read_config", config, shows="dags_folder")
    table.add("read_audit_log", f"GET {_API}/eventLogs")
    table.add("open_ui", "GET /ui/config")


def _setting(
    table: Table, kind: str, parameter: str, watch: str, values: Mapping[str, object], key: str
) -> None:
    """Connections, variables and pools have the same routes."""
    read, edit, many = f"read_{kind}s", f"edit_{kind}s", f"{_API}/{kind}s"
    one = f"{many}/{parameter}"
    old, new = {**values, key: MARKER}, {**values, key: NEW}
    edited = {**values, "pool" if kind == "pool" else key: MARKER}
    table.add(read, [f"GET {many}", f"GET {one}"], shows=MARKER)
    table.add(edit, f"PATCH {one}", edited, changes=watch)
    how, described = "in the answer to changing its description", {**edited, "description": NEW}
    stored = '"conn_type":"http"|"value":"old"|"slots":1,'
    table.add(read, f"PATCH {one}?update_mask=description", described, shows=stored, how=how)
    table.add(edit, f"PATCH {many}", _bulk("update", old), changes=watch)
    creating, deleting = "by creating one", "by deleting one"
    table.add(edit, f"POST {many}", new, changes=watch, how=creating)
    table.add(edit, f"PATCH {many}", _bulk("create", new), changes=watch, how=creating)
    table.add(edit, f"DELETE {one}", changes=watch, how=deleting)
    table.add(edit, f"PATCH {many}", _bulk("delete", MARKER), changes=watch, how=deleting)


def _unrelated(table: Table) -> None:
    docs = "/docs /docs/oauth2-redirect /openapi.json /redoc"
    table.set_aside(SHELL, *below("GET ", docs), *below("GET /auth", docs), "MOUNT /static")
    table.set_aside(SHELL, "GET /{rest_of_path}", "GET /static/i18n/languages.json")
    table.set_aside("It holds the routes below /auth, which are listed one by one.", "MOUNT /auth")
    gone = "It only says that the address is wrong."
    table.set_aside(gone, *below("GET ", "/api/v1/{_} /api/{_} /health"))
    tokens = "/token /token/cli /api/v1/security/login /api/v1/security/refresh"
    table.set_aside(
        SIGN_IN, *below("POST /auth", tokens), "POST /ui/auth/token", "GET /auth/logout"
    )
    table.set_aside(SIGN_IN, *below(f"GET {_API}/auth", "/login /logout"))
    table.set_aside(OWN_ACCOUNT, *below("GET /ui/auth", "/me /menus"))
    about = "/monitor/health /plugins /plugins/importErrors /providers /version /dagBundles"
    table.set_aside(INSTALLATION, *below(f"GET {_API}", about + " /dagBundles/{bundle_name}"))
    table.set_aside(INSTALLATION, *below("GET /ui", "/connections/hook_meta /teams"))
    counts = "/dagBundles/count /dags/folders /dags/timetable_types /dashboard/dag_stats"
    table.set_aside(COUNTS, *below("GET /ui", counts + " /dashboard/historical_metrics_data"))
    aliases = below(f"GET {_API}/assets/aliases", ". /{asset_alias_id}")
    table.set_aside(ASSETS, *aliases, "GET /ui/assets/{asset_id}/partitions")
    table.set_aside(IMPORT_ERRORS, *below(f"GET {_API}/importErrors", ". /{import_error_id}"))
    table.set_aside(REPARSE, f"PUT {_API}/parseDagFile/{{file_token}}")
    tests = below(f"POST {_API}/connections", "/test /enqueue-test")
    table.set_aside(TEST_CONNECTION, *tests, f"GET {_API}/connections/enqueue-test")
    table.set_aside(NOTES, *below(f"POST {_DAG}", "/favorite /unfavorite"))
