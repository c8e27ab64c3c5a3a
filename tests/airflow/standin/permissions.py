"""The caller's IAM permissions: all of them, but for those that a test denies."""

from __future__ import annotations

from standin.api import Reply, Routes, error
from standin.composer import BUCKET, PROJECT

# The requests that each permission guards.
_GUARDS = {
    "composer.environments.update": "PATCH /composer/.*",
    "composer.environments.executeAirflowCommand": "POST /composer/.*:executeAirflowCommand",
    "resourcemanager.projects.setIamPolicy": "POST /cloudresourcemanager/.*:setIamPolicy",
    "storage.buckets.setIamPolicy": "PUT /storage/v1/b/[^/]+/iam",
    "storage.objects.create": "POST .*/storage/v1/b/.*",
    "storage.objects.delete": "DELETE /storage/v1/b/.*",
}


def routes(denied: list[str]) -> Routes:
    """They go before all others."""

    def held(asked: list[str]) -> Reply:
        permissions = [each for each in asked if each not in denied]
        # Google's APIs leave an empty list out.
        return Reply({"permissions": permissions} if permissions else {})

    def refusal(permission: str) -> Routes:
        return {_GUARDS[permission]: lambda _: error(403, f"Permission '{permission}' denied")}

    project = f"POST /cloudresourcemanager/v1/projects/{PROJECT}:testIamPermissions"
    bucket = f"GET /storage/v1/b/{BUCKET}/iam/testPermissions"
    return {
        project: lambda request: held(request.json["permissions"]),
        bucket: lambda request: held([value for _, value in request.parameters]),
        **{pattern: reply for each in denied for pattern, reply in refusal(each).items()},
    }
