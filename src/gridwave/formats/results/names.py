"""The names of routes, as files and pictures give them."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from gridwave.errors import InputError, brief, printable

Name: TypeAlias = str | int | float | None
RouteName: TypeAlias = tuple[Name, ...]  # its own, or those of its two ends


def route_names(keys: Iterable[Any]) -> list[RouteName]:
    """The keys of a mapping of paths."""
    names = [tuple(map(_plain, key if isinstance(key, tuple) else (key,))) for key in keys]
    for name in names:
        if len(name) not in (1, 2) or len(name) != len(names[0]):
            raise InputError(f"Paths must each have one name, or each a pair of names; got {brief(name)}.")
    return names


def _plain(name: Any) -> Name:
    name = name.item() if isinstance(name, np.generic) else name
    is_plain = name is None or isinstance(name, str | int) or (isinstance(name, float) and np.isfinite(name))
    return name if is_plain else str(name)


def caption(name: RouteName) -> str:
    return printable(" to ".join(str(part) for part in name if part is not None))
