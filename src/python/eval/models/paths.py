"""The parts of `os.path` and `pathlib` that need no disk."""

import pathlib
from typing import Any

from _evaluator import stands_for, unknown

stands_for("os.sep", "os.path.sep")("/")
stands_for("os.pardir", "os.path.pardir")("..")
stands_for("os.fspath")(str)


@stands_for("os.path.split")
def split(path: Any) -> tuple[str, str]:
    head, slash, tail = str(path).rpartition("/")
    return head.rstrip("/") or head + slash, tail


@stands_for("os.path.dirname")
def dirname(path: Any) -> str:
    return split(path)[0]


@stands_for("os.path.basename")
def basename(path: Any) -> str:
    return str(path).rpartition("/")[2]


@stands_for("os.path.splitext")
def splitext(path: Any) -> tuple[str, str]:
    stem, dot, ending = str(path).rpartition(".")
    return (
        (stem, dot + ending) if "/" not in ending and basename(stem).strip(".") else (str(path), "")
    )


@stands_for("os.path.join")
def join(first: Any, *others: Any) -> str:
    path = str(first)
    for part in [str(other) for other in others]:
        if part.startswith("/") or not path:
            path = part
        else:
            path += part if path.endswith("/") else "/" + part
    return path


@stands_for("os.path.abspath", "os.path.realpath", "os.path.normpath")
def abspath(path: Any) -> str:
    text = str(path)
    if not text.startswith("/"):
        return unknown()
    if "/." not in text and "//" not in text and not text.endswith("/"):
        return text
    kept = []
    for part in text.split("/"):
        if part == "..":
            kept = kept[:-1]
        elif part not in ("", "."):
            kept.append(part)
    return "/" + "/".join(kept)


@stands_for("pathlib.Path", "pathlib.PurePath", "pathlib.PosixPath", "pathlib.PurePosixPath")
class Path(pathlib.OnDisk):
    name = property(lambda self: basename(self._path_) if self._path_ != "." else "")
    stem = property(lambda self: splitext(self.name)[0])
    suffix = property(lambda self: splitext(self.name)[1])
    parent = property(lambda self: Path(dirname(self._path_)))

    def __init__(self, *parts: Any) -> None:
        text = join("", *parts)
        if "/." in text or "//" in text or text.startswith(".") or text.endswith("/"):
            kept = "/".join([part for part in text.split("/") if part not in ("", ".")])
            text = "/" + kept if text.startswith("/") else kept
        self._path_ = text or "."

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(
            [part or "/" for part in self._path_.removesuffix("/").split("/") if part != "."]
        )

    @property
    def parents(self) -> list["Path"]:
        parts = self.parts
        shortest = 1 if self._path_.startswith("/") else 0
        return [Path(*parts[:length]) for length in range(len(parts) - 1, shortest - 1, -1)]

    def as_posix(self) -> str:
        return self._path_

    def joinpath(self, *parts: Any) -> "Path":
        return Path(self._path_, *parts)

    def resolve(self, strict: bool = False) -> "Path":
        return Path(abspath(self._path_))

    def absolute(self) -> "Path":
        return self if self._path_.startswith("/") else unknown()

    def with_suffix(self, suffix: str) -> "Path":
        return self.parent / (self.stem + suffix)

    __str__, __truediv__ = as_posix, joinpath
