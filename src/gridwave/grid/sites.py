"""Places of several cells each, and the mappings of names to cells that users give them as."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.grid.cells import CellArray, CellsLike, Shape, as_cells, is_integer, no_cells

Name: TypeAlias = str | int
SitesLike: TypeAlias = Mapping[Any, CellsLike]


class Places(NamedTuple):
    """Each cell has the label of its place, from 0 to `total` - 1, in rising order. A place may have no cell."""

    cells: CellArray
    labels: NDArray[np.int64]
    total: int
    names: tuple[Name, ...] | None = None  # by label, and all different

    def split(self) -> list[CellArray]:
        """Each place's cells."""
        return np.split(self.cells, self.labels.searchsorted(np.arange(self.total)))[1:]

    def cells_of(self, label: int) -> CellArray:
        return self.cells[self.labels.searchsorted(label) : self.labels.searchsorted(label, "right")]

    def only(self, kept: NDArray[np.bool_]) -> "Places":
        """The same places, with just some of their cells."""
        return self._replace(cells=self.cells[kept], labels=self.labels[kept])

    def by_name(self) -> dict[Name, CellArray]:
        """Places with no names go by their labels."""
        return dict(zip(self.names or range(self.total), self.split(), strict=True))


def each_its_own(cells: CellArray) -> Places:
    return Places(cells, np.arange(len(cells)), len(cells))


def is_sites(given: object) -> bool:
    """A mapping whose keys are cells is those cells, as any other iterable is."""
    return isinstance(given, Mapping) and not isinstance(next(iter(given), None), tuple)


def as_places(given: Any, shape: Shape, noun: str) -> Places:
    """A mapping of names to cells, or else cells, each of which is a place with no name."""
    if not is_sites(given):
        return each_its_own(as_cells(given, shape, noun))
    names = tuple(map(as_name, given))
    groups = [
        as_cells(cells, shape, f"{noun} {brief(name)}") for name, cells in zip(names, given.values(), strict=True)
    ]
    labels = np.repeat(np.arange(len(groups)), np.array([len(group) for group in groups], np.int64))
    return Places(np.concatenate([no_cells(shape), *groups]), labels, len(groups), names)


def as_name(name: Any) -> Name:
    if not isinstance(name, str) and not is_integer(name):
        raise InputError(f"A site's name must be text or a whole number; got {brief(name)}.")
    return str(name) if isinstance(name, str) else int(name)
