"""Iterators, decorators and constants of the standard library."""

from typing import Any, Callable, Iterable, Iterator

from _evaluator import stands_for

stands_for("collections.OrderedDict")(dict)
stands_for("typing.TYPE_CHECKING")(False)


@stands_for("abc.abstractmethod", "enum.unique", "types.MappingProxyType", "typing.final")
def identity(value: Any) -> Any:
    return value


@stands_for("typing.cast")
def cast(kind: Any, value: Any) -> Any:
    return value


@stands_for("itertools.product")
def product(*sources: Iterable, repeat: int = 1) -> Iterator:
    pools, rows = [list(source) for source in sources], [()]
    for pool in [pool for _ in range(repeat) for pool in pools]:
        rows = [(*row, item) for row in rows for item in pool]
    yield from rows


@stands_for("functools.wraps")
def wraps(wrapped: Callable) -> Callable:
    def rename(wrapper: Any) -> Callable:
        wrapper.__name__ = getattr(wrapped, "__name__", wrapper.__name__)
        return wrapper

    return rename


@stands_for("contextlib.contextmanager")
def contextmanager(generator: Callable) -> type:
    class Manager:
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            self.steps = generator(*args, **kwargs)

        def __enter__(self) -> Any:
            return next(self.steps)

        def __exit__(self, *error: Any) -> None:
            list(self.steps)

    return Manager
