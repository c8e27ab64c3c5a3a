"""Runs the Import screen's script with the real gcloud, and keeps the archives that it makes.

usage: python3 collect.py

One run is allowed everything. In the other, Google refuses the project's ancestry and the bucket.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from recorder.release import PROJECT

ARCHIVES = PROJECT / "tests" / "imports" / "collected"
ADDRESS = {"PROJECT": "example-project", "LOCATION": "europe-west1", "ENVIRONMENT": "example"}
OPENER = "projects/example-project/roles/airflowOpener"


def dag(name: str, access_control: str = "None") -> str:
    arguments = f"{name!r}, schedule=None, access_control={access_control}"
    return f"from airflow import DAG\n\ndag = DAG({arguments})\n"


def user(number: int, name: str, *roles: str) -> dict[str, object]:
    subject = f"accounts.google.com:{10**20 + number}"
    return {"email": f"{name}@example.com", "username": subject, "roles": roles}


def binding(role: str, *members: str) -> dict[str, object]:
    return {"role": role, "members": members}


SETUP = {
    "overrides": {
        "webserver-rbac_autoregister_per_folder_roles": "True",
        "webserver-rbac_user_registration_role": "UserNoDags",
    },
    "objects": {
        "dags/finance/payroll.py": dag("payroll", '{"auditors": {"can_read"}}'),
        "dags/finance/rates.csv": "not collected\n",
        "dags/marketing/campaigns.py": dag("campaigns"),
        "dags/marketing/old/retired.py": dag("retired"),
        "dags/.airflowignore": "old\n",
    },
    "roles": {"auditors": []},
    "users": [
        user(1, "ana", "Admin"),
        user(2, "bruno", "UserNoDags", "finance"),
        user(3, "chie", "UserNoDags", "marketing", "auditors"),
    ],
    "project_policy": [
        binding("roles/composer.user", "group:data@example.com"),
        binding(OPENER, "user:chie@example.com"),
    ],
    "bucket_policy": [binding("roles/storage.objectAdmin", "user:bruno@example.com")],
}

_MANAGER = "POST /cloudresourcemanager/v[0-9]"
_ANCESTRY = f"{_MANAGER}/projects/example-project:getAncestry"
_ANCESTORS = [("project", "example-project"), ("folder", "22"), ("organization", "11")]
_MEMBER = {"name": "groups/01a/memberships/1", "preferredMemberKey": {"id": "bruno@example.com"}}

# What the stand-in has no state for.
REPLIES = {
    _ANCESTRY: {"ancestor": [{"resourceId": {"type": k, "id": name}} for k, name in _ANCESTORS]},
    f"{_MANAGER}/folders/22:getIamPolicy": {"etag": "ACAB"},
    f"{_MANAGER}/organizations/11:getIamPolicy": {
        "bindings": [binding("roles/owner", "user:ana@example.com")]
    },
    f"GET /iam/v1/{OPENER}": {"name": OPENER, "includedPermissions": ["composer.environments.get"]},
    "GET /cloudidentity/v1/groups:lookup": {"name": "groups/01a"},
    "GET /cloudidentity/v1/groups/01a/memberships": {"memberships": [{**_MEMBER, "type": "USER"}]},
}
DENIED = {"error": {"code": 403, "message": "Permission denied", "status": "PERMISSION_DENIED"}}
REFUSED = {"whole": [], "refused": [_ANCESTRY, "GET /storage/.*"]}


def job(directory: Path, refused: list[str]) -> dict[str, Any]:
    script = (PROJECT / "src" / "import" / "collect.sh").read_text()
    for placeholder, value in ADDRESS.items():
        script = script.replace(f"={placeholder}\n", f"={value}\n")
    replies = {pattern: (200, body) for pattern, body in REPLIES.items()}
    replies.update(dict.fromkeys(refused, (403, DENIED)))
    return {"script": script, "replies": replies, "directory": str(directory)}


def main() -> None:
    ARCHIVES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        requests: list[object] = [{"reset": SETUP}]
        for name, refused in REFUSED.items():
            Path(scratch, name).mkdir()
            requests.append({"run": job(Path(scratch, name), refused)})
        replies = subprocess.check_output(
            [sys.executable, "-m", "standin", "2.11.2"],
            input="".join(f"{json.dumps(request)}\n" for request in requests),
            cwd=Path(__file__).parent,
            text=True,
        )
        for name, reply in zip(REFUSED, replies.splitlines()[1:]):
            print(json.loads(reply)["output"])
            [archive] = Path(scratch, name).glob("*.zip")
            shutil.copy(archive, ARCHIVES / f"{name}.zip")


if __name__ == "__main__":
    main()
