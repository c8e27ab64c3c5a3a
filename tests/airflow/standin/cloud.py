"""One project with one environment: set it up, run a script against it, and export it."""

from __future__ import annotations

import json
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Callable, Iterable

from recorder.instance import Instance
from standin import gcloud, permissions, web
from standin.api import Json, Reply, Request, Server
from standin.composer import Composer
from standin.groups import Groups
from standin.policies import Policies
from standin.storage import Storage

_PROMPT = 'Type "done" when it is: '
_LISTINGS = {
    "users": ["users", "list"],
    "roles": ["roles", "list"],
    "permissions": ["roles", "list", "-p"],
}


class Cloud:
    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._server = Server()
        self._composer = Composer(instance, self._server.url + web.PATH)
        self._web = web.WebServer(instance)
        self._storage = Storage(instance.home.path, self._server.url)
        self._policies = Policies([], [])
        self._groups = Groups({})

    def reset(self, setup: Json) -> None:
        """A new environment. The grants that its DAGs ask for come from a real parse."""
        self._instance.reset()
        database, roles = self._instance.database, setup.get("roles", {})
        self._policies = Policies(setup.get("project_policy", []), setup.get("bucket_policy", []))
        self._groups = Groups(setup.get("groups", {}))
        self._composer.role_bindings = setup.get("role_bindings", [])
        for role in roles:
            database.create_role(role)
        self._write({**dict.fromkeys(self._storage.names()), **setup.get("objects", {})})
        self._composer.restart(setup.get("overrides", {}))
        self._composer.parse()
        for role, held in roles.items():
            database.grant(role, held)
        for user in setup.get("users", []):
            number = database.set_user(user["email"], user["roles"])
            database.query("update ab_user set username = ? where id = ?", user["username"], number)
        self._composer.airflow(["sync-perm"])
        self._composer.parse()

    def change(self, change: Json) -> None:
        """What someone else does: writes `objects`, makes `calls`, deletes the files of `dags`."""
        for username, calls in change.get("calls", {}).items():
            browser = self._web.sign_in(username)
            for method, path, body in calls:
                if (reply := browser(method, path, body)).status != 200:
                    raise RuntimeError(reply)
        self._write(change.get("objects", {}))
        database = self._instance.database
        for dag in change.get("dags", []):
            [file] = database.query("select fileloc from dag where dag_id = ?", dag)[0]
            Path(file).unlink()
            if self._instance.release.since(3):
                # Airflow 3's DAG processor keeps the row, and only marks it.
                database.query("update dag set is_stale = 1 where dag_id = ?", dag)

    def run(self, job: Json) -> Json:
        """Runs a bash script. Each manual step writes the next of `by_hand` to the bucket."""
        commands = self._composer.begin(job)
        canned = {pattern: _always(*reply) for pattern, reply in job.get("replies", {}).items()}
        routes = dict(permissions.routes(job.get("denied", [])))
        routes.update(self._web.routes(job.get("caller")))
        for api in (self._composer, self._storage, self._policies, self._groups):
            routes.update(api.routes)
        self._server.routes = {**canned, **{k: v for k, v in routes.items() if k not in canned}}
        self._server.requests = []
        with tempfile.TemporaryDirectory() as folder:
            status, output = self._bash(job, Path(folder))
        self._composer.begin({})
        self._composer.parse()
        requests = self._server.requests
        return {"status": status, "output": output, "requests": requests, "commands": commands}

    def export(self, _: object) -> dict[str, str]:
        """The files that an admin would collect, by name."""
        files = {name: self._storage.read(name).decode() for name in self._storage.names()}
        for name, command in _LISTINGS.items():
            files[f"{name}.json"] = self._composer.airflow([*command, "-o", "json"])[1]
        files["environment.json"] = json.dumps(self._composer.describe())
        for scope in ("project", "bucket"):
            files[f"{scope}-policy.json"] = json.dumps(self._policies.of(scope))
        for group in self._groups.members:
            files[f"{group}.json"] = json.dumps(self._groups.listed(group))
        return files

    def _bash(self, job: Json, home: Path) -> tuple[int, str]:
        script, log = home / "script.sh", home / "output"
        script.write_text(job["script"])
        by_hand, answered = list(job.get("by_hand", [])), 0
        command, answer = ["bash", str(script), *job.get("arguments", [])], job.get("answer", "yes")
        if job.get("pasted"):
            # The answer is all that is typed after the script, into the same shell.
            command, answer = ["bash", "--norc", "-i"], f"{job['script']}{answer}\nexit"
        with log.open("w") as output, subprocess.Popen(
            command,
            # With no answer there is no input at all, as in a scheduled job.
            stdin=subprocess.DEVNULL if answer is None else subprocess.PIPE,
            start_new_session=True,
            stdout=output,
            stderr=output,
            cwd=job.get("directory", home),
            env=gcloud.environ(self._server.url, home),
            bufsize=0,
        ) as bash:
            _type(bash, answer)
            while bash.poll() is None:
                self._server.handle_request()
                asked = log.read_text(errors="replace").count(_PROMPT)
                if asked > answered and not job.get("pasted"):
                    answered += 1
                    _type(bash, self._do_by_hand(by_hand[answered - 1 : answered]))
        return bash.returncode, log.read_text(errors="replace")

    def _do_by_hand(self, work: Iterable[Json]) -> str:
        """What its doer would answer."""
        for objects in work:
            self._write(objects)
            self._composer.parse()
            return "done"
        return "no"

    def _write(self, objects: Json) -> None:
        for name, text in objects.items():
            self._storage.write(name, None if text is None else text.encode())


def _always(status: int, body: Json) -> Callable[[Request], Reply]:
    return lambda _: Reply(body, status)


def _type(bash: subprocess.Popen[bytes], line: str) -> None:
    """A script that reads nothing may be gone already."""
    with suppress(BrokenPipeError):
        if bash.stdin:
            bash.stdin.write(f"{line}\n".encode())
