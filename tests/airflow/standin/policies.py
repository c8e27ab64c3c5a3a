"""The IAM policies of the project and of the bucket."""

from __future__ import annotations

from standin.api import Json, Reply, Routes
from standin.composer import BUCKET, PROJECT


class Policies:
    def __init__(self, project: list[Json], bucket: list[Json]) -> None:
        self._bindings = {"project": project, "bucket": bucket}

    @property
    def routes(self) -> Routes:
        project = f"/cloudresourcemanager/v1/projects/{PROJECT}"
        bucket = f"/storage/v1/b/{BUCKET}/iam"
        return {
            f"POST {project}:getIamPolicy": lambda _: Reply(self.of("project")),
            f"POST {project}:setIamPolicy": lambda it: self._set("project", it.json["policy"]),
            f"GET {bucket}": lambda _: Reply(self.of("bucket")),
            f"PUT {bucket}": lambda it: self._set("bucket", it.json),
        }

    def of(self, scope: str) -> Json:
        policy = {"version": 3, "etag": "BwY=", "bindings": self._bindings[scope]}
        if scope == "bucket":
            policy.update(kind="storage#policy", resourceId=f"projects/_/buckets/{BUCKET}")
        return policy

    def _set(self, scope: str, policy: Json) -> Reply:
        self._bindings[scope] = policy.get("bindings", [])
        return Reply(self.of(scope))
