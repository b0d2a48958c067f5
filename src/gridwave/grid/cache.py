"""What has been worked out about a grid. It speeds searches up, and never changes a result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from gridwave.grid.cells import CellArray

_Value = TypeVar("_Value")


@dataclass(slots=True, eq=False, repr=False)
class Edit:
    """What an edit did to the ways across a map."""

    opens: bool  # it only added ways; else it only took them away
    cells: CellArray | None  # those that it opened or closed, or None if they aren't listed
    is_temporary: bool = False  # it lasts for one search


@dataclass(frozen=True, eq=False, repr=False)
class Cached(Generic[_Value]):
    """A key to the cache. `after_edit` gives the value for an edited grid, or None if it must be worked out anew."""

    after_edit: Callable[[_Value, Edit], _Value | None]


def kept(value: _Value, edit: Edit) -> _Value:
    return value


def dropped(value: object, edit: Edit) -> None:
    return None


class Cache(dict[Cached[Any], Any]):
    def value(self, key: Cached[_Value], work_out: Callable[[], _Value]) -> _Value:
        found: _Value | None = self.get(key)
        return self.setdefault(key, work_out()) if found is None else found

    def after(self, edit: Edit) -> "Cache":
        edited = Cache()
        for key, value in list(self.items()):  # a list, since another thread may be adding one
            if (value := key.after_edit(value, edit)) is not None:
                edited[key] = value
        return edited
