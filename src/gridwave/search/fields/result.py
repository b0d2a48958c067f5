"""The result of a search from many sources at once."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.grid import Frame
from gridwave.grid.arrays import TOLERANCE, allocate, as_flag, frozen, shape_text
from gridwave.grid.cells import Cell, CellArray, CellLike, CellsLike, as_cell, as_cells, first_cell
from gridwave.grid.data_arrays import to_data_array
from gridwave.grid.planes import Mask
from gridwave.pickling import Pickled
from gridwave.runtime import memory
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import bands
from gridwave.search.dtypes import reached_in
from gridwave.search.fields.predecessors import Predecessors
from gridwave.search.fields.sources import PackedSources, source_cells
from gridwave.search.paths.result import Path


class Field(Pickled, pickled_as="Field"):
    """Every cell's distance from its nearest source. The other parts are worked out when first asked for.

    All of its arrays are read-only.
    """

    def __init__(
        self,
        distance: NDArray[Any],
        sources: CellArray | PackedSources,
        predecessors: Predecessors,
        frame: Frame | None,
        labels: NDArray[np.int32] | None = None,
    ) -> None:
        self._distance = frozen(distance)
        self._sources = sources if isinstance(sources, PackedSources) else frozen(sources)
        self._predecessors, self._frame = predecessors, frame
        self._labels = labels

    def _parts(self) -> dict[str, Any]:
        parts = {name: getattr(self, f"_{name}") for name in ("distance", "predecessors", "frame", "labels")}
        return parts | {"sources": self.sources}

    @property
    def distance(self) -> NDArray[Any]:
        """Unreached cells hold -1 in an integer field, and inf in a float one."""
        return self._distance

    @property
    def sources(self) -> CellArray:
        """The sources as given, as an array of cells."""
        return source_cells(self._sources)

    @cached_property
    @guarded
    def reached(self) -> Mask:
        reached = allocate(self._distance.shape, bool, "The mask of reached cells")
        for rows in bands(reached.shape):
            reached[rows] = reached_in(self._distance[rows])
        return frozen(reached)

    @cached_property
    @guarded
    def farthest(self) -> tuple[Cell, float] | None:
        """The farthest cell reached, the first in row order, and its distance. None if none is reached."""
        distance = self._distance
        least = -1 if distance.dtype.kind == "i" else -np.inf
        tops = [
            (rows, distance[rows].max(where=reached_in(distance[rows]), initial=least))
            for rows in bands(distance.shape)
        ]
        most = max(top for _, top in tops)
        if most == least:
            return None
        tie = most if distance.dtype.kind == "i" else np.float64(most) - abs(np.float64(most)) * TOLERANCE
        rows = next(rows for rows, top in tops if top >= tie)
        cell = first_cell((distance[rows] >= tie) & (distance[rows] <= most), rows.start)
        return cell, distance.item(cell)

    @cached_property
    @guarded
    def nearest(self) -> NDArray[np.int32]:
        """Each cell's index into `sources`, or that source's label; else -1. Of even steps, the earliest wins a tie."""
        nearest = self._predecessors.nearest(self._distance)
        if self._labels is not None:
            labels = np.append(self._labels, np.int32(-1))
            for rows in bands(nearest.shape):
                nearest[rows] = labels[nearest[rows]]
        return frozen(nearest)

    @cached_property
    @guarded
    def flow(self) -> NDArray[np.int8]:
        """Each cell's next move toward its nearest source, as an offset; zero there and where unreached."""
        return frozen(self._predecessors.flow(self._distance))

    def step(self, cells: CellsLike, *, exclusive: bool = False) -> CellArray:
        """Each cell's next one toward its nearest source, as an array of cells, across links and wrapped edges too.

        A cell where its route ends stays, and so does one that is unreached.

        With `exclusive` the cells are distinct units, which go nearest first, ties as listed. Each takes its next cell
        if that is free, else the free nearer neighbour with the least step cost plus distance, else stays.

        >>> from gridwave import distance_field
        >>> distance_field([[True] * 3], (0, 0)).step([(0, 2), (0, 0)])
        array([[0, 1],
               [0, 0]])
        >>> distance_field([[True] * 4], (0, 0)).step([(0, 3), (0, 1), (0, 0)], exclusive=True).tolist()
        [[0, 2], [0, 1], [0, 0]]
        """
        moved = as_cells(cells, self._distance.shape)
        if as_flag(exclusive, "exclusive"):
            return self._predecessors.step_crowd(self._distance, moved)
        self._predecessors.check_direction("step", outward=False)
        self._predecessors.move_to_parents(self._distance, moved)
        return moved

    @guarded
    def layers(self) -> Iterator[CellArray]:
        """The cells at distance 0, 1, 2 and so on, each as an array in row order."""
        if self._distance.dtype.kind != "i":
            raise InputError("layers() needs whole distances, and this field holds floats. Compare distance instead.")
        return self._layers()

    def _layers(self) -> Iterator[CellArray]:
        from gridwave.search.sorting import stable_order

        memory.require(33 * int(np.count_nonzero(self.reached)), "Sorting this field into layers")
        flat = np.flatnonzero(self.reached)
        distances = self._distance.ravel()[flat]
        order = stable_order(distances)
        flat, distances, start = flat[order], distances[order], 0
        for distance in range(int(distances.max(initial=-1)) + 1):
            end = int(distances.searchsorted(distances.dtype.type(distance), "right"))
            yield np.stack(np.unravel_index(flat[start:end], self._distance.shape), axis=1)
            start = end

    @guarded
    def path_to(self, cell: CellLike) -> Path | None:
        """The path from the nearest source to a cell. None if the cell is unreached."""
        return self._path(cell, outward=True)

    @guarded
    def path_from(self, cell: CellLike) -> Path | None:
        """The path from a cell to its nearest source. None if the cell is unreached."""
        return self._path(cell, outward=False)

    def _path(self, cell: CellLike, outward: bool) -> Path | None:
        end = as_cell(cell, self._distance.shape)
        self._predecessors.check_direction("path_to" if outward else "path_from", outward)
        return self._predecessors.path(self._distance, end, outward) if reached_in(self._distance[end]) else None

    @guarded
    def to_xarray(self) -> Any:
        """The distances as a DataArray, with the map's coordinates and CRS. Its `_FillValue` marks unreached cells."""
        unreached = -1 if self._distance.dtype.kind == "i" else np.inf
        return to_data_array(self._distance, self._frame, "distance", unreached)

    def __repr__(self) -> str:
        return f"<Field {shape_text(self._distance.shape)} of {self._distance.dtype}, sources: {len(self._sources)}>"
