"""Reads what lies between a maze's posts: fences, tiles, and the gaps in its outer wall."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gridwave.errors import InputError
from gridwave.formats.request import Found, Request
from gridwave.formats.text.line_mazes.glyphs import BARS, DASHES, JOINTS, LINES, Chars, among
from gridwave.formats.text.line_mazes.lattice import Lattice
from gridwave.grid import planes
from gridwave.grid.cells import CellArray
from gridwave.grid.conventions import Conventions
from gridwave.grid.fences import Fences
from gridwave.grid.grid import data_of, from_data, of_tiles
from gridwave.grid.moves import Offset
from gridwave.grid.planes import Mask
from gridwave.grid.tiles import DEFAULT_WALLS, Tiles, read_tiles

_SPACE, _FLOOR = ord(" "), ord(".")
_TRAIL = ".*·•"  # a route that is drawn through the gaps
_POINTERS = "<>^v←→↑↓"


class NotCellsError(InputError):
    """The lines are sound, but the tiles don't lie one to a cell."""


class _Stops(NamedTuple):
    """For each side between two rows of cells, or above or below them all, whether it stops a move."""

    onward: Mask
    back: Mask

    @property
    def gaps(self) -> Mask:
        return ~(self.onward | self.back)


class Cells(NamedTuple):
    tiles: Tiles
    across: _Stops
    down: _Stops

    def found(self, request: Request) -> Found:
        tiles, across, down = self
        walls, costs = request.get("walls"), request.get("costs")
        grid = of_tiles(tiles, walls, costs, request.get("moves", 4), charge=request.get("charge", "enter"))
        sides = _sides(across, (1, 0), (-1, 0)) | {side: mask.T for side, mask in _sides(down, (0, 1), (0, -1)).items()}
        packed = {side: planes.pack(grid.shape, mask.__getitem__) for side, mask in sides.items()}
        has_one_way = any((stops.onward != stops.back).any() for stops in (across, down))
        fenced = from_data(replace(data_of(grid), fences=Fences(packed, has_one_way)))
        openings = _openings(across, down) + [cells[:, ::-1].copy() for cells in _openings(down, across)]
        return Found(fenced, Conventions(openings=tuple(sorted(openings, key=lambda cells: cells[0].tolist()))))


def read_cells(lattice: Lattice) -> Cells:
    chars, height, width = lattice.chars, lattice.height, lattice.width
    _check_places(lattice)
    across = _stops(lattice, chars, height, width, DASHES, "v^")
    down = _stops(lattice, chars.T, width, height, BARS, "><")
    return Cells(_tiles(lattice), across, down)


def _check_places(lattice: Lattice) -> None:
    chars = lattice.chars
    on_row = (np.arange(chars.shape[0]) % lattice.height == 0)[:, None]
    on_col = np.arange(chars.shape[1]) % lattice.width == 0
    lines = (among(chars, DASHES) & ~on_row) | (among(chars, BARS) & ~on_col)
    lines |= among(chars, JOINTS) & ~(on_row & on_col)
    lines |= among(chars, lattice.post) & (on_row != on_col)
    if lines.any():
        raise lattice.broken(lines, "is out of line with the posts")
    tiles = ~among(chars, LINES + lattice.post + _TRAIL + _POINTERS + " ")
    is_inner = np.zeros(chars.shape, bool)
    is_inner[1:-1, 1:-1] = True
    misplaced = tiles & ((on_row & on_col) | ((on_row | on_col) & (is_inner | among(chars, DEFAULT_WALLS))))
    if misplaced.any():
        error = lattice.broken(misplaced, "lies on a wall's line, and not in a cell")
        # Were it read by characters, a letter in a wall would be a way through.
        raise error if tiles.sum() == misplaced.sum() or min(chars.shape) > 5 else NotCellsError(str(error))


def _stops(lattice: Lattice, chars: Chars, height: int, width: int, line: str, arrows: str) -> _Stops:
    """The sides that run along the rows of `chars`. An arrow in a wall points the way that it lets you through."""
    rows = chars[::height, 1:]
    sides = rows.reshape(len(rows), -1, width)[:, :, :-1]
    drawn, blank = among(sides, line), sides == _SPACE
    is_wall, has_line = drawn.all(axis=2), drawn.any(axis=2)
    is_whole = ~blank.any(axis=2)
    onward, back = (among(sides, arrow).any(axis=2) & is_whole for arrow in arrows)
    is_partial = has_line & ~is_wall & ~(onward ^ back)
    is_partial[[0, -1]] &= ~is_whole[[0, -1]]  # a letter may mark a door in the outer wall
    if is_partial.any():
        wrong = np.zeros(chars.shape, bool)
        row, col = np.argwhere(is_partial)[0]
        wrong[row * height, col * width + 1 + drawn[row, col].argmax()] = True
        raise lattice.broken(
            wrong if chars is lattice.chars else wrong.T, "draws only part of a wall between two posts"
        )
    # In the outer wall, an arrow shows the way in or out.
    onward[[0, -1]] = back[[0, -1]] = False
    return _Stops(onward=is_wall | back, back=is_wall | onward)


