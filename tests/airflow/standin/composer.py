"""The Composer API, and what Composer runs around Airflow: the DAG processor and the web server."""

from __future__ import annotations

import sys
from pathlib import Path

from recorder import policy
from recorder.instance import Instance
from standin.api import Json, Reply, Request, Routes, error

PROJECT = "example-project"
BUCKET = "example-bucket"
LOCATION = f"projects/{PROJECT}/locations/europe-west1"

# Where Airflow sees the bucket.
_MOUNT = "/home/airflow/gcs"
_PER_FOLDER = "webserver-rbac_autoregister_per_folder_roles"
_MASK = "config.software_config.airflow_config_overrides."


class Composer:
    def __init__(self, instance: Instance, airflow_uri: str) -> None:
        self._airflow_uri = airflow_uri
        self._instance = instance
        self._overrides: dict[str, str] = {}
        self.role_bindings: list[Json] = []
        self._results: list[Json] = []
        self._job: Json = {}
        self._commands: list[str] = []
        # Python takes a DAG file of the same size, written in the same second, for unchanged.
        sys.dont_write_bytecode = True

    def begin(self, job: Json) -> list[str]:
        """Takes on a job's `name`, `state`, `image` and `failing`. Returns its log of commands."""
        self._job, self._commands = job, []
        return self._commands

    @property
    def _name(self) -> str:
        return f"{LOCATION}/environments/{self._job.get('name', 'example')}"

    @property
    def routes(self) -> Routes:
        operation = Reply({"name": f"{LOCATION}/operations/1", "done": True})
        return {
            f"GET /composer/v1/{self._name}": lambda _: Reply(self.describe()),
            f"PATCH /composer/v1/{self._name}": lambda request: self._update(request) or operation,
            f"GET /composer/v1/{LOCATION}/operations/1": lambda _: operation,
            f"POST /composer/v1/{self._name}:executeAirflowCommand": self._execute,
            f"POST /composer/v1/{self._name}:pollAirflowCommand": self._poll,
        }

    def describe(self) -> Json:
        image = f"composer-3-airflow-{self._instance.release.version}-build.1"
        software: Json = {
            "imageVersion": self._job.get("image", image),
            "airflowConfigOverrides": self._overrides,
        }
        if self.role_bindings:
            software["airflowRbacConfig"] = {"bindings": self.role_bindings}
        return {
            "name": self._name,
            "state": self._job.get("state", "RUNNING"),
            "config": {
                "softwareConfig": software,
                "dagGcsPrefix": f"gs://{BUCKET}/dags",
                "airflowUri": self._airflow_uri,
            },
            "storageConfig": {"bucket": BUCKET},
        }

    def restart(self, overrides: dict[str, str]) -> None:
        self._overrides = overrides
        policy.switch(overrides.get(_PER_FOLDER, "").lower() == "true")
        self.airflow(["sync-perm"])

    def airflow(self, arguments: list[str]) -> tuple[int, str]:
        """The command's exit code, and all that it printed."""
        home = str(self._instance.home.path)
        if arguments == ["sync-perm"]:
            self._instance.top_up_no_dags_role()
        result = self._instance.cli([each.replace(_MOUNT, home) for each in arguments])
        return result.returncode, (result.stderr + result.stdout).replace(home, _MOUNT)

    def parse(self) -> None:
        self._instance.parse()
        current = "where not is_stale" if self._instance.release.since(3) else ""
        for dag, file in self._instance.database.query(
            f"select dag_id, fileloc from dag {current}"
        ):
            if not Path(file).exists():
                self._instance.delete_dag(dag)
                policy.on_delete(dag)

    def _update(self, request: Request) -> Reply | None:
        if request.query["updateMask"] == "config.software_config.airflow_rbac_config":
            config = request.json["config"]["softwareConfig"]["airflowRbacConfig"]
            if config["bindings"] == self.role_bindings:
                return error(400, "No change in configuration.")
            self.role_bindings = config["bindings"]
            return None
        given = request.json["config"]["softwareConfig"].get("airflowConfigOverrides", {})
        keys = [path.replace(_MASK, "") for path in request.query["updateMask"].split(",")]
        kept = {key: value for key, value in self._overrides.items() if key not in keys}
        overrides = {**kept, **{key: given[key] for key in keys if key in given}}
        if overrides == self._overrides:
            return error(400, "No change in configuration.")
        # An update takes minutes, in which the DAG processor catches up with earlier steps.
        self.parse()
        self.restart(overrides)
        return None

    def _execute(self, request: Request) -> Reply:
        body = request.json
        command = [body["command"], *filter(None, [body.get("subcommand")])]
        name = " ".join(command)
        self._commands.append(name)
        # `failing` says which calls of a command fail: {"roles list": [1]} is the first one.
        if self._commands.count(name) in self._job.get("failing", {}).get(name, []):
            status, output = 1, "OperationalError: the database is starting up"
        else:
            status, output = self.airflow([*command, *body.get("parameters", [])])
        lines = [{"lineNumber": n, "content": text} for n, text in enumerate(output.split("\n"), 1)]
        self._results.append({"output": lines, "outputEnd": True, "exitInfo": {"exitCode": status}})
        # The DAG processor is as late as it can be, so that a script without its waits goes wrong.
        if command == ["roles", "list"]:
            self.parse()
        return Reply({"executionId": str(len(self._results)), "pod": "pod", "podNamespace": "pods"})

    def _poll(self, request: Request) -> Reply:
        return Reply(self._results[int(request.json["executionId"]) - 1])
