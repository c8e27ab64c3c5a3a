"""The routes of Airflow 2. Of an older release's routes, only a few are measured."""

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
    PAUSED,
    POOLS,
    REDIRECT,
    REPARSE,
    RUN_STATES,
    RUNS,
    SEE_ID,
    SHELL,
    TASK_STATES,
    TEST_CONNECTION,
    VARIABLES,
    WAITS_FOR_ASSETS,
    XCOMS,
    Table,
    below,
)

_API = "/api/v1"
_DAG = _API + "/dags/{dag_id}"
_RUN = _DAG + "/dagRuns/{dag_run_id}"
_TASK = _RUN + "/taskInstances/{task_id}"
_MAPPED = {"task_id": MAPPED_TASK}
_ANY_DAG = {"dag_id": "~", "dag_run_id": "~"}
_OF_DAG = "?dag_id={dag}"
_OF_TASK = _OF_DAG + "&task_id={task_id}&execution_date={date}"
_RUN_FORM = {"dag_id": "{dag}", "dag_run_id": "{run}", "confirmed": "true"}
_TASK_FORM = {**_RUN_FORM, "task_id": TASK, "execution_date": "{date}", "origin": "/home"}
_QUEUE = "select * from dataset_dag_run_queue where target_dag_id = '{dag}'"
_RUN_LIST = "in Browse > DAG Runs"
_TASK_LIST = "in Browse > Task Instances"


def table() -> Table:
    routes = Table()
    for add in (_ids, _views, _contents, _runs, _tasks, _datasets, _settings, _unrelated):
        add(routes)
    accounts.add_pages(routes, "")
    accounts.add_dag_ids(routes, "", SEE_ID)
    accounts.add_rest(routes, _API)
    accounts.add_rest(routes, "/auth/fab/v1")
    return routes


def _ids(table: Table) -> None:
    table.add("list", "GET /home", shows="/dags/{dag}/")
    table.add("list", [f"GET {_API}/dags", *below(f"GET {_DAG}", ". /details")], shows="{dag}")
    search = "GET /dagmodel/autocomplete?query=_dag"
    table.add("list", search, shows="{dag}", how="in the search box's suggestions")
    waiting = "update dag set schedule_interval = '\"Dataset\"' where dataset_expression like '{%'"
    summary = "POST /next_run_datasets_summary"
    table.add("list", summary, shows="{dag}", after=waiting, when=WAITS_FOR_ASSETS)

    graphs = ["GET /dag-dependencies", "GET /object/dataset_dependencies"]
    table.add(SEE_ID, graphs, shows="{dag}", how="in the graph of dependencies, if it has any")
    datasets = below(f"GET {_API}/datasets", ". /{uri} /events")
    table.add(SEE_ID, datasets, shows="{dag}", how="beside the datasets that it uses, if any")
    events = below(f"GET {_API}/eventLogs", ". /{event_log_id}")
    table.add(SEE_ID, events, shows="{dag}", how="in the audit log")
    lists = [f"GET {_API}/dagWarnings", "GET /job/list/", "GET /slamiss/list/"]
    table.add(SEE_ID, lists, shows="{dag}", how="in a list of warnings, jobs or missed SLAs")


