"""A field's sources, checked: a list of cells, named sites, or a mask."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError, brief, warn
from gridwave.grid import planes
from gridwave.grid.arrays import as_values, frozen
from gridwave.grid.cells import CellArray, CellsLike, Shape, as_cells, cells_of
from gridwave.grid.data import GridData
from gridwave.grid.sites import Name, SitesLike, as_places, is_sites
from gridwave.runtime.cached import cached_property
from gridwave.runtime.slices import bands


class PackedSources:
    """Sources that came as a mask. There may be millions, so they stay bits until their list is needed."""

    def __init__(self, plane: planes.Plane, shape: Shape) -> None:
        self.plane = plane
        self._shape = shape
        self._count = planes.count(plane)

    def __len__(self) -> int:
        return self._count

    @cached_property
    def cells(self) -> CellArray:
        return frozen(cells_of(planes.unpack(self.plane, self._shape)))


def packed_sources(sources: Any, data: GridData) -> PackedSources | None:
    """None unless they are a mask of open cells. Any others need a closer look."""
    if type(sources) is not np.ndarray or sources.dtype != bool or sources.shape != data.shape:
        return None
    plane = planes.pack(data.shape, sources.__getitem__)
    if any((plane[rows] & ~data.plane[rows]).any() for rows in bands(plane.shape)):
        return None
    return PackedSources(plane, data.shape)


def source_cells(sources: CellArray | PackedSources) -> CellArray:
    return sources.cells if isinstance(sources, PackedSources) else sources


class Sources(NamedTuple):
    cells: CellArray
    labels: NDArray[np.int32] | None
    names: tuple[Name, ...] | None
    used: NDArray[np.intp]  # the indices of the open ones


def as_sources(sources: CellsLike | SitesLike, labels: ArrayLike | None, data: GridData) -> Sources:
    """A site is used if any of its cells is open, since a park may well hold a pond."""
    if not is_sites(sources):
        cells = as_cells(sources, data.shape, "source")
        numbers = None if labels is None else _as_labels(as_values(labels, cells, data.shape, "labels"))
        return Sources(cells, numbers, None, open_sources(cells, data.are_open(cells)))
    if labels is not None:
        raise InputError("labels is for sources with no names. A mapping's are numbered in its own order.")
    cells, owners, total, names = as_places(sources, data.shape, "source")
    is_open = data.are_open(cells)
    if names and len(closed := np.setdiff1d(np.arange(total), owners[is_open])):
        first = brief(names[closed[0]])
        if len(closed) == total:
            raise InputError(f"No site has an open cell; the first is {first}. grid.nearest_open finds one nearby.")
        warn(f"Skipped {len(closed)} of {total} sites, for having no open cell; the first is {first}.")
    return Sources(cells, owners.astype(np.int32), names, is_open.nonzero()[0])


def open_sources(cells: CellArray, is_open: planes.Mask) -> NDArray[np.intp]:
    """The indices of the sources that aren't on walls."""
    used = is_open.nonzero()[0]
    if len(used) < len(cells):
        first = tuple(cells[is_open.argmin()].tolist())
        if not len(used):
            raise InputError(
                f"Every source is on a wall, the first at {first}. grid.nearest_open moves one off. "
                "For each cell's distance to a wall, use distance_field(np.ones_like(mask), ~mask)."
            )
        skipped = f"{len(cells) - len(used)} of {len(cells)} sources"
        warn(f"Skipped {skipped}, for being on a wall; the first is {first}.")
    return used


def _as_labels(labels: NDArray[Any]) -> NDArray[np.int32]:
    is_right = (labels >= 0) & (labels < 2**31) & (labels == np.floor(labels))
    if not is_right.all():
        raise InputError(f"labels must be whole numbers from 0 to 2**31 - 1; got {labels[is_right.argmin()]}.")
    return labels.astype(np.int32)
