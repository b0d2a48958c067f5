"""Every grid and result is pickled as a call to `restore`, so that no pickle names a private module.

A pickle holds the format's version, a lasting name for its class, and a dictionary of parts. A part may be added
if it has a default. Any other change needs a new version, and a step in `restore` from the one before.
"""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar, Self

from gridwave.errors import InputError

VERSION = 2  # version 1 is read by old_pickles.py

_CLASSES: dict[str, type["Pickled"]] = {}
# Between them, these import every class that is pickled.
_MODULES = ("grid", "old_pickles", "regions.islands", "search.estimates", "render.picture", "agents.plan")
# The modules that version 1 names and which are gone, and for each name there, its stand-in in old_pickles.py
_OLD_MODULES = {
    "search.path": {"Path": "OldPath"},
    "search.field": {"Field": "Field"},
    "search.routes": {"PlainRoutes": "plain_routes"},
    "search.stateful": {"RuleRoutes": "RuleRoutes", "_Explored": "Explored"},
}


class Pickled:
    __slots__ = ()
    _pickled_as: ClassVar[str]

    def __init_subclass__(cls, pickled_as: str | None = None) -> None:
        if pickled_as:
            cls._pickled_as = pickled_as
            _CLASSES[pickled_as] = cls

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (VERSION, self._pickled_as, self._parts())

    def _parts(self) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def _from_parts(cls, parts: dict[str, Any]) -> Self:
        return cls(**parts)


def restore(version: int, name: str, parts: dict[str, Any]) -> Pickled:
    for module in _MODULES:
        if name not in _CLASSES:
            import_module(f"gridwave.{module}")
    if version > VERSION or name not in _CLASSES:
        raise InputError(f"This pickle of a {name} was written by a newer gridwave. Upgrade to open it.")
    return _CLASSES[name]._from_parts(parts)


def stand_in_for_old_modules() -> None:
    """Pickle looks in `sys.modules` once it has imported gridwave, so a module that is gone needs no file."""
    for name, stand_ins in _OLD_MODULES.items():
        module = sys.modules[f"gridwave.{name}"] = ModuleType(f"gridwave.{name}")
        vars(module)["__getattr__"] = partial(_stand_in, stand_ins)


def _stand_in(stand_ins: dict[str, str], name: str) -> object:
    if name not in stand_ins:
        raise AttributeError(name)
    return getattr(import_module("gridwave.old_pickles"), stand_ins[name])
