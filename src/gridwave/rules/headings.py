"""Rules about the way a traveller faces. A link leaves that as it was."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from gridwave.errors import InputError, brief
from gridwave.grid import Grid
from gridwave.grid.arrays import as_amount, as_count
from gridwave.grid.cells import as_coordinates
from gridwave.grid.grid import data_of
from gridwave.grid.moves import Offset
from gridwave.pickling import pickled_as
from gridwave.rules.protocol import Move, Rule, Step

_Run: TypeAlias = tuple[float, int]


def _angle(one: float, other: float) -> float:
    return round(180 - abs(abs(one - other) - 180), 10)


def _as_facing(facing: Offset | None) -> Offset | None:
    if facing is None:
        return None
    pairs = as_coordinates(facing, "facing")
    if len(pairs) != 1 or not pairs.any() or abs(pairs).max() > 2**62:
        raise InputError(f"facing must be an offset, such as (0, 1) for right; got {brief(facing)}.")
    return tuple(pairs[0].tolist())


class _WithCompass(Rule):
    def for_grid(self, grid: Grid) -> Rule:
        data_of(grid).refuse_volume(type(self).__name__, "it needs a compass")
        return self


@pickled_as("Turns")
@dataclass(frozen=True)
class Turns(_WithCompass):
    """Charges `cost` for each 90° turned, pro rata. The first move is free of it unless `facing` is given.

    The state is the heading in degrees, or at the start, `facing`.
    """

    cost: float
    facing: Offset | None = None

    _is_blind = True

    def __post_init__(self) -> None:
        as_amount(self.cost, "The cost of a turn", finite=True)
        object.__setattr__(self, "facing", _as_facing(self.facing))

    @property
    def _adds_fractions(self) -> bool:
        return self.cost % 1 != 0

    def start(self, tile: object) -> Offset | None:
        return self.facing

    def step(self, state: float | Offset | None, move: Move) -> Step:
        if move.is_link:
            return Step(state)
        before = state if isinstance(state, float) else move.heading(state)
        return Step(move.heading(), extra=self.cost * _angle(before, move.heading()) / 90)


@pickled_as("FewestTurns")
@dataclass(frozen=True)
class FewestTurns(_WithCompass):
    """Among the cheapest paths, takes one with the fewest changes of direction. The state is the heading.

    With `facing`, a first move in another direction is a change too.
    """

    facing: Offset | None = None

    _is_blind = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "facing", _as_facing(self.facing))

    def step(self, state: float | None, move: Move) -> Step:
        if move.is_link:
            return Step(state)
        if state is None and self.facing:
            state = move.heading(self.facing)
        return Step(move.heading(), tiebreak=int(state not in (None, move.heading())))


@pickled_as("Momentum")
@dataclass(frozen=True)
class Momentum(_WithCompass):
    """Every straight run, the last too, has from `min_run` to `max_run` moves. There is no reversing.

    With `facing`, the first move can't reverse that either. A link doesn't count toward a run.
    The state is the heading and the length of the run, counted only as far as it matters.
    """

    min_run: int = 1
    max_run: int | None = None
    facing: Offset | None = None

    _is_blind = True

    def __post_init__(self) -> None:
        as_count(self.min_run, "min_run")
        if self.max_run is not None:
            as_count(self.max_run, "max_run", max(self.min_run, 1))
        object.__setattr__(self, "facing", _as_facing(self.facing))

    def step(self, state: _Run | None, move: Move) -> Step | None:
        if move.is_link:
            return Step(state)
        if state is None and self.facing and _angle(move.heading(self.facing), move.heading()) == 180:
            return None
        heading, run = state or (move.heading(), 0)
        if heading != move.heading():
            may_turn = run >= self.min_run and _angle(heading, move.heading()) != 180
            return Step((move.heading(), 1)) if may_turn else None
        if self.max_run is None:
            return Step((heading, min(run + 1, max(self.min_run, 1))))
        return Step((heading, run + 1)) if run < self.max_run else None

    def done(self, state: _Run | None) -> bool:
        return state is None or state[1] >= self.min_run

    def dominates(self, a: _Run | None, b: _Run | None) -> bool:
        return a is not None and b is not None and a[0] == b[0] and self.min_run <= a[1] <= b[1]
