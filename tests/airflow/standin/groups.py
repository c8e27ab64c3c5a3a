"""The Cloud Identity API: groups, and their direct members."""

from __future__ import annotations

from standin.api import Json, Reply, Request, Routes, error

_API = "/cloudidentity/v1"
_KINDS = {"user": "USER", "group": "GROUP", "serviceAccount": "SERVICE_ACCOUNT"}


class Groups:
    def __init__(self, members: dict[str, list[str]]) -> None:
        """Each member is written as in a policy: `user:ana@example.com`."""
        self.members = members

    @property
    def routes(self) -> Routes:
        memberships = f"{_API}/groups/([^/]+)/memberships"
        return {
            f"GET {_API}/groups:lookup": self._find_group,
            f"GET {memberships}": lambda it: Reply({"memberships": self.listed(it.parts[0])}),
            f"GET {memberships}:lookup": self._find_member,
            f"POST {memberships}": self._add,
            f"DELETE {memberships}/([^/]+)": self._delete,
        }

    def listed(self, group: str) -> list[Json]:
        return [
            {
                "name": f"groups/{group}/memberships/{address}",
                "preferredMemberKey": {"id": address},
                "type": _KINDS[kind],
            }
            for kind, address in (member.split(":") for member in self.members[group])
        ]

    def _find_group(self, request: Request) -> Reply:
        group = request.query["groupKey.id"]
        if group not in self.members:
            return error(403, "Permission denied for resource, or it may not exist.")
        return Reply({"name": f"groups/{group}"})

    def _find_member(self, request: Request) -> Reply:
        for membership in self.listed(request.parts[0]):
            if membership["preferredMemberKey"]["id"] == request.query["memberKey.id"]:
                return Reply({"name": membership["name"]})
        return error(404, "Membership does not exist.")

    def _add(self, request: Request) -> Reply:
        members = self.members[request.parts[0]]
        member = f"user:{request.json['preferredMemberKey']['id']}"
        if member in members:
            return error(409, "Membership already exists.")
        members.append(member)
        return Reply({"done": True})

    def _delete(self, request: Request) -> Reply:
        group, address = request.parts
        self.members[group] = [it for it in self.members[group] if it.split(":")[1] != address]
        return Reply({"done": True})