def _views(table: Table) -> None:
    table.add("view", "GET /dags/{dag_id}/grid")
    data = below("GET /object", "/grid_data /graph_data /calendar_data")
    table.add("view", [request + _OF_DAG for request in data], how="in the data behind its pages")
    table.add("view", [f"GET {page}{_OF_TASK}" for page in ("/task", "/object/task_instances")])
    table.add("view", f"GET /extra_links{_OF_TASK}&link_name=x", status=404, shows="No URL found")
    confirm = "GET /confirm" + _OF_DAG + "&dag_run_id={run}&task_id={task_id}&state=success"
    table.add("view", confirm, shows="{dag}")
    table.add("view", "GET /object/next_run_datasets/{dag_id}")
    counts = "in the counts of its runs on the home page"
    table.add(
        "view", below("POST ", "/dag_stats /task_stats /last_dagruns"), shows="{dag}", how=counts
    )
    running = "update dag_run set state = 'running'"
    table.add("view", "POST /blocked", shows="{dag}", after=running)
    table.add("view", "GET /dagrun/list/", shows="{dag}", how=_RUN_LIST)
    table.add("view", "GET /taskinstance/list/", shows="{dag}", how=_TASK_LIST)
    reschedules = "in Browse > Task Reschedules"
    table.add("view", "GET /taskreschedule/list/", shows="{dag}", how=reschedules)
    form = "in the form that edits a run"
    table.add("view", "GET /dagrun/edit/{pk}", at={"pk": "{run_row}"}, shows="{dag}", how=form)
    unchanged, old = {"state": "failed"}, "through an old API behind the UI's lists"
    run = {"pk": "{run_row}"}
    table.add("view", "PUT /dagrun/api/update/{pk}", unchanged, at=run, shows="{dag}", how=old)
    form = "in the form that edits a task"
    task = {"pk": "{task_row}"}
    table.add("view", "GET /taskinstance/edit/{pk}", at=task, shows="{dag}", how=form)

    runs = "by listing its runs through the REST API"
    table.add("view", [f"GET {_DAG}/dagRuns", f"GET {_RUN}"], shows="{dag}", how=runs)
    table.add("view", f"GET {_DAG}/dagRuns", at=_ANY_DAG, shows="{dag}", how=runs)
    table.add("view", f"POST {_API}/dags/~/dagRuns/list", {}, shows="{dag}", how=runs)
    table.add("view", f"GET {_API}/dagStats?dag_ids={{dag}}", shows="{dag}", how=runs)
    table.add("view", f"GET {_RUN}/upstreamDatasetEvents")
    tasks = "by listing its tasks through the REST API"
    table.add("view", below(f"GET {_DAG}/tasks", ". /{task_id}"), shows="Bash", how=tasks)
    details = "/dependencies /tries /tries/{task_try_number}"
    table.add("view", below(f"GET {_TASK}", f"/links {details}"))
    table.add("view", below(f"GET {_TASK}/{{map_index}}", details), at=_MAPPED)
    for ability, shows in (("view", "{dag}"), ("rendered", RENDERED + "{dag}")):
        table.add(ability, [f"GET {_RUN}/taskInstances", f"GET {_TASK}"], shows=shows)
        table.add(ability, f"GET {_RUN}/taskInstances", at=_ANY_DAG, shows=shows)
        mapped = below(f"GET {_TASK}", "/listMapped /{map_index}")
        table.add(ability, mapped, at=_MAPPED, shows=shows)
    # It lists tasks of many DAGs, and opens none of them.
    every = f"POST {_API}/dags/~/dagRuns/~/taskInstances/list"
    how = "in the REST API's list of all tasks"
    table.add("rendered", every, {}, shows=RENDERED + "{dag}", how=how)
    table.add(SEE_ID, every, {}, shows="{dag}", how=f"with its tasks' states, {how}")


def _contents(table: Table) -> None:
    table.add("code", f"GET {_API}/dagSources/{{file_token}}", shows="Bash")

    table.add("logs", f"GET {_TASK}/logs/{{task_try_number}}", shows=TASK_LOG)
    log = f"GET /get_logs_with_metadata{_OF_TASK}&try_number=1&metadata=null"
    table.add("logs", log, shows=TASK_LOG)

    pages = [f"GET /rendered-templates{_OF_TASK}", f"GET /rendered{_OF_TASK}"]
    table.add("rendered", pages, shows="bash_command", is_button=True)

    value = SECRET + "{dag}"
    table.add(
        "xcom", [f"GET /xcom{_OF_TASK}", f"GET {_TASK}/xcomEntries/{{xcom_key}}"], shows=value
    )
    table.add("xcom", f"GET {_TASK}/xcomEntries", shows=MARKER)
    table.add("xcom", f"GET {_TASK}/xcomEntries", at={**_ANY_DAG, "task_id": "~"}, shows="{dag}")
    table.add("xcom", "GET /xcom/list/", shows=value, how="in Admin > XComs")
    table.add_actions(
        "edit_xcom", "/xcom", "muldelete", "{xcom_row}", changes=XCOMS, is_button=True
    )
    table.add_row("edit_xcom", "/xcom", "{xcom_row}", None, changes=XCOMS, how="by deleting one")


def _runs(table: Table) -> None:
    paused = {"is_paused": True}
    table.add("pause", "POST /paused?is_paused=false&dag_id={dag}", changes=PAUSED)
    table.add("pause", f"PATCH {_DAG}", paused, changes=PAUSED)
    table.add("pause", f"PATCH {_API}/dags?dag_id_pattern={{dag}}", paused, changes=PAUSED)

    trigger = {"dag_id": "{dag}", "conf": "{{}}"}
    table.add("trigger", "POST /dags/{dag_id}/trigger", trigger, changes=RUNS)
    table.add("trigger", f"POST {_DAG}/dagRuns", {}, changes=RUNS)

    row = "{run_row}"
    table.add_actions("delete_run", "/dagrun", "muldelete", row, changes=RUNS, how=_RUN_LIST)
    table.add_row("delete_run", "/dagrun", row, None, changes=RUNS, how=_RUN_LIST)
    table.add("delete_run", f"DELETE {_RUN}", changes=RUNS)
    table.add("delete", "POST /delete" + _OF_DAG, {"dag_id": "{dag}"}, changes=PAUSED)
    table.add("delete", f"DELETE {_DAG}", changes=PAUSED)

    whole = "by clearing a whole run"
    table.add("clear", f"POST {_RUN}/clear", {"dry_run": False}, changes=TASK_STATES, how=whole)
    table.add("clear", "POST /dagrun_clear", _RUN_FORM, changes=TASK_STATES, how=whole)
    table.add_actions("clear", "/dagrun", "clear", row, changes=TASK_STATES, how=whole)

    whole = "by marking a whole run"
    unfinished = "update dag_run set state = 'success'"
    table.add("mark", "POST /dagrun_success", _RUN_FORM, changes=TASK_STATES, how=whole)
    table.add("mark", f"PATCH {_RUN}", {"state": "success"}, changes=TASK_STATES, how=whole)
    marks: dict[str, Any] = {"changes": RUN_STATES, "after": unfinished, "how": whole}
    table.add("mark", below("POST /dagrun", "_failed _queued"), _RUN_FORM, **marks)
    table.add_actions("mark", "/dagrun", "set_failed set_queued set_running", row, **marks)
    table.add_actions("mark", "/dagrun", "set_success", row, changes=TASK_STATES, how=whole)


