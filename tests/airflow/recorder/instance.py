"""A live Airflow in this process: its command line, its DAG processor and its role sync."""

from __future__ import annotations

import gc
import importlib
import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Sequence

import sqlalchemy.orm
from airflow import settings

from recorder import policy
from recorder.database import Database, resource_of
from recorder.home import Home


class Instance:
    """The Airflow of `Home.current()`. Make it while the database is still fresh."""

    def __init__(self) -> None:
        self.home = Home.current()
        self.release = self.home.release
        self.database = Database(self.home.database)
        self.default_roles = self.database.roles()
        self._fresh = self.database.snapshot()
        sqlalchemy.event.listen(
            sqlalchemy.engine.Engine,
            "connect",
            lambda connection, _: connection.execute("pragma synchronous = off"),
        )

    def reset(self) -> None:
        """Back to the default roles, with no users and no DAGs."""
        self.close_sessions()
        self.database.restore(self._fresh)
        self.home.clear_dags()
        policy.switch(False)

    def close_sessions(self) -> None:
        """Makes Airflow forget the rows that it has loaded."""
        sqlalchemy.orm.close_all_sessions()

    def cli(self, arguments: Sequence[str]) -> subprocess.CompletedProcess[str]:
        """Runs `airflow ARGUMENTS` in a fork, which skips the seconds that importing takes."""
        self._import_commands()
        self.close_sessions()
        settings.engine.dispose()
        sys.stdout.flush()
        sys.stderr.flush()
        with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
            child = os.fork()
            if not child:
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                os.dup2(stdout.fileno(), 1)
                os.dup2(stderr.fileno(), 2)
                status = self._exit_status(arguments)
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(status)
            _, status = os.waitpid(child, 0)
            status = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
            stdout.seek(0)
            stderr.seek(0)
            return subprocess.CompletedProcess(arguments, status, stdout.read(), stderr.read())

    def parse(self) -> list[str]:
        """Does to the database what the DAG processor does. Returns the files with errors."""
        self.close_sessions()
        if self.release.since(3):
            self.call(["dags", "reserialize"])
            files = self.database.column("select filename from import_error order by filename")
            # The DAG processor would also clear the errors of files that are gone.
            return [file for file in files if (self.home.dags / file).exists()]

        from airflow.models import DagBag

        bag = DagBag(str(self.home.dags), include_examples=False)
        if self.release.since(2):
            bag.sync_to_db()
        else:
            for dag in bag.dags.values():
                dag.sync_to_db()
        return sorted(str(Path(file).relative_to(self.home.dags)) for file in bag.import_errors)

    def delete_dag(self, dag: str) -> None:
        """A DAG whose file never imported has nothing to delete."""
        command = ["dags", "delete"] if self.release.since(2) else ["delete_dag"]
        if self.database.query("select 1 from dag where dag_id = ?", dag):
            self.call([*command, "-y", dag])

    def top_up_no_dags_role(self) -> None:
        """Composer's part of a role sync: Viewer and User, without their access to all DAGs."""
        if policy.is_on():
            stock = sorted({*self.default_roles["Viewer"], *self.default_roles["User"]})
            kept = [each for each in stock if resource_of(each) != self.release.all_dags]
            self.database.grant(policy.no_dags_role(self.release), kept)

    def call(self, arguments: Sequence[str]) -> None:
        """Runs `airflow ARGUMENTS` in this process."""
        module = "airflow.cli.cli_parser" if self.release.since(2) else "airflow.bin.cli"
        sys.argv = ["airflow", *arguments]
        parsed = importlib.import_module(module).get_parser().parse_args()
        parsed.func(parsed)

    def _exit_status(self, arguments: Sequence[str]) -> int:
        try:
            self.call(arguments)
        except SystemExit as stop:
            if stop.code is None or isinstance(stop.code, int):
                return stop.code or 0
            print(stop.code, file=sys.stderr)
            return 1
        except BaseException:
            traceback.print_exc()
            return 1
        return 0

    def _import_commands(self) -> None:
        """Imports here, once, what each fork would otherwise import anew."""
        since = self.release.since
        fab = "airflow.providers.fab.auth_manager"
        modules = ["airflow.cli.cli_parser" if since(2) else "airflow.bin.cli"]
        if since(2, 9):
            modules += [f"{fab}.cli_commands.user_command", f"{fab}.security_manager.override"]
        if since(2):
            modules.append("airflow.api_fastapi.app" if since(3) else "airflow.www.app")
        if not all(module in sys.modules for module in modules):
            for module in modules:
                importlib.import_module(module)
            gc.freeze()
