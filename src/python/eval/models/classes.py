"""Dataclasses, named tuples and enums. The evaluator iterates over `_items_`."""

from typing import Any, Callable

from _evaluator import stands_for, unknown


def MISSING() -> None:
    """Stands for no value. A function is equal only to itself."""


@stands_for("abc.ABC", "typing.Generic", "typing.Protocol")
class Plain:
    pass


@stands_for("dataclasses.field")
class Field:
    def __init__(
        self,
        *,
        default: Any = MISSING,
        default_factory: Any = None,
        init: bool = True,
        **options: Any,
    ) -> None:
        self.make = default_factory or (lambda: default)
        self.init, self.is_placed = init, init and not options.get("kw_only")


@stands_for("dataclasses.dataclass")
def dataclass(cls: Any = None, **options: Any) -> Any:
    if cls is None:
        return lambda cls: dataclass(cls, **options)
    fields = dict(getattr(cls, "_fields_", {}))
    for name in cls._annotated_:
        default = getattr(cls, name, MISSING)
        is_field = name in vars(cls) and isinstance(default, Field)
        fields[name] = default if is_field else Field(default=default, **options)
    placed = [name for name, field in fields.items() if field.is_placed]

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        given = dict(zip(placed, args), **kwargs)
        for name, field in fields.items():
            object.__setattr__(self, name, given[name] if name in given else field.make())
        if "__post_init__" in [name for base in cls.__mro__ for name in vars(base)]:
            self.__post_init__()

    cls._fields_, cls.__eq__ = fields, unknown()
    if "__init__" not in vars(cls):
        cls.__init__ = __init__
    return cls


@stands_for("typing.NamedTuple")
class NamedTuple(tuple):
    _replace = unknown()

    def __init_subclass__(cls) -> None:
        dataclass(cls)

    def __post_init__(self) -> None:
        self._items_ = tuple(self._asdict().values())

    def _asdict(self) -> dict:
        return {name: getattr(self, name) for name in self._fields_}


@stands_for("collections.namedtuple")
def namedtuple(name: str, names: Any, *, defaults: Any = None) -> type:
    class Made(NamedTuple):
        pass

    Made._annotated_ = names.replace(",", " ").split() if isinstance(names, str) else names
    for name, default in zip(reversed(Made._annotated_), reversed(defaults or ())):
        setattr(Made, name, default)
    del Made.__dict__["__init__"]
    return dataclass(Made)


@stands_for("enum.auto")
def auto() -> Callable:
    return MISSING


@stands_for("enum.Enum")
class Enum:
    name = property(lambda self: self._name_)
    value = property(lambda self: self._value_)

    def __init_subclass__(cls) -> None:
        members, by_value = {}, {}
        for name, value in list(vars(cls).items()):
            if value is MISSING:
                value = unknown()
            if (
                name.startswith("_")
                or callable(value)
                or isinstance(value, (property, staticmethod))
            ):
                continue
            member = object.__new__(cls)
            member._name_, member._value_ = name, value
            member.__init__(*value if isinstance(value, tuple) else [value])
            # A repeated value makes an alias.
            members[name] = by_value.setdefault(
                value if isinstance(value, (str, int)) else member, member
            )
            setattr(cls, name, members[name])
        cls.__members__, cls._items_ = members, tuple(by_value.values())

    def __new__(cls, value: Any) -> "Enum":
        return next(member for member in cls if member._value_ == value)

    def __init__(self, *value: Any) -> None:
        pass

    def __str__(self) -> str:
        # With a mixed-in type, the text in an f-string differs by the version of Python.
        return unknown() if isinstance(self, (str, int)) else f"{type(self).__name__}.{self._name_}"
