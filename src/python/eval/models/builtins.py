"""Built-in functions and descriptors."""

from typing import Any, Callable, Iterable, Iterator

from _evaluator import stands_for


@stands_for("builtins.enumerate")
def enumerate(items: Iterable, start: int = 0) -> Iterator:
    for item in items:
        yield start, item
        start += 1


@stands_for("builtins.zip")
def zip(*sources: Iterable, strict: bool = False) -> Iterator:
    lists = [list(source) for source in sources]
    length = sorted([len(items) for items in lists] or [0])[0]
    yield from [tuple([items[at] for items in lists]) for at in range(length)]


@stands_for("builtins.map")
def map(function: Callable, items: Iterable) -> Iterator:
    return (function(item) for item in items)


@stands_for("builtins.reversed")
def reversed(items: Iterable) -> Iterator:
    yield from list(items)[::-1]


@stands_for("builtins.iter")
def iter(items: Iterable) -> Iterator:
    yield from items


@stands_for("builtins.any")
def any(items: Iterable) -> bool:
    return bool([True for item in items if item])


@stands_for("builtins.all")
def all(items: Iterable) -> bool:
    return not [True for item in items if not item]


@stands_for("builtins.exit", "builtins.quit", "sys.exit")
def exit(status: Any = None) -> None:
    raise SystemExit


@stands_for("builtins.staticmethod")
class staticmethod:
    def __init__(self, function: Callable) -> None:
        self.function = function

    def __get__(self, instance: Any, owner: type) -> Callable:
        return self.function


@stands_for("builtins.classmethod")
class classmethod(staticmethod):
    def __get__(self, instance: Any, owner: type) -> Callable:
        return lambda *args, **kwargs: self.function(owner, *args, **kwargs)


@stands_for("builtins.property")
class property:
    _is_property_ = True

    def __init__(
        self, fget: Any = None, fset: Any = None, fdel: Any = None, doc: Any = None
    ) -> None:
        self.fget, self.fset = fget, fset

    def __get__(self, instance: Any, owner: type) -> Any:
        return self if instance is None else self.fget(instance)

    def __set__(self, instance: Any, value: Any) -> None:
        self.fset(instance, value)

    def setter(self, fset: Callable) -> "property":
        return property(self.fget, fset)
