"""All that a map consists of. `Grid` is its public face, and the other packages read it through `data_of`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels import core
from gridwave.errors import InputError, option
from gridwave.grid import planes
from gridwave.grid.arrays import allocate, frozen
from gridwave.grid.cache import Cache, Cached, Edit, dropped
from gridwave.grid.cells import CellArray, Shape, stacked
from gridwave.grid.conventions import PLAIN, Conventions
from gridwave.grid.costs import Costs
from gridwave.grid.fences import Fences
from gridwave.grid.geo.frame import Frame
from gridwave.grid.heights import Heights
from gridwave.grid.landmarks import Landmarks
from gridwave.grid.links import Links
from gridwave.grid.move_costs import MoveCosts
from gridwave.grid.moves import Moves, check_fit, goes_any_way, refusal_of_any, stagger
from gridwave.grid.tiles import Tiles
from gridwave.pickling import Parts, Pickled
from gridwave.runtime import memory
from gridwave.runtime.slices import bands

if TYPE_CHECKING:  # a grid with no body need not load it
    from gridwave.grid.bodies import Body


def _transposed_after(transposed: planes.Plane, edit: Edit) -> planes.Plane | None:
    return None if edit.cells is None else core.with_bits(transposed, edit.cells, edit.opens, True)


_TRANSPOSED = Cached(_transposed_after)
_PASSABLE: Cached[planes.Mask] = Cached(dropped)
_COST: Cached[NDArray[np.float64]] = Cached(dropped)


@dataclass(eq=False, repr=False)
class GridData(Pickled, pickled_as="GridData"):
    """Nothing changes a part once it is here, so copies share theirs."""

    shape: Shape
    plane: planes.Plane  # the open cells
    moves: Moves
    frame: Frame | None = None  # which may be a Spacing
    costs: Costs | None = None
    tiles: Tiles | None = None
    heights: Heights | None = None  # `costs` is then the friction
    move_costs: MoveCosts | None = None
    links: Links | None = None
    fences: Fences | None = None
    marks: dict[str, CellArray] = field(default_factory=dict)  # named places
    avoided: planes.Plane | None = None  # for one search, the walls that no rule may break
    conventions: Conventions = PLAIN
    body: "Body | None" = None  # if it is inflated; `plane` and `costs` are then those of the body's positions
    bare: "GridData | None" = None  # the map before it was inflated, if this can be rebuilt from that
    cache: Cache = field(default_factory=Cache, init=False)
    landmarks: Landmarks | None = field(default=None, init=False)  # not in __init__, so that `replace` drops them

    def _parts(self) -> Parts:
        return super()._parts() | ({"landmarks": self.landmarks} if self.landmarks else {})

    @classmethod
    def _from_parts(cls, parts: Parts) -> Self:
        data = cls(**{name: part for name, part in parts.items() if name != "landmarks"})
        data.landmarks = parts.get("landmarks")
        return data

    def with_landmarks(self, landmarks: Landmarks | None) -> "GridData":
        copy = object.__new__(GridData)
        copy.__dict__ = self.__dict__ | {"landmarks": landmarks, "cache": Cache(self.cache.copy())}
        return copy

    def edited(self, edit: Edit, **changes: Any) -> "GridData":
        """A copy with some parts changed. Every edit comes this way, so that nothing worked out goes stale."""
        copy = object.__new__(GridData)
        copy.__dict__ = self.__dict__ | changes
        copy.cache = self.cache.after(edit)
        if self.landmarks and (edit.opens or copy.costs is not self.costs):
            copy.landmarks = None
        if copy.costs:
            copy.costs = copy.costs.edited(copy.plane, edit)
        return copy

    def with_cells(self, cells: CellArray, *, is_open: bool, **changes: Any) -> "GridData":
        memory.require(2 * self.plane.nbytes, "An edited copy of this map")
        plane = core.with_bits(self.plane, stacked(cells, self.shape), is_open, False)
        return self.edited(Edit(is_open, cells), plane=plane, **changes)

    def covering(self, cells: CellArray) -> CellArray:
        """The positions that walls on these cells of the map would close."""
        return self.body.covering(cells) if self.body else cells

    def avoiding(self, cells: CellArray, starts: CellArray, goals: CellArray | None = None) -> "GridData":
        """A copy for one search, in which these cells of the map are walls.

        Those under the starts are exempt. So are those under the goals, if every goal is avoided.
        """
        memory.require(3 * self.plane.nbytes, "Avoiding these cells")
        if self.body:
            cells = self.body.not_under(starts, cells)
        closed = self.covering(cells)
        avoided = np.zeros(self.plane.shape, np.uint64)  # `planes.of_cells` would add a twentieth to a short query
        core.set_bits(avoided, stacked(closed, self.shape), True)
        core.set_bits(avoided, stacked(starts, self.shape), False)
        if goals is not None and len(goals) and core.get_bits(avoided, stacked(goals, self.shape)).all():
            return self.avoiding(cells, np.concatenate([starts, goals]))
        closed = closed.compress(core.get_bits(avoided, stacked(closed, self.shape)), axis=0)
        plane = core.with_bits(self.plane, stacked(closed, self.shape), False, False)
        return self.edited(Edit(False, closed, is_temporary=True), plane=plane, avoided=avoided)

    def check_moves(self, moves: Moves) -> None:
        """Refuse moves that can't honour all that the map has."""
        if moves.wrap != (False, False) or len(self.shape) == 3:
            check_fit(moves, self.shape)
        if self.body and (moves.wrap != self.body.wrap or any(stagger(moves))):
            raise InputError(
                f"This grid was inflated on rectangular cells with {option('wrap', self.body.wrap)}, and these moves "
                "differ in that. Give the map its moves first, and then inflate it."
            )
        if goes_any_way(moves):
            self.refuse_any_direction()
        if self.fences:
            self.fences.check_fit(moves)
        if self.move_costs:
            self.move_costs.check_fit(moves)
        if self.heights and moves.metric == "steps" and self.frame and self.frame.measured:
            raise InputError(
                f"A slope needs its step's length, so measured heights can't take {option('metric', 'steps')}."
            )

    def refuse_any_direction(self) -> None:
        """If the map has a part that is given move by move, which a line at any angle can't honour."""
        if self.heights and not isinstance(self.heights.pace, str):
            raise refusal_of_any("a pace of your own")
        for part in ("links", "fences", "move_costs"):
            if getattr(self, part):
                raise refusal_of_any(f"a grid with {part.replace('_', ' ')}")

    def refuse(self, job: str, *parts: str, reason: str = "", advice: str = "") -> None:
        """For a job that can't honour these parts of a map. `reason` follows "since", and `advice` is a sentence."""
        for part in parts:
            if getattr(self, part):
                since = f", since {reason}" if reason else ""
                raise InputError(f"{job} can't take a grid with {part.replace('_', ' ')}{since}. {advice}".rstrip())

    def refuse_body(self, job: str, reason: str, advice: str = "") -> None:
        if self.body:
            advice = advice or "Use the map as it was before it was inflated."
            raise InputError(f"{job} can't take an inflated grid, since {reason}. {advice}")

    def refuse_volume(self, job: str, reason: str) -> None:
        if len(self.shape) == 3:
            raise InputError(f"{job} can't take a volume: {reason}.")

    def refuse_hexes(self, job: str) -> None:
        if any(stagger(self.moves)):
            raise InputError(f"{job} works on rectangular cells, and this grid's are hexes.")

    def open_band(self, rows: slice) -> planes.Mask:
        return planes.unpack_band(self.plane, rows, self.shape)

    def open_move_costs(self) -> Iterator[NDArray[Any]]:
        """The move costs of the open cells, a band at a time."""
        assert self.move_costs
        values = self.move_costs.values
        return (values[rows][self.open_band(rows)] for rows in bands(values.shape))

    def are_open(self, cells: CellArray) -> planes.Mask:
        return core.get_bits(self.plane, stacked(cells, self.shape))

    @property
    def open_count(self) -> int:
        return planes.count(self.plane)

    @property
    def occupancy(self) -> Tiles | None:
        """The tiles, if they are those of a ROS map."""
        return self.tiles if self.conventions.is_occupancy else None

    @property
    def transposed_plane(self) -> planes.Plane:
        return self.cache.value(_TRANSPOSED, lambda: planes.transposed(self.plane, self.shape))

    @property
    def passable(self) -> planes.Mask:
        return self.cache.value(_PASSABLE, lambda: frozen(planes.unpack(self.plane, self.shape)))

    @property
    def cost(self) -> NDArray[np.float64] | None:
        costs = self.costs
        return self.cache.value(_COST, lambda: self._with_walls_at_inf(costs)) if costs else None

    def _with_walls_at_inf(self, costs: Costs) -> NDArray[np.float64]:
        cost = allocate(self.shape, np.float64, "The costs of this map")
        for rows in bands(self.shape):
            cost[rows] = np.where(self.open_band(rows), costs.values[rows], math.inf)
        return frozen(cost)
