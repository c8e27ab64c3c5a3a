"""Accounts for every route that the running app lists, and measures each way."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Sequence

from recorder.instance import Instance
from recorder.layout import one_entry_a_line
from recorder.needs import Terms
from recorder.release import CATALOGS, RECORDINGS, Release
from recorder.routes import airflow_2, airflow_3
from recorder.routes.scene import Scene
from recorder.routes.table import BROKEN, CLOSED, SEE_ID, Table, Way
from recorder.server import Server
from recorder.trials import DAG, OTHER_DAG, Trials, spelled, unspelled

Needs = Sequence[Sequence[str]]

# Flask-AppBuilder gives each list these routes, and Airflow leaves most of them shut.
_GENERATED = re.compile(r"\w+ (/auth)?/\w+/(api|api/.*|add|(action|delete|download|edit|show)/{.*)")


@dataclass(frozen=True)
class Measured:
    way: Way
    needs: Needs

    def entry(self) -> dict[str, object]:
        way = self.way
        entry = {"ability": way.ability, "request": way.route, "how": way.how, "when": way.when}
        return {**{key: value for key, value in entry.items() if value}, "needs": self.needs}


@dataclass(frozen=True)
class Logged:
    """A row that a way adds to Airflow's event log."""

    way: Way
    event: str
    names_dag: bool


@dataclass(frozen=True)
class Census:
    release: Release
    ways: list[Measured]
    unrelated: dict[str, str]
    logged: list[Logged]

    def every_route(self) -> str:
        """The text of the release's file in `recordings/routes`."""
        ways = [{**each.entry(), "button": each.way.is_button} for each in self.ways]
        unrelated = defaultdict(list)
        for route, reason in sorted(self.unrelated.items()):
            unrelated[reason].append(route)
        logged = [
            {
                "event": row.event,
                "ability": row.way.ability,
                "request": row.way.route,
                "names_dag": row.names_dag,
            }
            for row in self.logged
        ]
        document = {
            "airflow": self.release.version,
            "ways": ways,
            "unrelated": unrelated,
            "logged": logged,
        }
        return one_entry_a_line(document)

    def for_the_catalog(self) -> str:
        """The abilities that only these tables have, and the ways that are open to more people."""
        buttons = {
            each.way.ability: {"request": each.way.route.partition("#")[0], "needs": each.needs}
            for each in self.ways
            if each.way.is_button
        }
        catalog = json.loads((CATALOGS / f"{self.release.minor}.json").read_text())
        every_button = {**catalog["dag_abilities"], **catalog["abilities"], **buttons}
        kept: list[Measured] = []
        for each in self.ways:
            ability = "list" if each.way.ability == SEE_ID else each.way.ability
            is_covered = _implies(each.needs, every_button[ability]["needs"])
            if not is_covered and not any(_covers(other, each) for other in kept):
                kept = [*(other for other in kept if not _covers(each, other)), each]
        return one_entry_a_line(
            {
                "every_route": is_complete(self.release),
                "abilities": buttons,
                "ways": [each.entry() for each in kept],
                "events": self._events(),
            }
        )

    def _events(self) -> dict[str, list[str]]:
        """The abilities that each event may stand for. Opening a form logs what saving it does."""
        changing = {row.event for row in self.logged if row.way.probe.changes}
        abilities: dict[str, list[str]] = defaultdict(list)
        for row in self.logged:
            ability = row.way.ability
            is_incidental = ability == SEE_ID or (
                row.event in changing and not row.way.probe.changes
            )
            if not is_incidental and ability not in abilities[row.event]:
                abilities[row.event].append(ability)
        return dict(sorted(abilities.items()))


def file_of(release: Release) -> Path:
    return RECORDINGS / "routes" / f"{release.minor}.json"


def is_complete(release: Release) -> bool:
    """Whether every route must be accounted for."""
    return release.since(2, 10)


def _every_way(release: Release) -> Table:
    return airflow_3.table() if release.since(3) else airflow_2.table()


