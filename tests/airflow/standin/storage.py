"""The Cloud Storage API for one bucket, whose top folders are those of Airflow's home."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path

from standin.api import Json, Reply, Request, Routes, error
from standin.composer import BUCKET

_OBJECTS = f"/storage/v1/b/{BUCKET}/o"
_FOLDERS = ("dags", "data", "plugins")


class Storage:
    def __init__(self, root: Path, url: str) -> None:
        self._root = root
        self._url = url
        self._uploads: list[tuple[str, bytearray]] = []

    @property
    def routes(self) -> Routes:
        return {
            f"GET /storage/v1/b/{BUCKET}(?:/storageLayout)?": lambda _: Reply({"name": BUCKET}),
            f"GET {_OBJECTS}": self._list,
            f"GET (?:/download)?{_OBJECTS}/([^/]+)": self._get,
            f"DELETE {_OBJECTS}/([^/]+)": self._delete,
            f"POST {_OBJECTS}/([^/]+)/rewriteTo/b/{BUCKET}/o/([^/]+)": self._rewrite,
            f"POST {_OBJECTS}/([^/]+)/moveTo/o/([^/]+)": self._move,
            f"POST (?:/resumable)?/upload{_OBJECTS}": self._start_upload,
            r"PUT /uploads/(\d+)": self._upload,
        }

    def names(self) -> list[str]:
        files = [file for top in _FOLDERS for file in (self._root / top).rglob("*")]
        return sorted(file.relative_to(self._root).as_posix() for file in files if file.is_file())

    def read(self, name: str) -> bytes:
        return (self._root / name).read_bytes()

    def write(self, name: str, content: bytes | None) -> None:
        """No content deletes the object."""
        path = self._root / name
        if content is None:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def _resource(self, name: str) -> Json:
        content = self.read(name)
        return {
            "bucket": BUCKET,
            "name": name,
            "size": str(len(content)),
            "generation": "1",
            "metageneration": "1",
            "timeCreated": "2026-01-01T00:00:00Z",
            # As an upload from a reproducible build leaves it. A download restores it.
            "metadata": {"goog-reserved-file-mtime": "1"},
            "md5Hash": base64.b64encode(hashlib.md5(content).digest()).decode(),
        }

    def _list(self, request: Request) -> Reply:
        prefix, delimiter = request.query.get("prefix", ""), request.query.get("delimiter")
        items, folders = [], set()
        for name in (name for name in self.names() if name.startswith(prefix)):
            end = name.find(delimiter, len(prefix)) if delimiter else -1
            if end < 0:
                items.append(self._resource(name))
            else:
                folders.add(name[: end + 1])
        return Reply({"items": items, "prefixes": sorted(folders)})

    def _get(self, request: Request) -> Reply:
        [name] = request.parts
        if name not in self.names():
            return error(404, f"No such object: {BUCKET}/{name}")
        return Reply(
            self.read(name) if request.query.get("alt") == "media" else self._resource(name)
        )

    def _delete(self, request: Request) -> Reply:
        self.write(request.parts[0], None)
        return Reply(status=204)

    def _rewrite(self, request: Request) -> Reply:
        source, target = request.parts
        if request.query.get("ifGenerationMatch") == "0" and target in self.names():
            return error(412, "At least one of the pre-conditions you specified did not hold.")
        self.write(target, self.read(source))
        resource = self._resource(target)
        sizes = dict.fromkeys(["totalBytesRewritten", "objectSize"], resource["size"])
        return Reply({"done": True, "resource": resource, **sizes})

    def _move(self, request: Request) -> Reply:
        source, target = request.parts
        copied = self._rewrite(request)
        if copied.status != 200:
            return copied
        self.write(source, None)
        return Reply(self._resource(target))

    def _start_upload(self, request: Request) -> Reply:
        self._uploads.append((request.query.get("name") or request.json["name"], bytearray()))
        return Reply(headers={"Location": f"{self._url}/uploads/{len(self._uploads) - 1}"})

    def _upload(self, request: Request) -> Reply:
        name, content = self._uploads[int(request.parts[0])]
        content += request.body
        if request.headers.get("Content-Range", "").endswith("/*"):
            return Reply(status=308, headers={"Range": f"bytes=0-{len(content) - 1}"})
        self.write(name, bytes(content))
        return Reply(self._resource(name))
