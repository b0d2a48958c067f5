"""What a kind of move amounts to in one frame: the kernels' table, the lengths, and a bound for A*."""

import math
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import MoveTable
from gridwave.errors import InputError
from gridwave.grid import Frame, Moves
from gridwave.grid import moves as kinds
from gridwave.grid.nearest import span


class MoveGeometry:
    def __init__(self, moves: Moves, frame: Frame | None, rows: int) -> None:
        self.moves, self._frame, self._rows = moves, frame, rows
        self.offsets = kinds.offsets_by_line(moves)
        self.table = MoveTable(*self.offsets, kinds.stagger(moves), moves.wrap, kinds.sides_needed(moves))
        self.is_reversible = kinds.is_reversible(moves)
        by_length = moves.kind == "octile" or (frame is not None and frame.measured)
        self.counts_steps = moves.metric == "steps" or (moves.metric is None and not by_length)
        self.ones = np.ones((1, len(moves.offsets)))
        self.lengths = self.ones if self.counts_steps else self._measure()
        self.counts_steps |= not (frame and frame.measured) and bool((self.lengths == 1).all())
        self.shortest, self.longest = float(self.lengths.min()), float(self.lengths.max())
        self.is_even = self.longest <= self.shortest * (1 + 1e-14)
        # 4 or 8, if those are the offsets and the edges don't wrap
        self.neighbours = 0 if any(moves.wrap) else kinds.neighbour_count(moves)
        self.is_octile = self.neighbours == 8 and np.allclose(
            self.lengths, self.shortest * np.hypot(*np.transpose(moves.offsets)), rtol=1e-14, atol=0
        )

    @cached_property
    def axis_lengths(self) -> tuple[float, float, float] | None:
        """The lengths of a move down, across and diagonally, if those three say it all."""
        by_kind = {(abs(down), abs(right)): 0.0 for down, right in kinds.EIGHT}
        offsets = [(abs(down), abs(right)) for down, right in self.moves.offsets]
        by_kind |= zip(offsets, self.lengths[0].tolist(), strict=True)
        if not self.neighbours or (self.lengths != [by_kind[offset] for offset in offsets]).any():
            return None
        return by_kind[1, 0], by_kind[0, 1], by_kind[1, 1]

    def _measure(self) -> NDArray[np.float64]:
        rows = np.arange(self._rows)[:, None]
        even, odd = (
            np.atleast_2d(span(self._frame, self.moves, rows, *np.transpose(kinds.displacements(self.moves, line))))
            for line in (0, 1)
        )
        if not np.allclose(even, odd, rtol=1e-9, atol=0):
            raise InputError("Hexes have no single length in this frame. Use metric='steps'.")
        if any(kinds.stagger(self.moves)) and not (self._frame and self._frame.measured):
            return self.ones
        return np.ascontiguousarray(even)

    @cached_property
    def reverse(self) -> "MoveGeometry":
        """The gait that undoes this one."""
        if self.is_reversible:
            return self
        offsets = [(-down, -right) for down, right in self.moves.offsets]
        moves = Moves(offsets, corners=self.moves.corners, metric=self.moves.metric, wrap=self.moves.wrap)
        return MoveGeometry(moves, self._frame, self._rows)

    @cached_property
    def step_bound(self) -> tuple[float, ...]:
        """In multiples of 2**-20, so that its sums are exact and a step changes them by 1 at most."""
        return tuple(math.floor(price * 2**20) / 2**20 for price in self._bound(self.ones[0]))

    @cached_property
    def length_bound(self) -> tuple[float, ...]:
        return self._bound(self.lengths.min(axis=0))

    def _bound(self, lengths: NDArray[np.float64]) -> tuple[float, ...]:
        """Two pairs of prices, per row and per column, that no move undercuts.

        The first pair charges all that it can for rows, and the second for columns. For octile moves
        they are (1, 0.41) and (0.41, 1), and the larger of the two totals is the octile distance.
        """
        moves = [
            (abs(down), abs(right), float(length))
            for offsets in self.offsets
            for (down, right), length in zip(offsets, lengths, strict=True)
        ]
        per_row, per_col = _prices(moves)
        other_col, other_row = _prices([(cols, rows, length) for rows, cols, length in moves])
        return per_row, per_col, other_row, other_col


def _prices(moves: list[tuple[int, int, float]]) -> tuple[float, float]:
    first = min((length / major for major, _, length in moves if major), default=0.0)
    second = min(((length - first * major) / minor for major, minor, length in moves if minor), default=0.0)
    return first, max(second, 0.0)


geometry_of = lru_cache(maxsize=64)(MoveGeometry)
