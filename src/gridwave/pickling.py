"""Every grid and result is pickled as a call to `restore`, so that no pickle names a private module.

A pickle holds the format's version, a lasting name for its class, and a dictionary of parts. A part may be added
if it has a default. Any other change needs a new version, and a step in `restore` from the one before.
"""

from importlib import import_module
from typing import Any, ClassVar, Self

from gridwave.errors import InputError

VERSION = 2  # version 1 is read by old_pickles.py

_CLASSES: dict[str, type["Pickled"]] = {}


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
    if name == "Plan":  # whose module is imported only when it is needed
        import_module("gridwave.agents.plan")
    if version > VERSION or name not in _CLASSES:
        raise InputError(f"This pickle of a {name} was written by a newer gridwave. Upgrade to open it.")
    return _CLASSES[name]._from_parts(parts)
