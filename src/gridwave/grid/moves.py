"""The ways of moving from one cell to the next."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import MOST_MOVES
from gridwave.errors import InputError, brief, option
from gridwave.grid.cells import AXIS_NAMES, CellArray, Shape, is_integer
from gridwave.pickling import Pickled

Offset: TypeAlias = tuple[int, ...]
Offsets: TypeAlias = tuple[Offset, ...]

FOUR: Offsets = ((1, 0), (-1, 0), (0, 1), (0, -1))
EIGHT: Offsets = (*FOUR, (1, 1), (1, -1), (-1, 1), (-1, -1))
_KNIGHT: Offsets = ((-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1))
_LEFT, _RIGHT = (*FOUR, (1, -1), (-1, -1)), (*FOUR, (1, 1), (-1, 1))
_UP, _DOWN = (*FOUR, (-1, 1), (-1, -1)), (*FOUR, (1, 1), (1, -1))
SIX: Offsets = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
_EIGHTEEN: Offsets = (*SIX, *(offset for offset in product((1, -1, 0), repeat=3) if offset.count(0) == 1))
_TWENTY_SIX: Offsets = (*_EIGHTEEN, *product((1, -1), repeat=3))
_NEIGHBOURHOODS = [set(offsets) for offsets in (FOUR, EIGHT, SIX, _EIGHTEEN, _TWENTY_SIX)]
# The offsets from a cell on an even line, and on an odd one.
_KINDS: dict[int | str, tuple[Offsets, Offsets]] = {
    4: (FOUR, FOUR),
    8: (EIGHT, EIGHT),
    "octile": (EIGHT, EIGHT),
    "any": (EIGHT, EIGHT),  # or in a volume, those of 26 moves
    16: ((*EIGHT, *_KNIGHT), (*EIGHT, *_KNIGHT)),
    "knight": (_KNIGHT, _KNIGHT),
    "hex-odd-r": (_LEFT, _RIGHT),
    "hex-even-r": (_RIGHT, _LEFT),
    "hex-odd-q": (_UP, _DOWN),
    "hex-even-q": (_DOWN, _UP),
    6: (SIX, SIX),
    18: (_EIGHTEEN, _EIGHTEEN),
    26: (_TWENTY_SIX, _TWENTY_SIX),
}
_ALIASES: dict[int | str, int | str] = {"hex": "hex-odd-r", **{str(kind): kind for kind in (4, 8, 16, 6, 18, 26)}}
_SIDES_NEEDED = {"forbid": 2, "one": 1, "allow": 0}
_LONGEST_OFFSET = 2**30
_MOST_LISTED = 1 << 16  # offsets, counting repeats, since an iterator may never end


@dataclass(frozen=True, init=False, repr=False)
class Moves(Pickled, pickled_as="Moves"):
    """Which cells are one move apart, and how long each move is.

    `kind_or_offsets` is 4, 8, "octile", 16, "any", "knight", "hex" (the same as "hex-odd-r"), "hex-even-r",
    "hex-odd-q", "hex-even-q", or a list of (down, right) offsets. A one-cell diagonal needs both cells
    beside it open under `corners="forbid"`, one under "one" and none under "allow". `metric` is "steps"
    or "length"; by default octile moves, 16 moves and measured maps use lengths. `wrap` joins opposite
    edges: True, or a flag for each axis.

    With 16 moves, a knight's move slides: the two cells that it crosses must be open. It pays the mean of the three
    cells entered, or with `charge="mean"`, of all four. Over heights it is two halves, which meet at the mean height
    of the cells crossed. `offsets` lists the moves in the order that breaks ties.

    For a volume it is 6, 18, 26, or offsets of three numbers. A diagonal then needs every cell of its box open under
    "forbid", and under "one", some way round it by straight moves.

    "any" travels in straight lines at any angle, on a map or in a volume, and always by length. Its `offsets` are
    those of octile or 26 moves, which reach the same cells.

    >>> Moves(8, corners="allow", wrap=(False, True))
    Moves(8, corners='allow', wrap=(False, True))
    """

    kind: int | str | None
    offsets: Offsets
    corners: str
    metric: str | None
    wrap: tuple[bool, ...]

    def __init__(
        self,
        kind_or_offsets: int | str | Iterable[Iterable[int]],
        *,
        corners: str = "forbid",
        metric: str | None = None,
        wrap: bool | tuple[bool, ...] = False,
    ) -> None:
        if not isinstance(corners, str) or corners not in _SIDES_NEEDED:
            raise InputError(f'corners must be "forbid", "one" or "allow"; got {brief(corners)}.')
        if metric is not None and not (isinstance(metric, str) and metric in ("steps", "length")):
            raise InputError(f'metric must be "steps" or "length"; got {brief(metric)}.')
        kind, offsets = _read_kind(kind_or_offsets)
        if kind == "any" and isinstance(wrap, tuple | list) and len(wrap) == 3:
            offsets = _TWENTY_SIX
        wraps = as_wrap(wrap, len(offsets[0]))
        if kind == "any" and any(wraps):
            raise refusal_of_any(option("wrap"))
        if kind == "any" and metric == "steps":
            raise refusal_of_any(option("metric", "steps"))
        self.__dict__.update(kind=kind, offsets=offsets, corners=corners, metric=metric, wrap=wraps)

    def _parts(self) -> dict[str, Any]:
        options = {"corners": self.corners, "metric": self.metric, "wrap": self.wrap}
        return {"kind_or_offsets": self.kind or self.offsets, **options}

    def __hash__(self) -> int:
        return hash(self.kind or self.offsets)  # quick, since every search looks its moves up

    def __repr__(self) -> str:
        options = {"corners": "forbid", "metric": None, "wrap": (False,) * len(self.wrap)}
        shown = [f"{key}={getattr(self, key)!r}" for key in options if getattr(self, key) != options[key]]
        return f"Moves({', '.join([repr(self.kind or list(self.offsets)), *shown])})"


MovesLike: TypeAlias = Moves | int | str | Iterable[Iterable[int]]


def as_moves(moves: MovesLike) -> Moves:
    if isinstance(moves, Moves):
        return moves
    return _NAMED[moves] if type(moves) in (int, str) and moves in _NAMED else Moves(moves)


def moves_or_default(moves: MovesLike | None, shape: Shape) -> Moves:
    return moves_for((6 if len(shape) == 3 else 4) if moves is None else moves, shape)


def moves_for(given: MovesLike, shape: Shape) -> Moves:
    """As `as_moves`, but "any" takes the axes of the map."""
    moves = as_moves(given)
    if moves.kind == "any" and axes_of(moves) != len(shape):
        return changed(moves, wrap=(False,) * len(shape))
    return moves


def goes_any_way(moves: Moves) -> bool:
    return moves.kind == "any"


def refusal_of_any(what: str) -> InputError:
    advice = f"Use {option('moves', 'octile')}, or 26 moves in a volume."
    return InputError(f"{option('moves', 'any')} can't take {what}. {advice}")


def axes_of(moves: Moves) -> int:
    return len(moves.wrap)


def changed(moves: Moves, **options: Any) -> Moves:
    """The same moves with other `corners`, `metric` or `wrap`. An option that is None stays as it was."""
    if goes_any_way(moves) and options.get("wrap") is False:  # a plain False would lose the number of axes
        del options["wrap"]
    return Moves(**moves._parts() | {name: value for name, value in options.items() if value is not None})


def as_wrap(wrap: Any, axes: int = 2) -> tuple[bool, ...]:
    flags = tuple(wrap) if isinstance(wrap, tuple | list) else (wrap,) * axes
    if len(flags) != axes or not all(isinstance(side, int | np.bool_) and side in (0, 1) for side in flags):
        each = f"{'a pair' if axes == 2 else 'three'} of them for ({', '.join(AXIS_NAMES[-axes:])})"
        raise InputError(f"wrap must be True, False, or {each}; got {brief(wrap)}.")
    return tuple(map(bool, flags))


def stagger(moves: Moves) -> tuple[bool, bool]:
    """Whether the offsets alternate from row to row, and from column to column, as on hexes."""
    return str(moves.kind).endswith("-r"), str(moves.kind).endswith("-q")


def offsets_by_line(moves: Moves) -> tuple[Offsets, Offsets]:
    """The offsets from an even line, and from an odd one."""
    return _KINDS[moves.kind] if moves.kind and not goes_any_way(moves) else (moves.offsets, moves.offsets)


def line_shift(moves: Moves, line: int) -> float:
    """How far a row or column of hexes sits along its line, in cells."""
    return 0.5 * (any(stagger(moves)) and line % 2 == ("odd" in str(moves.kind)))


def displacements(moves: Moves, line: int) -> list[tuple[float, float]]:
    """Where each move really goes, in rows and columns, once hexes are shifted by half a cell."""
    by_rows, by_cols = stagger(moves)
    shift = line_shift(moves, line + 1) - line_shift(moves, line)
    return [
        (down + shift * (by_cols and right != 0), right + shift * (by_rows and down != 0))
        for down, right in offsets_by_line(moves)[line]
    ]


def goes_by_length(moves: Moves, is_measured: bool) -> bool:
    """Whether a move has its true length, or else counts 1."""
    return moves.metric == "length" if moves.metric else is_measured or moves.kind in ("octile", 16, "any")


def slides(moves: Moves) -> bool:
    """Whether the knight's moves among these cross the cells between their ends, and don't jump."""
    return moves.kind == 16


@lru_cache(64)
def sides_needed(moves: Moves) -> int:
    """The open cells that a one-cell diagonal needs beside it. In a volume, 2 is all of them and 1 is a way round."""
    has_corners = any(max(map(abs, offset)) == 1 < sum(map(abs, offset)) for offset in moves.offsets)
    return _SIDES_NEEDED[moves.corners] if has_corners and not any(stagger(moves)) else 0


def neighbour_count(moves: Moves) -> int:
    """4, 8, 6, 18 or 26 if the offsets are just those neighbours, in any order; else 0."""
    return len(moves.offsets) if set(moves.offsets) in _NEIGHBOURHOODS else 0


def opposite(offset: Offset) -> Offset:
    return tuple(-part for part in offset)


def wrapped_steps(moves: Moves, shape: Shape, cells: CellArray) -> NDArray[np.bool_]:
    """For each step of a path, whether it goes around a wrapped edge."""
    return np.asarray(((2 * np.abs(np.diff(cells, axis=0)) > shape) & moves.wrap).any(axis=1))


def is_reversible(moves: Moves) -> bool:
    return moves.kind is not None or all(opposite(offset) in moves.offsets for offset in moves.offsets)


def check_fit(moves: Moves, shape: Shape) -> None:
    if axes_of(moves) < len(shape):
        raise InputError(f"{moves!r} is for a 2-D map. A volume takes 6, 18 or 26 moves, or offsets of three numbers.")
    if axes_of(moves) > len(shape):
        hint = f" For hexes, use {option('moves', 'hex')}." * (moves.kind == 6)
        raise InputError(f"{moves!r} is for a volume, and this map is 2-D: it takes moves such as 4 or 8.{hint}")
    for axis, lines in enumerate(("rows", "columns")):
        if moves.wrap[axis] and stagger(moves)[axis] and shape[axis] % 2:
            raise InputError(
                f"{moves.kind} hexes can wrap only over an even number of {lines}; the map has {shape[axis]}."
            )


def _read_kind(given: Any) -> tuple[int | str | None, Offsets]:
    if isinstance(given, str) or is_integer(given):
        kind = given if isinstance(given, str) else int(given)
        kind = _ALIASES.get(kind, kind)
        if kind in _KINDS:
            return kind, _KINDS[kind][0]
    else:
        try:
            offsets = [tuple(islice(offset, 4)) for offset in islice(given, _MOST_LISTED + 1)]
        except TypeError:
            offsets = []
        if len(offsets) > _MOST_LISTED:
            raise InputError(f"There may be {MOST_MOVES} offsets at most; got more than {_MOST_LISTED:,}.")
        if set(map(len, offsets)) in ({2}, {3}) and all(is_integer(part) for offset in offsets for part in offset):
            return None, _checked_offsets(tuple(dict.fromkeys(tuple(map(int, offset)) for offset in offsets)))
    kinds = ", ".join(repr(kind) for kind in [*_KINDS, "hex"] if kind not in (6, 18, 26))
    raise InputError(
        f"moves must be one of {kinds}, or a list of (down, right) offsets; or for a volume, 6, 18, 26 or offsets of "
        f"three numbers. Got {brief(given)}."
    )


def _checked_offsets(offsets: Offsets) -> Offsets:
    if (still := (0,) * len(offsets[0])) in offsets:
        raise InputError(f"The offset {still} goes nowhere; leave it out of the moves.")
    if len(offsets) > MOST_MOVES:
        raise InputError(f"There may be {MOST_MOVES} offsets at most; got {len(offsets)}.")
    if any(abs(part) > _LONGEST_OFFSET for offset in offsets for part in offset):
        raise InputError(f"An offset may span {_LONGEST_OFFSET:,} cells at most; got {brief(offsets)}.")
    return offsets


_NAMED: dict[object, Moves] = {kind: Moves(kind) for kind in [*_KINDS, *_ALIASES]}
