"""Every grid, rule and result is pickled as a call to `restore`, so that no pickle names a private module.

A pickle holds the format's version, a lasting name for its class, and a dictionary of parts. A part may be added
if it has a default. Any other change needs a new version, and a step in old_pickles.py, which alone knows the past.
"""

import copyreg
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar, Self, TypeVar

from gridwave.errors import InputError

VERSION = 3

Parts = dict[str, Any]
_Class = TypeVar("_Class", bound=type[Any])

_BUILDERS: dict[str, Callable[[Parts], Any]] = {}
# Between them, these import every class that is pickled. The last needs Dask.
_MODULES = (
    "grid",
    "grid.bodies",
    "rules",
    "regions.islands",
    "search.choosing.estimates",
    "search.bottlenecks.predecessors",
    "render.picture",
    "agents.result",
    "old_pickles",
    "distributed",
)
# The modules that old pickles name, and that have moved.
GONE = [f"gridwave.search.{name}" for name in ("estimates", "field", "path", "routes", "stateful")]
GONE += ["gridwave.grid.frame", "gridwave.regions.regions"]


class Pickled:
    __slots__ = ()
    _pickled_as: ClassVar[str]
    __match_args__: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls, pickled_as: str | None = None) -> None:
        if pickled_as:
            cls._pickled_as = pickled_as
            _BUILDERS[pickled_as] = cls._from_parts

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (VERSION, self._pickled_as, self._parts())

    def __setstate__(self, state: Any) -> None:
        _old_pickles().set_attributes(self, state)

    def _parts(self) -> Parts:
        """By default, a dataclass's fields."""
        return {name: getattr(self, name) for name in self.__match_args__}

    @classmethod
    def _from_parts(cls, parts: Parts) -> Self:
        return cls(**parts)


def pickled_as(name: str) -> Callable[[_Class], _Class]:
    """For a dataclass or a named tuple, whose fields are its parts. A user's subclass is left to Python."""

    def reduced(thing: Any) -> tuple[Any, ...]:
        return restore, (VERSION, name, {field: getattr(thing, field) for field in thing.__match_args__})

    def register(cls: _Class) -> _Class:
        _BUILDERS[name] = lambda parts: cls(**parts)
        copyreg.pickle(cls, reduced)
        return cls

    return register


def restore(version: int, name: str, parts: Parts) -> Any:
    for module in _MODULES:
        if name not in _BUILDERS and version <= VERSION:
            import_module(f"gridwave.{module}")
    if version > VERSION or name not in _BUILDERS:
        raise InputError(f"This pickle of a {name} was written by a newer gridwave. Upgrade to open it.")
    return _BUILDERS[name](parts if version == VERSION else _old_pickles().upgraded(version, name, parts))


def stand_in(*modules: str) -> None:
    """Let old pickles find what they name in these modules. One that is gone needs no file."""
    for name in modules:
        vars(sys.modules.setdefault(name, ModuleType(name)))["__getattr__"] = _old_name


def _old_name(name: str) -> object:
    if name.startswith("__"):  # tools ask every module for these
        raise AttributeError(name)
    return _old_pickles().named(name)


def _old_pickles() -> ModuleType:
    return import_module("gridwave.old_pickles")
