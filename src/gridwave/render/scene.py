"""What is to be drawn."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellArray
from gridwave.grid.grid import data_of
from gridwave.grid.moves import line_shift, stagger
from gridwave.regions.regions import Regions
from gridwave.search.dtypes import reached_in
from gridwave.search.fields.distance import distance_field
from gridwave.search.fields.result import Field
from gridwave.search.paths.result import Path

if TYPE_CHECKING:
    from gridwave.agents.plan import Plan

_MOST_STRETCH = 20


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
    paths: tuple[Path | CellArray | None, ...] = ()  # many paths or lists of waypoints, in place of `path`
    points: CellArray | None = None
    plan: "Plan | None" = None  # in place of any path, field or regions
    longest_trace: int = 0  # among the searches that share a colour scale with this one
    rules: tuple[object, ...] = ()  # those that the search kept to, and its limit, where they are known
    max_cost: float | None = None
    closures: tuple[tuple[str, Callable[[slice], NDArray[np.bool_]]], ...] = ()  # why cells are closed, and which

    @property
    def routes(self) -> dict[int, Path | CellArray]:
        """Those of `paths` that were found, by their places in it."""
        return {index: route for index, route in enumerate(self.paths) if route is not None}

    @property
    def route(self) -> CellArray | None:
        return self.waypoints if self.waypoints is not None or self.path is None else self.path.cells

    @property
    def trace(self) -> CellArray | None:
        """The cells that the path's search expanded, unless some other result colours the map."""
        is_bare = self.field is None and self.regions is None and self.mask is None
        return self.path.trace if self.path is not None and is_bare else None

    @property
    def last_turn(self) -> int:
        """The place in a trace at which its colours end."""
        return max(self.longest_trace, 0 if self.trace is None else len(self.trace))

    def caption(self, turn: float = math.inf) -> str:
        """What an animation plays, or a trace shades, after so many expansions. It is empty if there is no path."""
        if self.path is None:
            return ""
        if self.trace is None:
            return "" if self.field is None else "The wave of distances, not the search's own order"
        so_far = f"{int(turn):,} of " if turn < len(self.trace) else ""
        return f"{self.path.method}: {so_far}{expanded(self.path, len(self.trace))}"

    @property
    def waits(self) -> list[tuple[Cell, int, int]]:
        """Where the path stands still, with the ticks at which each wait begins and ends."""
        if self.path is None:
            return []
        is_wait = ~np.diff(self.path.cells, axis=0).any(axis=1)
        edges = np.flatnonzero(np.diff(np.r_[False, is_wait, False])).reshape(-1, 2).tolist()
        return [(self.path[first], self.path.depart + first, self.path.depart + last) for first, last in edges]

    @property
    def proportions(self) -> NDArray[np.float64]:
        """How long a cell is drawn along each axis, the shortest being 1. A spacing stretches any cell but a hex."""
        sizes = np.ones(len(self.grid.shape))
        if self.grid.spacing is not None and not any(stagger(self.grid.moves)):
            sizes = np.array(self.grid.spacing, float)
        return np.asarray((sizes / sizes.min()).clip(1, _MOST_STRETCH))

    def shift(self, line: int) -> float:
        return line_shift(self.grid.moves, line)

    def with_wave(self, *, whole: bool) -> "Scene":
        """The scene with a field to play: if it has only a path, and no trace, the wave of distances from its start."""
        if self.field is not None or self.regions is not None or self.mask is not None or self.path is None:
            return self
        if self.trace is not None:
            return self
        grid = self.searched or self.grid
        path = self.path
        if path.states is not None or path.cost < 0 or not data_of(grid).are_open(path.cells).all():
            return self  # a plain wave would not be the one that found this path
        try:
            moves = path._layout[0] if path._layout else None
            field = distance_field(grid, path[0], moves=moves, max_cost=None if whole else path.cost)
        except InputError:  # the path is from another grid, whose moves this one refuses
            return self
        return replace(self, field=field) if _is_route_in(field, path) else self


def _is_route_in(field: Field, path: Path) -> bool:
    """False if the wave would beat the path to its end, as it does when the path had cells to avoid."""
    along = field.distance[tuple(path.cells.T)]
    slack = 0 if isinstance(path.cost, int) else 1e-6 * path.cost  # its cost may have been a float32
    return bool(reached_in(along).all() and abs(along[-1] - path.cost) <= slack and (np.diff(along) >= -slack).all())


def unit_of_work(path: Path) -> str:
    """What its search expanded. Under rules, one cell may be expanded in many states."""
    return "state" if path.states is not None else "jump point" if path.method == "jps" else "cell"


def expanded(path: Path, count: int) -> str:
    return f"{count:,} {unit_of_work(path)}{'s' * (count != 1)} expanded"


def number(value: float) -> str:
    """A distance or a cost, in a few digits."""
    if isinstance(value, int | np.integer):
        return str(value)
    return f"{value:.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.4g}" if abs(value) >= 10 else f"{value:.3g}"
