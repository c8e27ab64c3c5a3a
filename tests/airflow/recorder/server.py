"""Airflow's web server, driven through its own test client."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, Callable, Mapping, Optional, Protocol

from recorder.database import PASSWORD
from recorder.instance import Instance

Body = Optional[Mapping[str, object]]


@dataclass(frozen=True)
class Response:
    status: int
    text: str
    location: str
    flashes: str = ""

    @property
    def refused(self) -> bool:
        """Whether Airflow said no, as opposed to failing for some other reason."""
        return self.status == 403 or "/login" in self.location or "denied" in self.flashes.lower()


# Sends a request as one signed-in person: method, path, body.
Browser = Callable[[str, str, Body], Response]


class Server(Protocol):
    def sign_in(self, email: str) -> Browser: ...

    def sync_roles(self) -> None:
        """What the web server does to the roles when it starts."""

    def forget(self) -> None:
        """Drops whatever Airflow has cached of the database."""

    def source_token(self, dag: str) -> str:
        """How the REST API names a DAG's source."""


def start(instance: Instance) -> Server:
    return _ApiServer(instance) if instance.release.since(3) else _FlaskServer(instance)


class _FlaskServer:
    """Airflow 1 and 2."""

    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        if instance.release.since(2):
            from airflow.www.app import create_app

            self._app = create_app(testing=True)
        else:
            from airflow.www_rbac.app import cached_app, cached_appbuilder

            cached_app(testing=True)
            self._app = cached_appbuilder().get_app
        self._app.after_request(_move_flashes_to_header)

    def sign_in(self, email: str) -> Browser:
        client = self._app.test_client()

        def send(method: str, path: str, body: Body) -> Response:
            accept = "application/json" if path.startswith("/api/") else "text/html"
            reply = client.open(path, method=method, data=body, headers={"Accept": accept})
            location, flashes = reply.headers.get("Location", ""), reply.headers.get("Flashes", "")
            return Response(reply.status_code, reply.get_data(as_text=True), location, flashes)

        _fill_in_login_form(send, "/login/", email)
        return send

    def sync_roles(self) -> None:
        self.forget()
        with self._app.app_context():
            self._app.appbuilder.sm.sync_roles()

    def forget(self) -> None:
        self._instance.close_sessions()

    def source_token(self, dag: str) -> str:
        from itsdangerous import URLSafeSerializer

        [file] = self._instance.database.column("select fileloc from dag where dag_id = ?", dag)
        return str(URLSafeSerializer(self._app.config["SECRET_KEY"]).dumps(file))


class _ApiServer:
    """Airflow 3, which mounts the pages for users and roles at /auth."""

    def __init__(self, instance: Instance) -> None:
        from airflow.api_fastapi.app import create_app, get_auth_manager
        from fastapi.testclient import TestClient

        self._instance = instance
        api = create_app(apps="core")
        # Entering the client keeps one event loop for all requests.
        self._client = TestClient(api, follow_redirects=False).__enter__()
        self._manager = get_auth_manager()
        [mount] = [route for route in api.routes if getattr(route, "path", "") == "/auth"]
        self._flask_app = mount.app.routes[-1].app.app

    def sign_in(self, email: str) -> Browser:
        headers: dict[str, str] = {}
        cookies: dict[str, str] = {}

        def send(method: str, path: str, body: Body) -> Response:
            is_form = path.startswith("/auth/") and path != "/auth/token"
            self._client.cookies = cookies if is_form else {}
            content = {"data" if is_form else "json": body}
            reply = self._client.request(method, path, headers=headers, **content)
            if path == "/auth/login/":
                cookies["session"] = reply.cookies["session"]
            return Response(reply.status_code, reply.text, reply.headers.get("Location", ""))

        _fill_in_login_form(send, "/auth/login/", email)
        token = send("POST", "/auth/token", {"username": email, "password": PASSWORD})
        headers["Authorization"] = "Bearer " + json.loads(token.text)["access_token"]
        return send

    def sync_roles(self) -> None:
        self.forget()
        with self._flask_app.app_context():
            self._manager.security_manager.sync_roles()

    def forget(self) -> None:
        self._instance.close_sessions()
        self._manager.cache.clear()

    def source_token(self, dag: str) -> str:
        return dag


def _fill_in_login_form(send: Browser, path: str, email: str) -> None:
    response = send("POST", path, {"username": email, "password": PASSWORD})
    if response.status != 302 or response.refused:
        raise RuntimeError(f"{email} could not sign in: {response}")


def _move_flashes_to_header(response: Any) -> Any:
    """A refusal is often a redirect, with a message that waits in the session."""
    import flask

    response.headers["Flashes"] = ascii(flask.session.pop("_flashes", ""))
    return response