def _tasks(table: Table) -> None:
    row = "{task_row}"
    succeeded = "update task_instance set state = 'success'"
    table.add("clear", "POST /clear", _TASK_FORM, changes=TASK_STATES)
    table.add("clear", f"POST {_DAG}/clearTaskInstances", {"dry_run": False}, changes=TASK_STATES)
    listed: dict[str, Any] = {"changes": TASK_STATES, "how": _TASK_LIST}
    table.add_actions("clear", "/taskinstance", "clear clear_downstream", row, **listed)
    deleted: dict[str, Any] = {"changes": TASK_STATES, "how": f"by deleting them {_TASK_LIST}"}
    table.add_actions("clear", "/taskinstance", "muldelete", row, **deleted)
    table.add_row("clear", "/taskinstance", row, None, **deleted)

    table.add("mark", "POST /success", _TASK_FORM, changes=TASK_STATES)
    table.add("mark", "POST /failed", _TASK_FORM, changes=TASK_STATES, after=succeeded)
    table.add_actions("mark", "/taskinstance", "set_retry set_skipped set_success", row, **listed)
    table.add_actions("mark", "/taskinstance", "set_failed", row, after=succeeded, **listed)
    edited = {**_TASK_FORM, "state": "success", "execution_date": "2021-01-01 00:00:00+00:00"}
    form = "in the form that edits a task"
    table.add_row("mark", "/taskinstance", row, edited, changes=TASK_STATES, how=form)
    state = {"dry_run": False, "new_state": "success"}
    table.add("mark", f"PATCH {_TASK}", state, changes=TASK_STATES)
    table.add("mark", f"PATCH {_TASK}/{{map_index}}", state, at=_MAPPED, changes=TASK_STATES)
    alone = {f"include_{side}": False for side in ("upstream", "downstream", "future", "past")}
    body = {**state, **alone, "task_id": TASK, "dag_run_id": "{run}"}
    table.add("mark", f"POST {_DAG}/updateTaskInstancesState", body, changes=TASK_STATES)


def _datasets(table: Table) -> None:
    post, event = f"POST {_API}/datasets/events", {"dataset_uri": "{uri}"}
    table.add("post_events", post, event, changes="select id from dataset_event", is_button=True)
    how = "by posting an event for a dataset that it waits for"
    empty = "delete from dataset_dag_run_queue"
    table.add("trigger", post, event, changes=_QUEUE, after=empty, how=how, when=WAITS_FOR_ASSETS)

    queues = [
        *below(f"{_DAG}/datasets/queuedEvent", ". /{uri}"),
        _API + "/datasets/queuedEvent/{uri}",
    ]
    how = "by dropping the events that its next run waits on"
    for queue in queues:
        table.add(SEE_ID, f"GET {queue}", shows='dag_id": "{dag}', when=WAITS_FOR_ASSETS)
        table.add("delete_run", f"DELETE {queue}", changes=_QUEUE, how=how, when=WAITS_FOR_ASSETS)


def _settings(table: Table) -> None:
    connection = {"conn_type": "sqlite", "host": "example.com"}
    _setting(table, "connection", "{connection_id}", CONNECTIONS, connection, "conn_id")
    table.add_actions(
        "edit_connections",
        "/connection",
        "mulduplicate",
        "1",
        changes=CONNECTIONS,
        how="by copying one",
    )
    _setting(table, "variable", "{variable_key}", VARIABLES, {"val": "new"}, "key")
    table.add("read_variables", "GET /variable/show/{pk}", at={"pk": "1"}, shows=MARKER)
    table.add_actions("read_variables", "/variable", "varexport", "1", shows=MARKER)
    upload = {"file": b'{"uploaded": "new"}'}
    table.add("edit_variables", "POST /variable/varimport", upload, changes=VARIABLES)
    _setting(table, "pool", "{pool_name}", POOLS, {"slots": 7}, "pool")

    config = below(f"GET {_API}/config", ". /section/{section}/option/{option}")
    table.add("read_config", ["GET /configuration", *config], shows="dags_folder")
    events = below(f"GET {_API}/eventLogs", ". /{event_log_id}")
    table.add("read_audit_log", ["GET /log/list/", *events])


