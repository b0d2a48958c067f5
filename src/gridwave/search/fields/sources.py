"""Sources that came as a mask. There may be millions, so they stay bits until their list is needed."""

from typing import Any

import numpy as np

from gridwave.grid import planes
from gridwave.grid.arrays import frozen
from gridwave.grid.cells import CellArray, Shape, cells_of
from gridwave.grid.data import GridData
from gridwave.runtime.cached import cached_property
from gridwave.runtime.slices import bands


class PackedSources:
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
