"""What is to be drawn, and its layers at a size that a picture can hold."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Grid
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of
from gridwave.grid.moves import line_shift
from gridwave.regions.regions import Regions
from gridwave.search.dtypes import reached_in
from gridwave.search.fields.distance import distance_field
from gridwave.search.fields.result import Field
from gridwave.search.paths.result import Path


@dataclass(frozen=True)
class Scene:
    grid: Grid
    path: Path | None = None
    field: Field | None = None
    regions: Regions | None = None
    part: str = "distance"
    waypoints: CellArray | None = None
    searched: Grid | None = None  # if that isn't the grid drawn, as when it was inflated
    title: str = ""
    mask: NDArray[np.bool_] | None = None  # cells to pick out, in the grid's shape

    @property
    def route(self) -> CellArray | None:
        return self.waypoints if self.waypoints is not None or self.path is None else self.path.cells

    def shift(self, line: int) -> float:
        return line_shift(self.grid.moves, line)

    def with_wave(self, *, whole: bool) -> "Scene":
        """The scene with a field to play: if it has only a path, the wave from the start of that."""
        if self.field is not None or self.regions is not None or self.mask is not None or self.path is None:
            return self
        grid = self.searched or self.grid
        if self.path.states is not None or not grid.passable[self.path[0]]:
            return self  # a plain wave would not be the one that found this path
        return replace(self, field=distance_field(grid, self.path[0], max_cost=None if whole else self.path.cost))


class Layers:
    """A scene in blocks of `factor` × `factor` cells, so that no side has more than `most` of them.

    A block shows the share of its cells that are open, and the greatest of their other values.
    """

    def __init__(self, scene: Scene, most: int) -> None:
        self.scene, self.factor = scene, math.ceil(max(scene.grid.shape) / most)
        rows, cols = scene.grid.shape
        self.shape = math.ceil(rows / self.factor), math.ceil(cols / self.factor)

    @cached_property
    def open(self) -> NDArray[np.float64]:
        grid = self.scene.grid
        counts = self._reduce(lambda rows: data_of(grid).open_band(rows).astype(np.uint32), np.add)
        heights, widths = (np.diff([*range(0, size, self.factor), size]) for size in grid.shape)
        return np.asarray(counts / np.outer(heights, widths), np.float64)

    @cached_property
    def distance(self) -> NDArray[Any] | None:
        """With -1 for unreached, whatever the type."""
        if self.scene.field is None:
            return None
        values = self.scene.field.distance
        return self._reduce(lambda rows: np.where(reached_in(values[rows]), values[rows], -1))

    @cached_property
    def nearest(self) -> NDArray[Any] | None:
        field = self.scene.field
        return None if field is None or len(field.sources) < 2 else self._reduce(field.nearest.__getitem__)

    @cached_property
    def labels(self) -> NDArray[Any] | None:
        return None if self.scene.regions is None else self._reduce(self.scene.regions.labels.__getitem__)

    @cached_property
    def mask(self) -> NDArray[np.bool_] | None:
        return None if self.scene.mask is None else self._reduce(self.scene.mask.__getitem__)

    @cached_property
    def cost(self) -> NDArray[Any] | None:
        """None unless the cells differ."""
        costs = data_of(self.scene.grid).costs
        if costs is None or not costs.least < costs.greatest:
            return None
        return self._reduce(lambda rows: np.where(np.isfinite(costs.values[rows]), costs.values[rows], costs.least))

    def _reduce(self, band_of: Callable[[slice], NDArray[Any]], combine: np.ufunc = np.maximum) -> NDArray[Any]:
        (rows, cols), factor = self.scene.grid.shape, self.factor
        height = factor * max(1, (1 << 19) // (cols * factor))
        parts = []
        for top in range(0, rows, height):
            band = band_of(slice(top, min(top + height, rows)))
            if factor > 1:
                band = np.stack([combine.reduce(band[at : at + factor]) for at in range(0, len(band), factor)])
                band = combine.reduceat(band, np.arange(0, cols, factor), axis=1)
            parts.append(band)
        return np.concatenate(parts)


def number(value: float) -> str:
    """A distance or a cost, in a few digits."""
    if isinstance(value, int | np.integer):
        return str(value)
    return f"{value:.0f}" if 1000 <= value < 1e9 else f"{value:.4g}" if value >= 10 else f"{value:.3g}"
