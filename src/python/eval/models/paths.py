"""Paths, files, and the formats that they are read in."""

import pathlib
from typing import Any

from _evaluator import is_function, kind_of, list_files, parse, read_file, stands_for, unknown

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


@stands_for("builtins.open", "io.open")
class File:
    _only_enters_ = True

    def __init__(self, file: Any, mode: str = "r", encoding: Any = None, **options: Any) -> None:
        text = read_file(str(file))
        is_plain = mode in ("r", "rt", "rb") and encoding in (None, "utf-8", "utf8", "UTF-8")
        self._text_ = text if is_plain else unknown()

    def __enter__(self) -> "File":
        return self

    def read(self) -> str:
        text, self._text_ = self._text_, ""
        return text

    def __getattr__(self, name: str) -> Any:
        self._text_ = unknown()
        return self._text_


def loader(format: str) -> Any:
    def load(stream: Any, Loader: Any = None) -> Any:
        text = stream.read() if isinstance(stream, File) else stream
        return unknown() if is_function(Loader) else parse(text, format)

    return load


def is_a(*kinds: str) -> Any:
    """The disk may hold files that were not given."""
    return lambda path: kind_of(str(path)) in kinds if kind_of(str(path)) else unknown()


stands_for("json.load", "json.loads")(loader("json"))
stands_for("yaml.load", "yaml.full_load", "yaml.safe_load", "yaml.BaseLoader")(loader("yaml"))
exists = stands_for("os.path.exists")(is_a("file", "directory"))
isfile = stands_for("os.path.isfile")(is_a("file"))
isdir = stands_for("os.path.isdir")(is_a("directory"))
stands_for("os.listdir")(lambda path: list_files(str(path), "*"))


@stands_for("glob.glob", "glob.iglob")
def glob(pattern: str, recursive: bool = False) -> list[str]:
    fixed = dirname(pattern.split("*")[0].split("?")[0].split("[")[0])
    rest = pattern[len(fixed) + 1 :]
    found = list_files(fixed, rest if recursive else rest.replace("**", "*"))
    return [f"{fixed}/{path}" for path in found if "/." not in f"/{path}" or "/." in f"/{rest}"]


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

    def with_name(self, name: str) -> "Path":
        return self.parent / name

    def read_text(self, encoding: Any = None) -> str:
        return File(self, encoding=encoding).read()

    def glob(self, pattern: str) -> list["Path"]:
        return [Path(f"{self._path_}/{path}") for path in list_files(self._path_, pattern)]

    def rglob(self, pattern: str) -> list["Path"]:
        return self.glob("**/" + pattern)

    def iterdir(self) -> list["Path"]:
        return self.glob("*")

    def open(self, *args: Any, **kwargs: Any) -> File:
        return File(self, *args, **kwargs)

    __str__, __truediv__, exists, is_file, is_dir = as_posix, joinpath, exists, isfile, isdir
