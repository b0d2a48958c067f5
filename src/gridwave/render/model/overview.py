"""A scene's values, cell by cell, at a size that a picture can hold."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import planes
from gridwave.grid.cells import CellArray, cells_of
from gridwave.grid.conventions import UNKNOWN
from gridwave.grid.grid import data_of
from gridwave.render.model.blocks import Blocks
from gridwave.render.model.keys_and_walls import LockTile, broken_walls, lock_tiles
from gridwave.render.model.lines import Line, lone_line
from gridwave.render.model.marks import Mark, marks_of
from gridwave.render.model.relief import hillshade
from gridwave.render.scene import Scene
from gridwave.runtime.cached import cached_property
from gridwave.runtime.slices import bands
from gridwave.search.fields.dtypes import reached_in

_MOST_POINTS = 3000
_BAND = 1 << 19  # cells of a trace


class Overview:
    """A scene's values, block by block.

    A block shows the share of its cells that are open, and the greatest of their other values. In a projection
    it shows the mean cost, and the least distance, which is when the wave first comes into view.
    """

    def __init__(self, scene: Scene, blocks: Blocks) -> None:
        self.scene, self.blocks, self._data = scene, blocks, data_of(scene.grid)
        self.factor, self.shape = blocks.factor, blocks.shape
        self.is_projection = blocks.through is not None
        self._reduce = blocks.reduce

    @cached_property
    def open(self) -> NDArray[np.float64]:
        counts = self._reduce(lambda rows: self._data.open_band(rows).astype(np.uint32), np.add)
        return np.asarray(counts / self.blocks.sizes, np.float64)

    @cached_property
    def distance(self) -> NDArray[Any] | None:
        """Unreached is less than any distance: -1 among integers, and -inf among floats, which may be negative."""
        if self.scene.field is None:
            return None
        if self.is_projection:
            return self.least_distance
        values = self.scene.field.distance
        return self._reduce(lambda rows: self._distances_in(rows, _unreached(values)))

    @cached_property
    def least_distance(self) -> NDArray[Any]:
        """The least distance in each block, which is when the wave first enters it."""
        assert self.scene.field is not None
        values = self.scene.field.distance
        never = np.iinfo(values.dtype).max if values.dtype.kind == "i" else math.inf
        least = self._reduce(lambda rows: self._distances_in(rows, never), np.minimum)
        return np.where(least == never, _unreached(values), least)

    def _distances_in(self, rows: slice, unreached: float) -> NDArray[Any]:
        field = self.scene.field
        assert field is not None
        values = field.distance[rows]
        if field.measure == "distance":
            return np.where(reached_in(values), values, unreached)
        return np.where(field.reached[rows], values.clip(*self._finite_scores), unreached)

    @cached_property
    def _finite_scores(self) -> tuple[float, float]:
        """The least and the greatest. An infinite score is coloured as the nearer of them."""
        assert self.scene.field is not None
        scores = self.scene.field.distance
        parts = (scores[rows][np.isfinite(scores[rows])] for rows in bands(scores.shape))
        ends = [end for part in parts if part.size for end in (part.min(), part.max())]
        return min(ends, default=0), max(ends, default=0)

    @cached_property
    def turns(self) -> NDArray[np.int32] | None:
        """Each block's first place in the trace, counted from 1. It is -1 if the search never came there."""
        trace = self.scene.trace
        if trace is None:
            return None
        never = np.iinfo(np.int32).max
        turns = np.full(math.prod(self.shape), never, np.int32)
        for first in range(0, len(trace), _BAND):
            blocks = self.blocks.of(trace[first : first + _BAND]) @ (self.shape[1], 1)
            np.minimum.at(turns, blocks, np.arange(len(blocks), dtype=np.int32) + (first + 1))
        turns[turns == never] = -1
        return turns.reshape(self.shape)

    @cached_property
    def reached(self) -> NDArray[np.bool_]:
        assert self.distance is not None
        return self.distance >= 0 if self.distance.dtype.kind == "i" else self.distance > -math.inf

    @cached_property
    def span(self) -> tuple[float, float]:
        """The distances at the two ends of the ramp. It starts at 0 unless some are negative, or they are scores."""
        assert self.distance is not None
        values, field = self.distance[self.reached], self.scene.field
        if field and field.measure != "distance":
            return self._finite_scores
        if self.is_projection and field and field.farthest:  # so that all three have one scale
            values = np.append(values, field.farthest[1])
        return (min(0, values.min().item()), values.max().item()) if values.size else (0, 0)

    @cached_property
    def traffic(self) -> NDArray[Any] | None:
        traffic, field = self.scene.traffic, self.scene.field
        if traffic is None or field is None:
            return None
        return self._reduce(lambda rows: np.where(field.reached[rows], traffic[rows], self.traffic_span[0]))

    @cached_property
    def traffic_span(self) -> tuple[float, float]:
        traffic, field = self.scene.traffic, self.scene.field
        assert traffic is not None
        assert field is not None
        values = traffic[field.reached]
        return (values.min().item(), values.max().item()) if values.size else (0, 0)

    @cached_property
    def nearest(self) -> NDArray[Any] | None:
        """Each cell's source, or its label's place in `source_labels`, so that labels take the colours in turn."""
        field, labels = self.scene.field, self.source_labels
        if field is None or (len(field.sources) < 2 and labels is None):
            return None
        nearest = self._reduce(field.nearest.__getitem__)
        return nearest if labels is None else np.where(nearest < 0, -1, labels.searchsorted(nearest))

    @cached_property
    def source_labels(self) -> NDArray[np.int32] | None:
        field = self.scene.field
        return None if field is None or field.source_labels is None else np.unique(field.source_labels)

    @cached_property
    def heights(self) -> NDArray[Any] | None:
        heights = self._data.heights
        return None if heights is None else self._reduce(heights.values.__getitem__, np.fmax)

    @cached_property
    def height_span(self) -> tuple[float, float]:
        assert self.heights is not None
        known = self.heights[~np.isnan(self.heights)]
        return (float(known.min()), float(known.max())) if known.size else (0.0, 0.0)

    @cached_property
    def altitude(self) -> NDArray[Any]:
        """Heights from 0 to 1."""
        assert self.heights is not None
        lowest, highest = self.height_span
        return np.asarray(np.nan_to_num((self.heights - np.float64(lowest)) / (highest - lowest or 1)))

    @cached_property
    def light(self) -> NDArray[np.float32] | None:
        return None if self.heights is None else hillshade(self.heights)

    @cached_property
    def fenced(self) -> NDArray[np.float64] | None:
        """About the share of sides that have a fence, for where cells are too small to show each."""
        fences, shape = self._data.fences, self.scene.grid.shape
        if fences is None:
            return None

        def count(rows: slice) -> Any:
            return sum(planes.unpack_band(side, rows, shape).astype(np.uint32) for side in fences.sides.values())

        return np.asarray(self._reduce(count, np.add) / (self.factor**2 * max(4, len(fences.sides))), np.float64)

    @cached_property
    def labels(self) -> NDArray[Any] | None:
        return None if self.scene.regions is None else self._reduce(self.scene.regions.labels.__getitem__)

    @cached_property
    def mask(self) -> NDArray[np.bool_] | None:
        return None if self.scene.mask is None else self._reduce(self.scene.mask.__getitem__)

    @cached_property
    def points(self) -> NDArray[np.bool_] | None:
        if self.scene.points is None:
            return None
        points = np.zeros(self.shape, bool)
        points[tuple(self.blocks.of(self.scene.points).T)] = True
        return points

    @cached_property
    def has_crowded_points(self) -> bool:
        """Whether there are too many for a symbol each, so that they colour their cells."""
        return self.points is not None and int(self.points.sum()) > _MOST_POINTS

    @cached_property
    def line(self) -> Line | None:
        """The scene's line. It needs breaking into layers only where they are apart."""
        return lone_line(self.scene, by_layers=self.blocks.has_panels)

    @cached_property
    def marks(self) -> list[Mark]:
        return marks_of(self.scene.grid)

    @cached_property
    def locks(self) -> list[tuple[LockTile, CellArray]]:
        """Each kind of key or door that is on the map, and its blocks."""
        found = ((lock, cells_of(self._reduce(lock.band))) for lock in lock_tiles(self.scene))
        return [(lock, blocks) for lock, blocks in found if len(blocks)]

    @cached_property
    def broken_walls(self) -> CellArray:
        return self.blocks.of(broken_walls(self.scene))

    @cached_property
    def mark_rims(self) -> NDArray[np.bool_] | None:
        """The blocks at the edge of a mark. Its inside is left clear, as it may be most of the map."""
        if not self.marks:
            return None
        rims, cols = np.zeros(self.shape, bool), self.shape[1]
        for mark in self.marks:
            blocks = self.blocks.numbers_of(mark.cells)
            is_inside = np.isin(blocks[:, None] + (-cols, -1, 1, cols), blocks).all(axis=1)
            rims.flat[blocks[~is_inside]] = True
        return rims

    @cached_property
    def unknown(self) -> tuple[NDArray[np.float32], NDArray[np.float32]] | None:
        """On a ROS map, the shares of a block's walls, and of its open cells, that are unknown."""
        if (tiles := self._data.occupancy) is None:
            return None

        def share(among: Callable[[slice], NDArray[np.bool_]]) -> NDArray[np.float32]:
            some = self._reduce(lambda rows: (among(rows) & (tiles.values[rows] == UNKNOWN)).astype(np.uint32), np.add)
            total = self._reduce(lambda rows: among(rows).astype(np.uint32), np.add)
            return np.asarray(some / total.clip(1), np.float32)

        return share(lambda rows: ~self._data.open_band(rows)), share(self._data.open_band)

    @cached_property
    def no_data(self) -> NDArray[np.float32] | None:
        """The share of a block's closed cells that have no data. None if no cell lacks it."""
        lacks, open_band = self.scene.why_closed.get("no data"), self._data.open_band
        if lacks is None:
            return None
        some = self._reduce(lambda rows: (lacks(rows) & ~open_band(rows)).astype(np.uint32), np.add)
        closed = np.rint((1 - self.open) * self.blocks.sizes)
        return np.asarray(some / closed.clip(1), np.float32) if some.any() else None

    @cached_property
    def cost(self) -> NDArray[Any] | None:
        """Each block's cost, or None if all cells cost the same."""
        costs = self._data.costs
        if costs is None or not costs.least < costs.greatest:
            return None
        if self.is_projection:  # a mean, since nearly every line of sight meets some dear cell
            open_band = self._data.open_band
            total = self._reduce(lambda rows: np.where(open_band(rows), costs.values[rows], np.float64(0)), np.add)
            return np.asarray(total / np.maximum(self.open * self.blocks.sizes, 1)).clip(costs.least)
        return self._reduce(lambda rows: np.where(np.isfinite(costs.values[rows]), costs.values[rows], costs.least))

    @cached_property
    def cost_span(self) -> tuple[float, float]:
        costs = self._data.costs
        assert costs is not None
        assert self.cost is not None
        return (costs.least, costs.greatest) if self.is_projection else (self.cost.min(), self.cost.max())


def _unreached(distance: NDArray[Any]) -> float:
    return -1 if distance.dtype.kind == "i" else -math.inf
