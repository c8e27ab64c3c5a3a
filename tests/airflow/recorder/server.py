"""Airflow's web server, driven through its own test client."""

from __future__ import annotations

import io
import json
import re
from dataclasses import dataclass
from typing import Any, Callable, Iterator, Mapping, Optional, Protocol

from recorder.database import PASSWORD
from recorder.instance import Instance

Body = Optional[Mapping[str, object]]

_REST = ("/api/", "/auth/fab/")


@dataclass(frozen=True)
class Response:
    status: int
    text: str
    location: str
    flashes: str = ""

    def __str__(self) -> str:
        return f"{self.status} {self.location} {self.flashes} {self.text!r:.300}"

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

    def routes(self) -> set[str]:
        """All that the app serves, such as "GET /dags/{dag_id}/grid"."""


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
            if path.startswith(_REST):
                content = {"headers": {"Accept": "application/json"}, "json": body}
            else:
                content = {"headers": {"Accept": "text/html"}, "data": _with_files(body)}
            reply = client.open(path, method=method, **content)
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

    def routes(self) -> set[str]:
        return set(_flask_routes(self._app, ""))


class _ApiServer:
    """Airflow 3, which mounts the pages for users and roles at /auth."""

    def __init__(self, instance: Instance) -> None:
        from airflow.api_fastapi.app import create_app, get_auth_manager
        from fastapi.testclient import TestClient

        self._instance = instance
        api = self._api = create_app(apps="core")
        # Entering the client keeps one event loop for all requests.
        self._client = TestClient(api, follow_redirects=False).__enter__()
        self._manager = get_auth_manager()
        [mount] = [route for route in api.routes if getattr(route, "path", "") == "/auth"]
        self._flask_app = mount.app.routes[-1].app.app
        self._flask_app.after_request(_move_flashes_to_header)

    def sign_in(self, email: str) -> Browser:
        headers: dict[str, str] = {}
        cookies: dict[str, str] = {}

        def send(method: str, path: str, body: Body) -> Response:
            is_form = path.startswith("/auth/") and not path.startswith((*_REST, "/auth/token"))
            self._client.cookies = cookies if is_form else {}
            content = {"data" if is_form else "json": body}
            reply = self._client.request(method, path, headers=headers, **content)
            if path == "/auth/login/":
                cookies["session"] = reply.cookies["session"]
            location, flashes = reply.headers.get("Location", ""), reply.headers.get("Flashes", "")
            return Response(reply.status_code, reply.text, location, flashes)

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

    def routes(self) -> set[str]:
        return {*_fastapi_routes(self._api, ""), *_flask_routes(self._flask_app, "/auth")}


def _flask_routes(app: Any, prefix: str) -> Iterator[str]:
    """A list's actions share one address, so each is a route of its own: "POST /a/b#clear"."""
    views = {view.endpoint: view for view in app.appbuilder.baseviews}
    for rule in app.url_map.iter_rules():
        path = prefix + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule)
        view, _, function = rule.endpoint.rpartition(".")
        suffixes = [""]
        if function in ("action", "action_post"):
            suffixes = [f"#{action}" for action in views[view].actions]
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            for suffix in suffixes:
                yield f"{method} {path}{suffix}"


def _fastapi_routes(app: Any, prefix: str) -> Iterator[str]:
    """A mounted app that has no routes of its own is named by its place: "MOUNT /static"."""
    import fastapi.routing

    # Newer FastAPI keeps included routers nested.
    flatten = getattr(fastapi.routing, "iter_route_contexts", iter)
    for route in flatten(app.routes):
        path = prefix + re.sub(r":\w+}", "}", route.path)
        if getattr(route, "methods", None):
            for method in route.methods - {"HEAD", "OPTIONS"}:
                yield f"{method} {path}"
        elif route.routes:
            yield from _fastapi_routes(route, path)
        else:
            yield f"MOUNT {path}"


def _with_files(form: Body) -> Body:
    """A value that is bytes stands for a file to upload."""
    return form and {
        name: (io.BytesIO(value), name) if isinstance(value, bytes) else value
        for name, value in form.items()
    }


def _fill_in_login_form(send: Browser, path: str, email: str) -> None:
    response = send("POST", path, {"username": email, "password": PASSWORD})
    if response.status != 302 or response.refused:
        raise RuntimeError(f"{email} could not sign in: {response}")


def _move_flashes_to_header(response: Any) -> Any:
    """A refusal is often a redirect, with a message that waits in the session."""
    import flask

    response.headers["Flashes"] = ascii(flask.session.pop("_flashes", ""))
    return response