def _setting(
    table: Table, kind: str, parameter: str, watch: str, values: Mapping[str, object], key: str
) -> None:
    """Connections, variables and pools each have a list with forms, and the same REST routes."""
    read, edit, row = f"read_{kind}s", f"edit_{kind}s", f"{{{kind}_row}}"
    page, many, at = f"/{kind}", f"{_API}/{kind}s", {"pk": row}
    one = f"{many}/{parameter}"
    table.add(read, [f"GET {page}/list/", f"GET {many}", f"GET {one}"], shows=MARKER)
    table.add(
        read, f"GET {page}/edit/{{pk}}", at=at, shows=MARKER, how="in the form that edits one"
    )

    creating, deleting = "by creating one", "by deleting one"
    table.add_row(edit, page, row, {**values, key: MARKER}, changes=watch)
    table.add(edit, f"POST {page}/add", {**values, key: NEW}, changes=watch, how=creating)
    table.add_row(edit, page, row, None, changes=watch, how=deleting)
    table.add_actions(edit, page, "muldelete", row, changes=watch, how=deleting)
    table.set_aside(SHELL, f"GET {page}/add")

    rest_names = {"conn_id": "connection_id", "val": "value", "pool": "name"}
    body = {rest_names.get(name, name): value for name, value in values.items()}
    if kind == "pool":
        body["include_deferred"] = False
    key = rest_names.get(key, key)
    table.add(edit, f"PATCH {one}", {**body, key: MARKER}, changes=watch)
    table.add(edit, f"POST {many}", {**body, key: NEW}, changes=watch, how=creating)
    table.add(edit, f"DELETE {one}", changes=watch, how=deleting)


def _unrelated(table: Table) -> None:
    old_pages = "/audit_log /calendar /code /dag_details /dagrun_details /duration /gantt /graph"
    old_pages += " /landing_times /tree /tries /redirect_to_external_log"
    tabs = ". /audit_log /calendar /code /details /duration /gantt /graph /landing-times /tries"
    table.set_aside(REDIRECT, *below("GET ", old_pages), *below("GET /dags/{dag_id}", tabs))
    frames = "/cluster_activity /datasets /log /dags/{dag_id}/trigger /redoc"
    frames += " /robots.txt /docs/ /docs/{filename} /dev/coverage/{path}"
    table.set_aside(SHELL, *below("GET ", frames))
    for api in (_API, "/auth/fab/v1"):
        table.set_aside(
            SHELL, *below(f"GET {api}", "/openapi.json /openapi.yaml /ui/ /ui/{filename}")
        )
    table.set_aside(INSTALLATION, *below("GET ", "/health /plugin /provider /triggerview/list/"))
    table.set_aside(INSTALLATION, *below(f"GET {_API}", "/health /plugins /providers /version"))
    table.set_aside(COUNTS, "GET /object/historical_metrics_data")
    table.set_aside(ASSETS, "GET /object/datasets_summary")
    table.set_aside(IMPORT_ERRORS, *below(f"GET {_API}/importErrors", ". /{import_error_id}"))
    reparse = "/parseDagFile/{file_token}"
    table.set_aside(REPARSE, f"GET {reparse}", f"PUT {_API}{reparse}")
    table.set_aside(TEST_CONNECTION, f"POST {_API}/connections/test")
    notes = [f"PATCH {each}/setNote" for each in (_RUN, _TASK, _TASK + "/{map_index}")]
    table.set_aside(NOTES, *notes)
    flags = "mulemailsent mulemailsentfalse mulnotificationsent mulnotificationsentfalse"
    table.set_aside_actions(NOTES, "/slamiss", f"muldelete {flags}")
    table.set_aside(NOTES, "POST /dagrun/edit/{pk}", "PUT /slamiss/api/update/{pk}")
    table.set_aside(NOTES, "GET /slamiss/edit/{pk}", "POST /slamiss/edit/{pk}")
    table.set_aside(NOTES, "POST /slamiss/delete/{pk}", "DELETE /slamiss/api/delete/{pk}")
    for view in ("connection", "dagrun", "pool", "slamiss", "taskinstance", "variable"):
        table.set_aside(SHELL, f"GET /{view}/api/column/edit/{{col_name}}")
    pods = "It shows a task's pod only with the Kubernetes executor, and Composer blanks it."
    table.set_aside(pods, "GET /rendered-k8s", "GET /object/rendered-k8s")