def _sides(stops: _Stops, onward: Offset, back: Offset) -> dict[Offset, Mask]:
    """The cells that can't be left each way. The outer wall is fenced too, so that it holds if the map wraps."""
    ahead, behind = stops.onward[1:].copy(), stops.back[:-1].copy()
    ahead[-1] = behind[0] = ahead[-1] | behind[0]
    return {onward: ahead, back: behind}


def _openings(across: _Stops, down: _Stops) -> list[CellArray]:
    """The gaps in the top and bottom walls. Neighbouring cells share one unless a wall parts them."""
    found = []
    for edge, row in ((0, 0), (-1, len(across.onward) - 2)):
        cols = np.flatnonzero(across.gaps[edge])
        starts = np.flatnonzero((np.diff(cols) > 1) | ~down.gaps[cols[1:], row]) + 1
        found += [np.stack([np.full_like(run, row), run], axis=1) for run in np.split(cols, starts) if len(run)]
    return found


def _tiles(lattice: Lattice) -> Tiles:
    chars, height, width = lattice.chars, lattice.height, lattice.width
    shape = (len(chars) - 1) // height, (chars.shape[1] - 1) // width
    blocks = chars[1:, 1:].reshape(shape[0], height, shape[1], width)[:, :-1, :, :-1]
    inside = blocks.transpose(0, 2, 1, 3).reshape(*shape, -1)
    is_solid = among(inside, DEFAULT_WALLS)
    is_part_filled = np.asarray(is_solid.any(axis=2) & ~is_solid.all(axis=2))
    if is_part_filled.any():
        raise _crowded(lattice, is_part_filled)
    # A route may run past a letter, and where the posts make several cells, so may a floor of dots.
    is_faint = among(inside, " *" if shape == (1, 1) else " " + _TRAIL.replace(".", "." * (height == 2)))
    tiles = np.where(is_faint, 0, inside).max(axis=2)
    is_crowded = (~is_faint & (inside != tiles[:, :, None])).any(axis=2)
    is_crowded |= (among(inside, "0123456789").sum(axis=2) > 1) | ((inside == _FLOOR).sum(axis=2) > width)
    tiles = np.where(tiles == 0, inside.max(axis=2), tiles)
    tiles[tiles == _SPACE] = _FLOOR
    _add_door_letters(lattice, tiles)
    if not is_crowded.any():
        return Tiles(tiles.astype(np.min_scalar_type(tiles.max())), characters=True)
    # Numbered cells: a number is one tile, however many digits it has.
    words = np.strings.strip(np.ascontiguousarray(inside).view(f"U{inside.shape[2]}")[:, :, 0])
    if shape == (1, 1) or not all(re.fullmatch(r"\d+(\.\d+)?", word) for word in np.unique(words[is_crowded])):
        raise _crowded(lattice, is_crowded)
    return read_tiles(np.where(is_crowded, words, tiles.view("U1")))


def _add_door_letters(lattice: Lattice, tiles: Chars) -> None:
    """A letter in a gap of the outer wall is the tile of the cell behind it."""
    for chars, cells, step in ((lattice.chars, tiles, lattice.width), (lattice.chars.T, tiles.T, lattice.height)):
        for edge in (0, -1):
            for place in np.flatnonzero(~among(chars[edge], LINES + lattice.post + _TRAIL + _POINTERS + " ")):
                if chr(cells[edge, place // step]) not in _TRAIL + chr(chars[edge, place]):
                    is_crowded = np.zeros(cells.shape, bool)
                    is_crowded[edge, place // step] = True
                    raise _crowded(lattice, is_crowded if cells is tiles else is_crowded.T)
                cells[edge, place // step] = chars[edge, place]


def _crowded(lattice: Lattice, cells: Mask) -> NotCellsError:
    row, col = np.argwhere(cells)[0].tolist()
    return NotCellsError(
        f"line {lattice.line_numbers[row * lattice.height + 1]}: cell ({row}, {col}) of this line-drawn maze holds "
        "more than one tile. Leave one letter in it."
    )
