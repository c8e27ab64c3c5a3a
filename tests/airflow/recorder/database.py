"""Reads and writes Airflow's roles and users straight in its SQLite database.

A permission is one string, "ACTION RESOURCE", split at the first space.
"""

from __future__ import annotations

import hashlib
import sqlite3
from pathlib import Path
from typing import Any, Iterable

PASSWORD = "recorder"

# A single round, since each person signs in many times.
_DIGEST = hashlib.pbkdf2_hmac("sha256", PASSWORD.encode(), b"salt", 1).hex()
_PASSWORD_HASH = f"pbkdf2:sha256:1$salt${_DIGEST}"

_PAIRS = """
    select pair.id, action.name || ' ' || resource.name as name from ab_permission_view pair
    join ab_permission action on action.id = pair.permission_id
    join ab_view_menu resource on resource.id = pair.view_menu_id
"""


def action_of(permission: str) -> str:
    return permission.partition(" ")[0]


def resource_of(permission: str) -> str:
    return permission.partition(" ")[2]


class Database:
    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(path, timeout=20, isolation_level=None)
        self.query("pragma synchronous = off")

    def query(self, sql: str, *parameters: object) -> list[Any]:
        return self._connection.execute(sql, parameters).fetchall()

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.query(sql, *parameters)]

    def snapshot(self) -> sqlite3.Connection:
        copy = sqlite3.connect(":memory:")
        self._connection.backup(copy)
        return copy

    def restore(self, snapshot: sqlite3.Connection) -> None:
        snapshot.backup(self._connection)

    def permissions(self) -> list[str]:
        """Every pair that exists, held by a role or not."""
        return self.column(f"select name from ({_PAIRS}) order by name")

    def roles(self) -> dict[str, list[str]]:
        roles: dict[str, list[str]] = {
            name: [] for name in self.column("select name from ab_role order by name")
        }
        for role, permission in self.query(f"""
            select role.name, pair.name from ab_permission_view_role held
            join ab_role role on role.id = held.role_id
            join ({_PAIRS}) pair on pair.id = held.permission_view_id order by pair.name
        """):
            roles[role].append(permission)
        return roles

    def has_role(self, role: str) -> bool:
        return bool(self.query("select 1 from ab_role where name = ?", role))

    def create_role(self, role: str) -> int:
        """The role's id. A new role is empty."""
        return self._row_id("ab_role", name=role)

    def create_permission(self, permission: str) -> int:
        """The pair's id. Like `airflow roles add-perms`, this invents a missing pair."""
        return self._row_id(
            "ab_permission_view",
            permission_id=self._row_id("ab_permission", name=action_of(permission)),
            view_menu_id=self._row_id("ab_view_menu", name=resource_of(permission)),
        )

    def grant(self, role: str, permissions: Iterable[str]) -> None:
        role_id = self.create_role(role)
        self.query("begin")
        for permission in permissions:
            pair = self.create_permission(permission)
            self._row_id("ab_permission_view_role", role_id=role_id, permission_view_id=pair)
        self.query("commit")

    def revoke(self, role: str, permission: str) -> None:
        self.query(
            "delete from ab_permission_view_role where role_id = ? and permission_view_id = ?",
            self.create_role(role),
            self.create_permission(permission),
        )

    def empty_role(self, role: str) -> None:
        self.query("delete from ab_permission_view_role where role_id = ?", self.create_role(role))

    def set_user(self, email: str, roles: Iterable[str]) -> int:
        """Creates the user if need be, gives them exactly these roles, and returns their id."""
        user = self._row_id(
            "ab_user",
            username=email,
            email=email,
            first_name="Some",
            last_name="One",
            password=_PASSWORD_HASH,
            active=True,
        )
        self.query("delete from ab_user_role where user_id = ?", user)
        for role in roles:
            self._row_id("ab_user_role", user_id=user, role_id=self.create_role(role))
        return user

    def columns(self, table: str) -> list[str]:
        """Empty if this release has no such table."""
        return self.column("select name from pragma_table_info(?)", table)

    def insert(self, table: str, **values: object) -> int:
        """Leaves out the columns that this release lacks, and returns the row's number."""
        known = {column: values[column] for column in self.columns(table) if column in values}
        if not known:
            return 0
        marks = ", ".join("?" * len(known))
        self.query(f"insert into {table}({', '.join(known)}) values({marks})", *known.values())
        return int(self.column("select last_insert_rowid()")[0])

    def _row_id(self, table: str, **values: object) -> int:
        """Finds the row with these values, or inserts it."""
        condition = " and ".join(f"{column} = ?" for column in values)
        found = self.column(f"select id from {table} where {condition}", *values.values())
        return int(found[0]) if found else self.insert(table, **values)
