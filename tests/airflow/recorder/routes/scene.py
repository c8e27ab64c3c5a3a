"""An Airflow in which every route has something to show or to change."""

from __future__ import annotations

import html
import json
import re
import uuid
from typing import Any, Mapping
from urllib.parse import quote

from recorder.abilities import MARKER, Probe
from recorder.home import TASK
from recorder.instance import Instance
from recorder.server import Server
from recorder.session import Session

MAPPED_TASK = "group.mapped"
# A DAG's id follows each of these.
RENDERED = "rendered_for_"
SECRET = "secret_of_"

_MOMENT = "2021-01-01 00:00:00.000000"
_TIMES = dict.fromkeys(
    [
        *["timestamp", "created_at", "updated_at", "start_date", "end_date"],
        *["from_date", "to_date", "reschedule_date", "latest_heartbeat"],
    ],
    _MOMENT,
)

_IMPORTS_2 = """\
from airflow import DAG, Dataset as Asset
from airflow.operators.bash import BashOperator
from airflow.timetables.datasets import DatasetOrTimeSchedule as AssetOrTimeSchedule
from airflow.utils.task_group import TaskGroup
"""
_IMPORTS_3 = """\
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Asset, TaskGroup
from airflow.timetables.assets import AssetOrTimeSchedule
"""
_SOURCE = """\
from datetime import datetime

from airflow.timetables.trigger import CronTriggerTimetable

asset = Asset({uri!r})
schedule = CronTriggerTimetable("0 0 * * *", timezone="UTC")
if {waits_for_assets}:
    schedule = AssetOrTimeSchedule(timetable=schedule, {assets}=[asset])
with DAG({dag!r}, start_date=datetime(2021, 1, 1), schedule=schedule, tags=[{dag!r}]):
    BashOperator(task_id={task!r}, bash_command="true", outlets=[asset])
    with TaskGroup("group"):
        BashOperator.partial(task_id="mapped").expand(bash_command=["true"])
"""