def table_of(release: Release, routes: set[str]) -> Table:
    """The part of the tables that this release has."""
    table = _every_way(release)
    ways = [way for way in table.ways if way.route in routes]
    if not is_complete(release):
        posts = {way.route for way in ways if way.ability == "post_events"}
        return Table([way for way in ways if way.is_button or way.route in posts])
    return Table(ways, {route: why for route, why in table.unrelated.items() if route in routes})


def take(instance: Instance, server: Server) -> Census:
    release, routes = instance.release, server.routes()
    table = table_of(release, routes)
    scene = Scene(instance, server, {DAG: True, OTHER_DAG: True})
    trials = Trials(instance, scene)

    trials.hold_everything()
    logged = []
    # An older release is not measured on every way, but those that work there tell their events.
    for way in _every_way(release).ways:
        if way.route in routes and not _fault(scene, way):
            logged += [
                Logged(way, event, bool(named)) for event, named in scene.last_events.items()
            ]
    faults = []
    for way in list(table.ways):
        fault = _fault(scene, way)
        if fault and way.may_be_broken:
            table.ways.remove(way)
            if all(other.route != way.route for other in table.ways):
                table.set_aside(BROKEN, way.route)
        elif fault:
            faults.append(fault)
    if is_complete(release):
        for route in sorted(routes - {way.route for way in table.ways} - set(table.unrelated)):
            if _GENERATED.fullmatch(route) and _is_refused(scene, route):
                table.unrelated[route] = CLOSED
            else:
                faults.append(f"{route} is neither measured nor set aside")
    if faults:
        raise SystemExit("\n".join(["The tables in recorder/routes need work:", *faults]))

    measured = []
    # A request mostly needs what it did in another recording, or what those just before it do.
    earlier = _earlier_needs(release)
    recent: list[Terms] = []
    for way in table.ways:
        likely = [*map(unspelled, earlier.get((way.ability, way.route, way.how), [])), *recent]
        clauses = trials.needs(partial(scene.works, way.probe, DAG), list(dict.fromkeys(likely)))
        recent = list(dict.fromkeys([*clauses, *recent]))[:8]
        measured.append(Measured(way, spelled(clauses)))
    return Census(release, measured, table.unrelated, logged)


def recorded_ways(release: Release) -> list[Way]:
    """The table's ways that the release's file has, in the same order."""
    recorded = json.loads(file_of(release).read_text())["ways"]
    keys = {(way["ability"], way["request"], way["how"]) for way in recorded}
    table = table_of(release, {way["request"] for way in recorded})
    ways = [way for way in table.ways if (way.ability, way.route, way.how) in keys]
    if len(ways) != len(recorded):
        raise SystemExit(f"the tables have changed: record the routes of {release.minor} again")
    return ways


def _earlier_needs(release: Release) -> dict[tuple[str, str, str], Needs]:
    files = sorted(
        file_of(release).parent.glob("*.json"), key=lambda file: file == file_of(release)
    )
    ways = (way for file in files for way in json.loads(file.read_text())["ways"])
    return {(way["ability"], way["request"], way["how"]): way["needs"] for way in ways}


def _fault(scene: Scene, way: Way) -> str | None:
    """Why the way does not work for someone with every permission."""
    try:
        if scene.works(way.probe, DAG):
            return None
        return f"{way.route} does not {way.ability}: {scene.last_response}"
    except Exception as error:
        return f"{way.route} fails: {error}"


def _is_refused(scene: Scene, route: str) -> bool:
    request, _, action = route.partition("#")
    method, path = request.split(" ")
    return scene.refuses(method, re.sub(r"{\w+}", "1", path.replace("{name}", action)))


def _implies(ours: Needs, theirs: Needs) -> bool:
    """Whether everyone who has `ours` has `theirs`."""
    return all(any({*mine} <= {*clause} for mine in ours) for clause in theirs)


def _covers(wider: Measured, narrower: Measured) -> bool:
    """Whether `narrower` adds nothing to `wider`. Each place that shows an id is worth naming."""
    one, other = wider.way, narrower.way
    if other.ability == SEE_ID:
        is_alike = one.ability == "list" or (one.ability, one.how) == (SEE_ID, other.how)
    else:
        is_alike = one.ability == other.ability
    return is_alike and one.when in ("", other.when) and _implies(narrower.needs, wider.needs)
