"""Fences: thin walls along the sides of cells."""

from dataclasses import dataclass

import numpy as np

from gridwave._kernels import core
from gridwave.errors import InputError
from gridwave.grid import planes
from gridwave.grid.cells import CellArray, Shape
from gridwave.grid.moves import FOUR, Moves, Offset, offsets_by_line, stagger
from gridwave.pickling import Pickled


@dataclass(frozen=True, eq=False, repr=False)
class Fences(Pickled, pickled_as="Fences"):
    """For each side, by its offset, a plane of the cells that can't be left that way."""

    sides: dict[Offset, planes.Plane]
    has_one_way: bool
    hexes: str | None = None  # their kind, if some fence is on a side that only hexes have

    def check_fit(self, moves: Moves) -> None:
        has_diagonals = any(abs(down) == abs(right) == 1 for down, right in moves.offsets)
        if self.hexes and has_diagonals and moves.kind != self.hexes:
            raise InputError(f"This grid has fences between {self.hexes} hexes, and {moves!r} can't obey them.")


def with_more_fences(
    fences: Fences | None, shape: Shape, moves: Moves, a: CellArray, b: CellArray, one_way: bool
) -> Fences | None:
    sides, placed = dict(fences.sides) if fences else {}, np.zeros(len(a), bool)

    def stop(cells: CellArray, side: Offset) -> None:
        sides[side] = (
            core.with_bits(sides[side], cells, True, False) if side in sides else planes.of_cells(shape, cells)
        )

    for side, is_there in _sides_between(a, b, shape, moves).items():
        if is_there.any():
            placed |= is_there
            stop(a[is_there], side)
            if not one_way:
                stop(b[is_there], (-side[0], -side[1]))
    if not placed.all():
        first, second = (tuple(cells[placed.argmin()].tolist()) for cells in (a, b))
        raise InputError(f"A fence stands between neighbours that share a side, and {first} and {second} don't.")
    if not len(a):
        return fences
    hexes = str(moves.kind) if set(sides) - set(FOUR) and any(stagger(moves)) else fences and fences.hexes
    return Fences(sides, one_way or bool(fences and fences.has_one_way), hexes or None)


def _sides_between(a: CellArray, b: CellArray, shape: Shape, moves: Moves) -> dict[Offset, planes.Mask]:
    """For each side, the pairs in which b lies on that side of a. Around a wrap of two cells, it lies on two."""
    by_rows, by_cols = stagger(moves)
    by_line = offsets_by_line(moves) if by_rows or by_cols else (FOUR, FOUR)
    is_odd = (a[:, 0] * by_rows + a[:, 1] * by_cols) % 2 == 1
    differ = (a != b).any(axis=1)
    found = {}
    for side in dict.fromkeys([*by_line[0], *by_line[1]]):
        is_there = differ & np.where(is_odd, side in by_line[1], side in by_line[0])
        for axis, size in enumerate(shape):
            beside = a[:, axis] + side[axis]
            is_there &= (beside % size if moves.wrap[axis] else beside) == b[:, axis]
        found[side] = is_there
    return found