class Scene(Session):
    """Each DAG produces an asset of its own. `dags` says which of them also wait for it."""

    def __init__(self, instance: Instance, server: Server, dags: Mapping[str, bool]) -> None:
        # An asset's name must not give the DAG's id away.
        self._uris = {dag: f"file://assets/{number}" for number, dag in enumerate(dags)}
        self._rows_seen: set[str] = set()
        instance.reset()
        for dag, waits_for_assets in dags.items():
            self._write_dag(instance, dag, waits_for_assets)
        if instance.parse():
            raise RuntimeError("the scene's DAGs do not import")
        server.sync_roles()
        super().__init__(instance, server, dags)

    def works(self, probe: Probe, dag: str) -> bool:
        """Whether the request does its work.

        `last_events` then has the events that it logged, and whether each row names the DAG.

        Each is known to work for someone with every permission. So a list that lacks the DAG, or
        a request that quietly skips it, is a refusal as much as a 403 is.
        """
        fields = self._fields[dag]
        if probe.after:
            self._database.query(probe.after)
        watch = probe.changes.format(**fields)
        before = self._database.query(watch)
        [last_row] = self._database.column("select max(id) from log")
        try:
            response = self.last_response = self._send(probe, fields)
            changed = self._database.query(watch) != before
            logged = "select event, dag_id is ? from log where id > ? order by id"
            self.last_events = dict(self._database.query(logged, dag, last_row))
        finally:
            self._server.forget()
            if probe.after or probe.method != "GET" or watch:
                self._database.restore(self._start)
        if watch:
            worked = changed
        else:
            shows = probe.shows.format(dag=re.escape(dag))
            worked = response.status == probe.status and bool(re.search(shows, response.text))
        if not worked and response.status in (400, 405, 409, 422, 500):
            raise RuntimeError(f"cannot tell whether {probe.path} was allowed: {response}")
        return worked

    def refuses(self, method: str, path: str) -> bool:
        try:
            response = self._browser(method, path, None)
        except Exception:
            # Airflow 2's test client lets an error through. It came after the check of permissions.
            return False
        finally:
            self._server.forget()
            self._database.restore(self._start)
        return response.refused or response.status == 401

    def _write_dag(self, instance: Instance, dag: str, waits_for_assets: bool) -> None:
        since = instance.release.since
        if not since(2, 9):
            instance.home.write_dag(dag, f"{dag}.py")
            return
        source = _SOURCE.format(
            dag=dag,
            task=TASK,
            uri=self._uris[dag],
            waits_for_assets=waits_for_assets,
            assets="assets" if since(3) else "datasets",
        )
        imports = _IMPORTS_3 if since(3) else _IMPORTS_2
        (instance.home.dags / f"{dag}.py").write_text(imports + source)

    def _add_settings(self) -> dict[str, object]:
        pool = self._database.insert("slot_pool", pool=MARKER, slots=1, include_deferred=False)
        named = ["connection_id", "variable_key", "pool_name", "role_name", "name"]
        fields = super()._add_settings()
        return {
            **fields,
            **dict.fromkeys([*named, "key", "xcom_key", "partition_key"], MARKER),
            **dict.fromkeys(["try_number", "task_try_number", "version_number"], 1),
            "connection_row": 1,
            "variable_row": 1,
            "pool_row": pool,
            "username": fields["other_email"],
            "task_id": TASK,
            "group_id": "group",
            "map_index": 0,
            "section": "core",
            "option": "dags_folder",
            "bundle_name": "dags-folder",
            "callback_id": uuid.UUID(int=1),
            "xcom_table": "xcom_v2" if self._release.since(3, 4) else "xcom",
        }

    def _add_failed_run(self, dag: str) -> dict[str, object]:
        fields = {**self._fields[None], **super()._add_failed_run(dag)}
        fields.update(
            dag_id=dag, dag_run_id=fields["run"], run_id=fields["run"], file_token=fields["source"]
        )
        self._add_to_tasks(dag, fields)
        fields.update(self._add_to_dag(dag))
        if self._release.since(2, 9):
            fields.update(self._add_to_asset(dag))
        if not self._release.since(3):
            fields["xcom_row"] = self._new_row("/xcom/list/", "")
        if self._release.since(2, 9) and not self._release.since(3):
            fields["task_row"] = self._new_row("/taskinstance/list/", f'"{TASK}"')
        quoted = {f"quoted_{name}": quote(str(value), safe="") for name, value in fields.items()}
        return {**fields, **quoted}

    def _add_to_tasks(self, dag: str, fields: Mapping[str, object]) -> None:
        database, since = self._database, self._release.since
        columns = database.columns("task_instance")
        [moment] = database.column(
            f"select {'logical' if since(3) else 'execution'}_date from dag_run where dag_id = ?",
            dag,
        )
        rendered = json.dumps({"bash_command": RENDERED + dag})
        secret = json.dumps(SECRET + dag)
        for row in database.query("select * from task_instance where dag_id = ?", dag):
            task: dict[str, Any] = {**dict(zip(columns, row)), **_TIMES}
            number = task.pop("id", None)
            task.update(ti_id=number, task_instance_id=number, dag_run_id=fields["run_row"])
            task["execution_date"] = moment
            # Airflow 3.4 gives these rows ids of their own.
            own_id = {"id": number} if since(3, 4) else {}
            table = "rtif_v2" if since(3, 4) else "rendered_task_instance_fields"
            database.insert(table, **task, **own_id, rendered_fields=rendered)
            if task["task_id"] != TASK:
                continue
            value = secret if since(3) else secret.encode()
            database.insert(str(fields["xcom_table"]), **task, **own_id, key=MARKER, value=value)
            database.insert("task_state_store", **task, key=MARKER, value=secret)
            database.insert("task_reschedule", **{**task, "duration": 1})
            database.insert("sla_miss", **task, email_sent=False, notification_sent=False)
            question = {"options": '["Approve"]', "params": "{}", "params_input": "{}"}
            database.insert("hitl_detail", **task, **question, subject=MARKER, multiple=False)

    def _add_to_dag(self, dag: str) -> dict[str, object]:
        insert = self._database.insert
        row = {**_TIMES, "dag_id": dag}
        insert("job", **row, job_type="LocalTaskJob", state="running")
        insert("dag_warning", **row, warning_type="non-existent pool", message=MARKER)
        options = {"dag_run_conf": "{}", "reprocess_behavior": "none", "max_active_runs": 1}
        return {
            "backfill_id": insert("backfill", **row, **options, is_paused=False),
            "event_log_id": insert("log", dag_id=dag, event=MARKER, dttm=_MOMENT),
        }

    def _add_to_asset(self, dag: str) -> dict[str, object]:
        database = self._database
        kind = "asset" if self._release.since(3) else "dataset"
        [asset] = database.column(f"select id from {kind} where uri = ?", self._uris[dag])
        row = {**_TIMES, f"{kind}_id": asset}
        event = database.insert(f"{kind}_event", **row, extra="{}", source_dag_id=dag)
        database.insert("asset_state_store", **row, key=MARKER, value='"old"')
        if database.query(f"select 1 from dag_schedule_{kind}_reference where dag_id = ?", dag):
            database.insert(f"{kind}_dag_run_queue", **row, target_dag_id=dag, asset_event_id=event)
            database.insert(
                "asset_partition_dag_run", **row, target_dag_id=dag, partition_key=MARKER
            )
        return {"asset_id": asset, "uri": self._uris[dag]}

    def _new_row(self, page: str, containing: str) -> str:
        """How a list names the row that it has gained. Each release spells keys its own way."""
        self._server.forget()
        boxes = re.findall(r'name="rowid"\s+value="([^"]*)"', self._browser("GET", page, None).text)
        rows = {html.unescape(box) for box in boxes}
        [row] = [row for row in rows - self._rows_seen if containing in row]
        self._rows_seen |= rows
        return str(row)
