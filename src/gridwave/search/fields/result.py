"""The result of a search from many sources at once."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError
from gridwave.grid.arrays import TOLERANCE, allocate, as_flag, frozen, shape_text
from gridwave.grid.cells import Cell, CellArray, CellsLike, as_cells, first_cell
from gridwave.grid.geo.data_arrays import to_data_array
from gridwave.grid.planes import Mask
from gridwave.grid.sites import Name
from gridwave.grid.space import Space
from gridwave.pickling import Pickled
from gridwave.runtime import memory
from gridwave.runtime.cached import cached_property
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import bands
from gridwave.runtime.threads import stable_order
from gridwave.search.fields.cell_predecessors import CellPredecessors
from gridwave.search.fields.dtypes import reached_in
from gridwave.search.fields.predecessors import Predecessors
from gridwave.search.fields.query import FieldQuery
from gridwave.search.fields.sources import PackedSources, source_cells
from gridwave.search.paths.result import Path


@dataclass(frozen=True, eq=False, repr=False)
class Field(Pickled, pickled_as="Field"):
    """Every cell's distance from its nearest source. The other parts are worked out when first asked for.

    In `distance`, unreached cells hold -1 in an integer field, and inf in a float one. All the arrays are read-only.
    Where `measure` is "bottleneck" or "widest", `distance` holds scores, and under "widest" unreached is -inf.
    If the sources were a mapping, `names` has its keys, and `nearest` indexes them.
    """

    space: Space
    distance: NDArray[Any]
    given_sources: CellArray | PackedSources
    predecessors: Predecessors
    source_labels: NDArray[np.int32] | None = None
    measure: Literal["distance", "bottleneck", "widest", "excess"] = "distance"
    names: tuple[Name, ...] | None = None

    def __post_init__(self) -> None:
        vars(self).update({name: frozen(part) for name, part in vars(self).items() if isinstance(part, np.ndarray)})

    def _parts(self) -> dict[str, Any]:
        return super()._parts() | {"given_sources": self.sources}

    @property
    def sources(self) -> CellArray:
        """The sources as given, as an array of cells."""
        return source_cells(self.given_sources)

    @property
    def noun(self) -> str:
        """What pictures and files call the numbers in `distance`."""
        return self.measure if self.measure in ("distance", "excess") else "score"

    def _ranks(self, where: slice | tuple[Any, ...]) -> Any:
        """Some of `distance`, negated in a "widest" field so that less is always better."""
        return -self.distance[where] if self.measure == "widest" else self.distance[where]

    @cached_property
    @guarded
    def reached(self) -> Mask:
        reached = allocate(self.distance.shape, bool, "The mask of reached cells")
        for rows in bands(reached.shape):
            reached[rows] = reached_in(self._ranks(rows))
        return frozen(reached)

    @cached_property
    @guarded
    def farthest(self) -> tuple[Cell, float] | None:
        """The farthest cell reached, the first in row order, and its distance. None if none is reached.

        In a bottleneck field, it is the cell with the worst score.
        """
        distance = self.distance
        least = -1 if distance.dtype.kind == "i" else -np.inf
        ranked = ((rows, self._ranks(rows)) for rows in bands(distance.shape))
        tops = [(rows, ranks.max(where=reached_in(ranks), initial=least)) for rows, ranks in ranked]
        most = max(top for _, top in tops)
        if most == least:
            if self.measure == "distance" or not self.reached.any():
                return None
            cell = first_cell(self.reached, 0)  # every score is infinitely good
            return cell, distance.item(cell)
        is_exact = distance.dtype.kind == "i" or self.measure != "distance"
        tie = most if is_exact else np.float64(most) - abs(np.float64(most)) * TOLERANCE
        rows = next(rows for rows, top in tops if top >= tie)
        cell = first_cell((self._ranks(rows) >= tie) & (self._ranks(rows) <= most), rows.start)
        return cell, distance.item(cell)

    @cached_property
    @guarded
    def nearest(self) -> NDArray[np.int32]:
        """Each cell's index into `sources` or `names`, or its source's label. It is -1 where unreached.

        Where every step costs the same and two sources are equally near, the one listed first wins.
        """
        nearest = self.predecessors.nearest(self.distance)
        if self.source_labels is not None:
            labels = np.append(self.source_labels, np.int32(-1))
            for rows in bands(nearest.shape):
                nearest[rows] = labels[nearest[rows]]
        return frozen(nearest)

    @cached_property
    @guarded
    def flow(self) -> NDArray[np.int8]:
        """Each cell's next move toward its nearest source, as an offset; zero there and where unreached."""
        self.predecessors.check_direction("flow", outward=False)
        offsets = self.predecessors.parent_offsets(self.distance)
        if offsets is None:
            raise InputError("flow holds offsets, and this grid has links, which have none. Use field.step(cells).")
        return frozen(offsets)

    def step(self, cells: CellsLike, *, exclusive: bool = False) -> CellArray:
        """Each cell's next one toward its nearest source, as an array of cells, across links and wrapped edges too.

        A cell where its route ends stays, and so does one that is unreached.

        With `exclusive`, each cell holds a unit, and no two units may share a cell. The unit nearest a source moves
        first, and of equally near ones, the first listed. If its next cell is taken, it goes to the free neighbour
        that is nearer the source and has the least step cost plus distance. If there is none, it stays.

        >>> from gridwave import distance_field
        >>> distance_field([[True] * 3], (0, 0)).step([(0, 2), (0, 0)])
        array([[0, 1],
               [0, 0]])
        >>> distance_field([[True] * 4], (0, 0)).step([(0, 3), (0, 1), (0, 0)], exclusive=True).tolist()
        [[0, 2], [0, 1], [0, 0]]
        """
        moved = as_cells(cells, self.distance.shape)
        if as_flag(exclusive, "exclusive"):
            return self.predecessors.step_crowd(self.distance, moved)
        self.predecessors.check_direction("step", outward=False)
        self.predecessors.move_to_parents(self.distance, moved)
        return moved

    @guarded
    def accumulate(self, weights: ArrayLike = 1) -> NDArray[Any]:
        """Each cell's sum of `weights` over the cells whose routes pass through it, its own included; 0 if unreached.

        That is the traffic on the way, and at a source, its catchment's total. The routes are those of `step`.
        `weights` is one number, or an array of the grid's shape. Whole numbers give int32, or int64 if a sum could
        pass that, and others float64.

        >>> from gridwave import distance_field
        >>> distance_field([[True] * 4], (0, 1)).accumulate()
        array([[1, 4, 2, 1]], dtype=int32)
        """
        return self.predecessors.accumulate(self.distance, weights)

    @guarded
    def layers(self) -> Iterator[CellArray]:
        """The cells at distance 0, 1, 2 and so on, each as an array in row order."""
        if self.distance.dtype.kind != "i":
            raise InputError("layers() needs whole distances, and this field holds floats. Compare distance instead.")
        return self._layers()

    def _layers(self) -> Iterator[CellArray]:
        memory.require(33 * int(np.count_nonzero(self.reached)), "Sorting this field into layers")
        flat = np.flatnonzero(self.reached)
        distances = self.distance.ravel()[flat]
        order = stable_order(distances)
        flat, distances, start = flat[order], distances[order], 0
        for distance in range(int(distances.max(initial=-1)) + 1):
            end = int(distances.searchsorted(distances.dtype.type(distance), "right"))
            yield np.stack(np.unravel_index(flat[start:end], self.distance.shape), axis=1)
            start = end

    @guarded
    def path_to(self, cell: CellsLike) -> Path | None:
        """The path from the nearest source to a cell, or to the cheapest of several. None if none is reached."""
        return self._path(cell, outward=True)

    @guarded
    def path_from(self, cell: CellsLike) -> Path | None:
        """The path from a cell, or the cheapest of several, to its nearest source. None if none is reached."""
        return self._path(cell, outward=False)

    def _path(self, cell: CellsLike, outward: bool) -> Path | None:
        ends = as_cells(cell, self.distance.shape, "cell")
        self.predecessors.check_direction("path_to" if outward else "path_from", outward)
        ranks = self._ranks(tuple(ends.T))
        if not len(reached := np.flatnonzero(reached_in(ranks))):
            return None
        return self.predecessors.path(self.distance, tuple(ends[reached[ranks[reached].argmin()]].tolist()), outward)

    @guarded
    def to_xarray(self) -> Any:
        """The distances as a DataArray, with the map's coordinates and CRS. Its `_FillValue` marks unreached cells."""
        unreached = -1 if self.distance.dtype.kind == "i" else -np.inf if self.measure == "widest" else np.inf
        return to_data_array(self.distance, self.space.frame, self.noun, unreached)

    def __repr__(self) -> str:
        return f"<Field {shape_text(self.distance.shape)} of {self.distance.dtype}, sources: {len(self.given_sources)}>"


def query_of(field: Field) -> FieldQuery | None:
    """What a field was asked for, unless it is under rules."""
    return field.predecessors.query if isinstance(field.predecessors, CellPredecessors) else None
