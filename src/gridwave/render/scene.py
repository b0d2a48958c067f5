"""What is to be drawn."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import GridwaveError, InputError, counted, printable
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellArray
from gridwave.grid.grid import data_of
from gridwave.grid.moves import line_shift, stagger
from gridwave.grid.nearest import span
from gridwave.grid.space import Space, space_of
from gridwave.search.fields.dtypes import reached_in
from gridwave.search.paths.result import Path
from gridwave.search.paths.terms import picklable

if TYPE_CHECKING:
    from gridwave.agents.result import Plan
    from gridwave.regions.result import Regions
    from gridwave.search.fields.result import Field
    from gridwave.search.paths.failure import Failure

_MOST_STRETCH = 20
_MOST_FIELD_ERROR = 0.09  # beside an exact line: a field is never above octile moves


@dataclass(frozen=True, eq=False, repr=False)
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
    plan: Plan | None = None  # in place of any path, field or regions
    longest_trace: int = 0  # among the searches that share a colour scale with this one
    rules: tuple[object, ...] = ()  # those that the search kept to, and its limit, where they are known
    max_cost: float | None = None
    closures: tuple[tuple[str, Callable[[slice], NDArray[np.bool_]]], ...] = ()  # why cells are closed, and which
    traffic: NDArray[Any] | None = None  # the field's, if that is the part shown
    path_names: tuple[str, ...] = ()  # one for each of `paths`, fit to print, if they have names
    failure: Failure | None = None  # in place of a traced path
    notes: tuple[str, ...] = ()  # sentences to go under a comparison
    contours: NDArray[np.float64] | None = None  # of the field: an interval, with no axis, or else the limits

    def __post_init__(self) -> None:
        if not self.rules:
            ruled = (path.terms.rules for path in (self.path, *self.paths) if isinstance(path, Path))
            object.__setattr__(self, "rules", picklable(next(filter(None, ruled), ())))

    @property
    def space(self) -> Space:
        """The space of the path or the field, if there is one. Its moves may differ from the grid's own."""
        result = self.path or self.field
        return result.space if result else space_of(data_of(self.searched or self.grid), self.grid.moves)

    @property
    def why_closed(self) -> dict[str, Callable[[slice], NDArray[np.bool_]]]:
        """The `closures`, and the cells where the map itself has no number."""
        data = data_of(self.grid)
        layer = data.heights or data.tiles
        if layer is None or layer.values.dtype.kind != "f":
            return dict(self.closures)
        return {"no data": lambda rows: np.isnan(layer.values[rows]), **dict(self.closures)}

    @property
    def numbers(self) -> NDArray[Any]:
        """What each cell of the field is labelled with, unless the part is the flow."""
        return getattr(self.field, self.part) if self.traffic is None else self.traffic

    @property
    def site_names(self) -> dict[int, str]:
        """Each site that has a name and a cell, by its number in `nearest`, fit to print."""
        if self.field is None or self.field.names is None or self.field.source_labels is None:
            return {}
        names = self.field.names
        return {label: printable(str(names[label])) for label in np.unique(self.field.source_labels).tolist()}

    @property
    def noun(self) -> str:
        """What the field's numbers are called."""
        return self.field.noun if self.field else "distance"

    @property
    def routes(self) -> dict[int, Path | CellArray]:
        """The `paths` that aren't None, by index."""
        return {index: route for index, route in enumerate(self.paths) if route is not None}

    @property
    def route(self) -> CellArray | None:
        return self.waypoints if self.waypoints is not None or self.path is None else self.path.cells

    @property
    def _is_bare(self) -> bool:
        return self.field is None and self.regions is None and self.mask is None

    @property
    def search(self) -> Path | Failure | None:
        return self.failure or self.path

    @property
    def trace(self) -> CellArray | None:
        """The cells that the search expanded, unless some other result colours the map."""
        return self.search.trace if self.search is not None and self._is_bare else None

    @property
    def shows_heights(self) -> bool:
        return data_of(self.grid).heights is not None and not (self.field or self.regions)

    @property
    def last_turn(self) -> int:
        """The place in a trace at which its colours end."""
        return max(self.longest_trace, 0 if self.trace is None else len(self.trace))

    def caption(self, turn: float = math.inf) -> str:
        """What an animation plays, or a trace shades, after so many expansions. It is empty without a search."""
        if self.search is None:
            return ""
        if self.trace is None:
            return "" if self.field is None else f"The wave of {self.noun}s, not the search's own order"
        so_far = f"{int(turn):,} of " if turn < len(self.trace) else ""
        return f"{self.search.method}: {so_far}{expanded(self.search, len(self.trace))}"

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
        """How long a cell is drawn along each axis, the shortest being 1. A frame stretches any cell but a hex."""
        sizes = np.ones(len(self.grid.shape))
        frame, is_hex = data_of(self.grid).frame, any(stagger(self.grid.moves))
        if self.grid.spacing is not None and not is_hex:
            sizes = np.array(self.grid.spacing, float)
        elif frame is not None and len(sizes) == 2 and not is_hex:
            with contextlib.suppress(GridwaveError):  # a CRS that can't be read, or doesn't fit the map
                middle = np.full(2, self.grid.shape[0] // 2)  # where a map in degrees is drawn true
                lengths = span(frame, self.grid.moves, middle, np.array([1, 0]), np.array([0, 1]))
                sizes = (lengths / lengths.min()).round(2)
        return np.asarray((sizes / sizes.min()).clip(1, _MOST_STRETCH))

    @property
    def shifts(self) -> NDArray[np.float64]:
        """How far an even line of hexes, and an odd one, sits along its line, in cells."""
        return np.array([line_shift(self.grid.moves, line) for line in (0, 1)])

    def with_wave(self, *, whole: bool) -> Scene:
        """The scene with a field to play: if it has only a path, and no trace, the wave of distances from its start."""
        from gridwave.search.fields.distance import distance_field  # here, to keep start-up quick

        path, grid = self.path, self.searched or self.grid
        if path is None or path.trace is not None or not self._is_bare:
            return self
        if path.states is not None or path.cost < 0 or not data_of(grid).are_open(path.cells).all():
            return self  # a plain wave would not be the one that found this path
        limit = path.cost if path.line is None else path.cost * (1 + _MOST_FIELD_ERROR)
        try:
            field = distance_field(grid, path[0], moves=path.space.moves, max_cost=None if whole else limit)
        except InputError:  # the path is from another grid, whose moves this one refuses
            return self
        return replace(self, field=field) if _is_route_in(field, path) else self


def _is_route_in(field: Field, path: Path) -> bool:
    """False if the wave would beat the path to its end, as it does when the path had cells to avoid."""
    along = field.distance[tuple(path.cells.T)]
    if path.line is not None:  # whose cells lie to either side of it, so their distances needn't rise
        return bool(not path.terms.avoiding and abs(along[-1] - path.cost) <= _MOST_FIELD_ERROR * path.cost)
    slack = 0 if isinstance(path.cost, int) else 1e-6 * path.cost  # its cost may have been a float32
    return bool(reached_in(along).all() and abs(along[-1] - path.cost) <= slack and (np.diff(along) >= -slack).all())


def unit_of_work(search: Path | Failure) -> str:
    """What it expanded. Under rules, one cell may be expanded in many states."""
    is_under_rules = search.states is not None if isinstance(search, Path) else search.is_under_rules
    return "state" if is_under_rules else "jump point" if search.method == "jps" else "cell"


def expanded(search: Path | Failure, count: int) -> str:
    return f"{counted(count, unit_of_work(search))} expanded"


def ends_of(search: Path | Failure) -> tuple[CellArray, CellArray]:
    """Its starts and its goals. A path has one of each."""
    return (search.cells[:1], search.cells[-1:]) if isinstance(search, Path) else (search.starts, search.goals)


def number(value: float) -> str:
    """A distance or a cost, in a few digits."""
    if isinstance(value, int | np.integer):
        return str(value)
    return f"{value:.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.4g}" if abs(value) >= 10 else f"{value:.3g}"
