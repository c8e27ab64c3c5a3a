"""Puts the abilities' requests to Airflow, and undoes whatever they change."""

from __future__ import annotations

import re
from typing import Any, Iterable
from urllib.parse import quote

from airflow import settings
from airflow.models import Connection, Variable

from recorder import abilities, menus
from recorder.abilities import MARKER, Probe
from recorder.instance import Instance
from recorder.server import Browser, Response, Server

_ADMIN = "recorder@example.com"
_OTHER = "bystander@example.com"


class Session:
    """Airflow with something for each request to act on, and one person signed in."""

    def __init__(self, instance: Instance, server: Server, dags: Iterable[str]) -> None:
        self._database = instance.database
        self._release = instance.release
        self._server = server
        self._untouched = self._database.snapshot()
        self._fields: dict[str | None, dict[str, object]] = {None: self._add_settings()}
        self._pages: dict[str, Response] = {}
        self._database.set_user(_ADMIN, ["Admin"])
        self.sign_in(_ADMIN)
        for dag in dags:
            self._fields[dag] = self._add_failed_run(dag)
        self.keep_changes()

    def close(self) -> None:
        self._server.forget()
        self._database.restore(self._untouched)

    def sign_in(self, email: str) -> None:
        self._server.forget()
        self._browser: Browser = self._server.sign_in(email)
        self.keep_changes()

    def keep_changes(self) -> None:
        """Makes the database as it is now the state that each request starts from."""
        self._server.forget()
        self._pages.clear()
        self._start = self._database.snapshot()

    def allows(self, probe: Probe, dag: str | None = None) -> bool:
        """True if the request did its work, False if Airflow refused it, an error otherwise."""
        fields = self._fields[dag]
        if probe.changes:
            watch = probe.changes.format(**fields)
            before = self._database.query(watch)
            response = self._send(probe, fields)
            worked = self._database.query(watch) != before
            if worked:
                self._server.forget()
                self._database.restore(self._start)
        else:
            response = self._page(probe.path.format(**fields))
            shows = probe.shows.format(dag=re.escape(dag or ""))
            worked = response.status == 200 and bool(re.search(shows, response.text))
        if worked == response.refused and not (probe.filters and response.status == 200):
            raise RuntimeError(f"cannot tell whether {probe} was allowed: {response!r:.2000}")
        return worked

    def menus(self) -> list[str]:
        is_api = self._release.since(3)
        response = self._page("/ui/auth/menus" if is_api else "/home")
        if response.refused:
            return []
        return menus.in_json(response.text) if is_api else menus.in_page(response.text)

    def _page(self, path: str) -> Response:
        """One home page answers for the menus and for every DAG's place on the list."""
        if path not in self._pages:
            self._pages[path] = self._browser("GET", path, None)
        return self._pages[path]

    def _send(self, probe: Probe, fields: dict[str, object]) -> Response:
        return self._browser(probe.method, probe.path.format(**fields), _filled(probe.body, fields))

    def _add_settings(self) -> dict[str, object]:
        session = settings.Session()
        session.add_all(
            [Connection(conn_id=MARKER, conn_type="http"), Variable(key=MARKER, val="old")]
        )
        session.commit()
        database = self._database
        return {
            "other_email": _OTHER,
            "other_user": database.set_user(_OTHER, ["Public"]),
            "other_role": database.create_role(MARKER),
            "admin_role": database.create_role("Admin"),
            "some_permission": database.create_permission("menu_access Docs"),
        }

    def _add_failed_run(self, dag: str) -> dict[str, object]:
        database = self._database
        response = self._send(abilities.on_dags(self._release)["trigger"], {"dag": dag})
        date = "logical_date" if self._release.since(3) else "execution_date"
        runs = database.query(f"select id, run_id, {date} from dag_run where dag_id = ?", dag)
        if not runs:
            raise RuntimeError(f"could not trigger {dag}: {response!r:.2000}")
        [(row, run, moment)] = runs
        database.query("update dag set is_paused = 0")
        database.query("update dag_run set state = 'failed'")
        database.query("update task_instance set state = 'failed', try_number = 1")
        moment = f"{moment}+00:00".replace(" ", "T")
        return {
            "dag": dag,
            "source": self._server.source_token(dag),
            "run_row": row,
            "run": run,
            "quoted_run": quote(run),
            "date": moment,
            "quoted_date": quote(moment),
        }


def _filled(value: Any, fields: dict[str, object]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(item, fields) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, fields) for item in value]
    return value.format(**fields) if isinstance(value, str) else value
