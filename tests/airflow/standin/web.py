"""Airflow's own web server, as Composer's proxy shows it to one caller."""

from __future__ import annotations

from urllib.parse import urlencode

from recorder import server
from recorder.instance import Instance
from standin.api import Reply, Request, Routes

PATH = "/airflow"


class WebServer:
    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._server: server.Server | None = None

    def sign_in(self, username: str) -> server.Browser:
        # It takes seconds to start, and few tests need it.
        self._server = self._server or server.start(self._instance)
        self._server.forget()
        return self._server.sign_in(username)

    def routes(self, caller: str | None) -> Routes:
        """The caller is given by username, since the stand-in has no tokens."""
        if caller is None:
            return {}
        browser = self.sign_in(caller)

        def forward(request: Request) -> Reply:
            reply = browser("GET", f"{request.parts[0]}?{urlencode(request.parameters)}", None)
            return Reply(reply.text.encode(), reply.status)

        return {f"GET {PATH}(/.*)": forward}
