"""A session that keeps the rows of the event log, though it undoes all else that a request does."""

from __future__ import annotations

import json
from typing import Any, Iterable

from recorder.abilities import Probe
from recorder.instance import Instance
from recorder.server import Response, Server
from recorder.session import Session

_AUDITOR = "auditor@example.com"


class LoggedSession(Session):
    def __init__(self, instance: Instance, server: Server, dags: Iterable[str]) -> None:
        self._columns = [name for name in instance.database.columns("log") if name != "id"]
        self._rows: list[Any] = []
        super().__init__(instance, server, dags)

    def event_log(self, page_rows: int) -> list[Any]:
        """All that was logged so far, as the REST API gives it to an Admin."""
        self._server.forget()
        self._database.query("delete from log")
        for row in self._rows:
            self._database.insert("log", **dict(zip(self._columns, row)))
        self._database.set_user(_AUDITOR, ["Admin"])
        self.sign_in(_AUDITOR)
        path = "/api/v2/eventLogs" if self._release.since(3) else "/api/v1/eventLogs"
        offsets = range(0, len(self._rows), page_rows)
        pages = [self._page(f"{path}?limit={page_rows}&offset={offset}") for offset in offsets]
        return [json.loads(page.text) for page in pages]

    def _send(self, probe: Probe, fields: dict[str, object]) -> Response:
        [last] = self._database.column("select coalesce(max(id), 0) from log")
        response = super()._send(probe, fields)
        columns = ", ".join(self._columns)
        self._rows += self._database.query(f"select {columns} from log where id > ?", last)
        return response
