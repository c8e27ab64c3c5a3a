"""Just enough HTTP: routes by regular expression, answered one at a time."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any, Callable, Dict, Mapping
from urllib.parse import parse_qsl, unquote, urlsplit

Json = Dict[str, Any]


@dataclass
class Request:
    # The groups of the route's pattern.
    parts: list[str]
    parameters: list[tuple[str, str]]
    headers: Message
    body: bytes

    @property
    def query(self) -> dict[str, str]:
        return dict(self.parameters)

    @property
    def json(self) -> Json:
        return dict(json.loads(self.body or "{}"))


@dataclass
class Reply:
    body: Json | bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


Routes = Mapping[str, Callable[[Request], Reply]]


def error(status: int, message: str) -> Reply:
    return Reply({"error": {"code": status, "message": message}}, status)


class Server(HTTPServer):
    """It has no threads, because Airflow's commands run in forks of this process."""

    timeout = 0.05
    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        # Each pattern matches the whole of "METHOD /path". The first that does answers.
        self.routes: Routes = {}
        self.requests: list[str] = []

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}"


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def _answer(self) -> None:
        reply = self._reply()
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        headers = {"Content-Type": "application/json", "Content-Length": str(len(body))}
        for name, value in {**headers, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _reply(self) -> Reply:
        url = urlsplit(self.path)
        line = f"{self.command} {url.path}"
        self.server.requests.append(line)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        for pattern, handler in self.server.routes.items():
            if found := re.fullmatch(pattern, line):
                parts = [unquote(part) for part in found.groups()]
                return handler(Request(parts, parse_qsl(url.query), self.headers, body))
        return error(400, f"the stand-in has no route for {line}")

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _answer

    def log_message(self, *_: object, **__: object) -> None:
        pass
