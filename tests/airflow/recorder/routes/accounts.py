"""The routes for users and roles, which Airflow 2 and 3 both get from Flask-AppBuilder."""

from __future__ import annotations

from recorder.abilities import MARKER
from recorder.routes.table import (
    COUNTS,
    INSTALLATION,
    NEW,
    OWN_ACCOUNT,
    PASSWORDS,
    REDIRECT,
    ROLES,
    SHELL,
    SIGN_IN,
    USERS,
    Table,
    below,
)

_SOMEONE = {"first_name": "Some", "last_name": "One"}
_NEWCOMER = {**_SOMEONE, "username": NEW, "email": "new@example.com", "password": NEW}


def add_pages(table: Table, root: str) -> None:
    users, roles = f"{root}/users", f"{root}/roles"
    user, role = {"pk": "{other_user}"}, {"pk": "{other_role}"}

    table.add("read_users", f"GET {users}/list/", shows="bystander", is_button=True)
    table.add("read_users", f"GET {users}/show/{{pk}}", at=user, shows="bystander")
    table.add("read_users", f"GET {roles}/list/", shows=MARKER, how="in the list of roles")
    table.add("read_users", f"GET {roles}/show/{{pk}}", at=role, shows=MARKER)
    form = "in the form that edits one"
    table.add("read_users", f"GET {users}/edit/{{pk}}", at=user, shows="bystander", how=form)
    table.add("read_users", f"GET {roles}/edit/{{pk}}", at=role, shows=MARKER, how=form)
    choices = f"GET {users}/api/column/edit/{{col_name}}"
    table.add("read_users", choices, at={"col_name": "roles"}, shows=MARKER, how=form)
    form = "in the form that adds a user, which lists the roles"
    table.add("read_users", f"GET {users}/add", shows=MARKER, how=form)

    admin = {"active": "y", "roles": "{admin_role}"}
    edited = {**_SOMEONE, **admin, "username": "{other_email}", "email": "{other_email}"}
    added = {**_NEWCOMER, **admin, "conf_password": NEW}
    table.add_row("manage_users", users, "{other_user}", edited, changes=USERS)
    table.add("manage_users", f"POST {users}/add", added, changes=USERS, how="by creating one")
    deleting = "by deleting one"
    table.add_row("manage_users", users, "{other_user}", None, changes=USERS, how=deleting)

    granted = {"name": NEW, "permissions": "{some_permission}"}
    table.add_row("manage_roles", roles, "{other_role}", granted, changes=ROLES)
    table.add("manage_roles", f"POST {roles}/add", granted, changes=ROLES, how="by creating one")
    table.add_row("manage_roles", roles, "{other_role}", None, changes=ROLES, how=deleting)
    copying = "by copying one"
    table.add_actions("manage_roles", roles, "copyrole", "{other_role}", changes=ROLES, how=copying)

    for method in ("GET", "POST"):
        forms = "/resetpassword/form /resetmypassword/form"
        table.set_aside(PASSWORDS, *below(f"{method} {root}", forms))
        table.set_aside(OWN_ACCOUNT, f"{method} {root}/userinfoeditview/form")
        table.set_aside(SIGN_IN, *below(f"{method} {root}", "/login/ /logout/"))
    table.set_aside(OWN_ACCOUNT, f"GET {users}/userinfo/")
    table.set_aside_actions(REDIRECT, users, "resetmypassword resetpasswords userinfoedit")
    table.set_aside(REDIRECT, *below(f"GET {root}", "/ /back /lang/{locale}"))
    table.set_aside(COUNTS, *below(f"GET {root}/userstatschartview/chart/", ". {group_by}"))
    table.set_aside(INSTALLATION, f"GET {root}/actions/list/")
    table.set_aside(SHELL, *below(f"GET {root}/static", "/{filename} /appbuilder/{filename}"))
    downloads = "It would send a file attached to a user or role, and they have none."
    table.set_aside(downloads, *(f"GET {view}/download/{{filename}}" for view in (users, roles)))


def add_dag_ids(table: Table, root: str, ability: str) -> None:
    """Each DAG has permissions named after it."""
    pages = "/permissions/list/?psize_PermissionPairModelView=1000 /roles/add"
    pages += " /resources/list/?psize_ResourceModelView=1000 /roles/api/column/edit/{col_name}"
    how = "in the names of its permissions"
    table.add(
        ability,
        below(f"GET {root}", pages),
        at={"col_name": "permissions"},
        shows="DAG:{dag}",
        how=how,
    )


def add_rest(table: Table, root: str) -> None:
    user = f"{root}/users/{{username}}"
    table.add("read_users", [f"GET {root}/users", f"GET {user}"], shows="bystander")
    table.add("read_users", below(f"GET {root}/roles", ". /{role_name} /{name}"), shows=MARKER)
    admin = {"roles": [{"name": "Admin"}]}
    edited = {**_SOMEONE, **admin, "username": "{other_email}", "email": "{other_email}"}
    table.add("manage_users", f"PATCH {user}?update_mask=roles", edited, changes=USERS)
    table.add("manage_users", f"POST {root}/users", {**_NEWCOMER, **admin}, changes=USERS)
    table.add("manage_users", f"DELETE {user}", changes=USERS)

    actions = [{"action": {"name": "can_read"}, "resource": {"name": "Pools"}}]
    table.add(
        "manage_roles", f"POST {root}/roles", {"name": NEW, "actions": actions}, changes=ROLES
    )
    for role in below(f"{root}/roles", "/{role_name} /{name}"):
        granted = {"name": MARKER, "actions": actions}
        table.add("manage_roles", f"PATCH {role}", granted, changes=ROLES)
        table.add("manage_roles", f"DELETE {role}", changes=ROLES, may_be_broken=True)
    table.set_aside(INSTALLATION, f"GET {root}/permissions")
