"""The wave through time: the set of cells where a traveller can be, tick after tick."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import count
from typing import TypeVar

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.grid.moves import stagger
from gridwave.reference.moves import neighbours

_Item = TypeVar("_Item")


def timed_wave(
    grid: Grid,
    starts: Collection[Cell],
    goals: Collection[Cell],
    others: Sequence[Sequence[Cell]] = (),
    blocked: Sequence[Collection[Cell]] = (),
    repeat: bool = False,
    depart: int = 0,
    stay: bool = False,
    opens: Mapping[Cell, float] | None = None,
    closes: Mapping[Cell, float] | None = None,
) -> int | None:
    """The fewest ticks from a start to a goal. `blocked` holds the cells that are shut at each tick.

    A cell may be stood on from its tick in `opens` up to, but not at, its tick in `closes`.
    """
    blocked, opening, closing = blocked or [()], opens or {}, closes or {}
    changes = [math.ceil(tick) for tick in (*opening.values(), *closing.values()) if math.isfinite(tick)]
    period = len(blocked) if repeat else 1
    settled = max([len(blocked), *map(len, others), *changes])  # from then on, all comes round again each period

    def is_free(cell: Cell, tick: int) -> bool:
        shut = blocked[tick % period] if repeat else _at(blocked, tick)
        is_open = opening.get(cell, 0) <= tick < closing.get(cell, math.inf)
        return is_open and cell not in shut and all(_at(other, tick) != cell for other in others)

    def may_step(here: Cell, there: Cell, tick: int) -> bool:
        steps = ((_at(other, tick), _at(other, tick + 1)) for other in others)
        return is_free(there, tick + 1) and not any(swap_or_cross(grid, (here, there), step) for step in steps)

    def may_end(cell: Cell, tick: int) -> bool:
        return not stay or all(is_free(cell, later) for later in range(tick, max(tick, settled) + period))

    @cache
    def choices(here: Cell) -> list[Cell]:
        return [here, *(there for there, _ in neighbours(grid, here))]

    front = {start for start in starts if grid.passable[start] and is_free(start, depart)}
    seen: list[set[Cell]] = [set() for _ in range(period)]
    for tick in count(depart):
        if tick >= settled:
            front -= seen[tick % period]
            seen[tick % period] |= front
        if not front:
            break
        if any(goal in front and may_end(goal, tick) for goal in goals):
            return tick - depart
        front = {there for here in front for there in choices(here) if may_step(here, there, tick)}
    return None


def _at(by_tick: Sequence[_Item], tick: int) -> _Item:
    return by_tick[min(tick, len(by_tick) - 1)]


def swap_or_cross(grid: Grid, step: tuple[Cell, Cell], other: tuple[Cell, Cell]) -> bool:
    """Whether two steps swap cells, or are diagonals of one square or cube."""
    if step == other[::-1]:
        return True
    spans = [{a, b} for a, b in zip(*step, strict=True)]
    if spans != [{a, b} for a, b in zip(*other, strict=True)] or any(stagger(grid.moves)):
        return False
    gaps = (max(span) - min(span) for span in spans)
    sides = zip(gaps, grid.shape, grid.moves.wrap, strict=True)
    return all(gap <= 1 or (wraps and gap == size - 1) for gap, size, wraps in sides)
