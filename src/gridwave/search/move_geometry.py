"""What a kind of move amounts to in one frame: the kernels' table, the lengths, and a bound for A*."""

import math
from functools import lru_cache
from itertools import permutations
from operator import mul
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import MoveTable
from gridwave.grid import Frame, Moves
from gridwave.grid import moves as kinds
from gridwave.grid.geo.frame import ground_of
from gridwave.grid.ground_moves import needs_table
from gridwave.grid.slopes import move_lengths
from gridwave.runtime.cached import cached_property
from gridwave.search.choosing.features import STEP_KINDS, Feature, Features

Bound: TypeAlias = tuple[tuple[float, ...], ...]


class MoveGeometry:
    def __init__(self, moves: Moves, frame: Frame | None, rows: int, unit: float = 1.0) -> None:
        """Lengths are those of the frame, times `unit`."""
        self.moves = moves
        self._frame = frame
        self._rows = rows
        self._unit = unit
        self.is_volume = kinds.axes_of(moves) == 3
        self.offsets = kinds.offsets_by_line(moves)
        rules = kinds.stagger(moves), moves.wrap, kinds.sides_needed(moves), kinds.slides(moves)
        self.table = MoveTable(self.offsets[0], self.offsets[1], *rules)
        self.is_reversible = kinds.is_reversible(moves)
        self.neighbours = kinds.neighbour_count(moves)  # 4, 8, 6, 18 or 26, if those are the offsets

        is_measured = frame is not None and frame.measured
        by_length = kinds.goes_by_length(moves, is_measured)
        self.ones = np.ones((1, len(moves.offsets)))
        scale = unit if by_length else 1
        self.lengths = move_lengths(moves, frame, rows) * scale  # by row, if they differ, and by move
        self.needs_table = needs_table(frame, moves)  # since those are only the lengths on the map
        self.shortest = float(self.lengths.min())
        self.longest = float(self.lengths.max())
        self.has_unit_lengths = not (by_length and is_measured) and self.shortest == self.longest == 1
        self.axis_lengths = None if self.is_volume else self._axis_lengths()
        self.step_kind = self._step_kind()
        self.features_with = {kind: self._features() | {kind} for kind in STEP_KINDS}

    def _step_kind(self) -> Feature:
        """The kind of step cost, where every cell costs the same."""
        if self.needs_table:
            return Feature.VARIED_STEPS
        if self.longest <= self.shortest * (1 + 1e-14):
            return Feature.EVEN_STEPS
        if self.neighbours != 8:
            return Feature.VARIED_STEPS
        octile = self.shortest * np.hypot(*np.transpose(self.moves.offsets))
        is_octile = np.allclose(self.lengths, octile, rtol=1e-14, atol=0)
        return Feature.OCTILE_STEPS if is_octile else Feature.VARIED_STEPS

    def _features(self) -> Features:
        kind = {4: Feature.FOUR_MOVES, 8: Feature.EIGHT_MOVES, 0: Feature.OTHER_MOVES}.get(
            self.neighbours, Feature.CUBE_MOVES
        )
        if kinds.slides(self.moves):
            kind = Feature.SIXTEEN_MOVES
        optional = {
            Feature.ANY_DIRECTION: kinds.goes_any_way(self.moves),
            Feature.VOLUME: self.is_volume,
            Feature.WRAP: any(self.moves.wrap),
            Feature.SKEWED_LENGTHS: self.neighbours in (4, 8) and not self.axis_lengths,
        }
        return frozenset([kind, *(feature for feature, present in optional.items() if present)])

    def _axis_lengths(self) -> tuple[float, float, float] | None:
        """The lengths of a move down, across and diagonally, if those three say it all."""
        by_kind = {(abs(down), abs(right)): 0.0 for down, right in kinds.EIGHT}
        offsets = [(abs(down), abs(right)) for down, right in self.moves.offsets]
        by_kind |= zip(offsets, self.lengths[0].tolist(), strict=True)
        if not self.neighbours or (self.lengths != [by_kind[offset] for offset in offsets]).any():
            return None
        return by_kind[1, 0], by_kind[0, 1], by_kind[1, 1]

    @cached_property
    def reverse(self) -> "MoveGeometry":
        """The moves that undo these."""
        if self.is_reversible:
            return self
        offsets = [kinds.opposite(offset) for offset in self.moves.offsets]
        moves = Moves(offsets, corners=self.moves.corners, metric=self.moves.metric, wrap=self.moves.wrap)
        return MoveGeometry(moves, self._frame, self._rows, self._unit)

    @cached_property
    def step_bound(self) -> Bound:
        """In multiples of 2**-20, so that its sums are exact and a step changes them by 1 at most."""
        bound = self.bound(self.ones[0])
        return tuple(tuple(math.floor(price * 2**20) / 2**20 for price in prices) for prices in bound)

    @cached_property
    def length_bound(self) -> Bound:
        return self.bound(self.lengths.min(axis=0))

    def bound(self, lengths: NDArray[np.float64]) -> Bound:
        """Sets of prices per layer, row and column that no move undercuts, if it costs at least its `lengths`.

        Each set charges all that it can for one axis, and then for the next. For octile moves a row and a column
        cost (1, 0.41) or (0.41, 1), and the larger of the two totals is the octile distance.
        """
        moves = [
            ((0, *map(abs, offset))[-3:], float(length))
            for offsets in self.offsets
            for offset, length in zip(offsets, lengths, strict=True)
        ]
        if not self.is_volume:
            return _prices(moves, (1, 2)), _prices(moves, (2, 1))
        alike = min(length / sum(spans) for spans, length in moves)  # 18 moves cover two axes at most
        return tuple(dict.fromkeys([*(_prices(moves, axes) for axes in permutations(range(3))), (alike,) * 3]))


def _prices(moves: list[tuple[tuple[int, ...], float]], axes: tuple[int, ...]) -> tuple[float, ...]:
    prices = [0.0, 0.0, 0.0]
    for axis in axes:
        room = ((length - sum(map(mul, prices, spans))) / spans[axis] for spans, length in moves if spans[axis])
        prices[axis] = max(min(room, default=0.0), 0.0)
    return tuple(prices)


def geometry_of(moves: Moves, frame: Frame | None, rows: int, unit: float = 1.0) -> MoveGeometry:
    return _geometry_of(moves, frame, rows, unit, ground_of(frame))


@lru_cache(maxsize=64)
def _geometry_of(moves: Moves, frame: Frame | None, rows: int, unit: float, _: object) -> MoveGeometry:
    """Equal frames may lie under maps of which only one is measured on the ground."""
    return MoveGeometry(moves, frame, rows, unit)
