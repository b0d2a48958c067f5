"""Notices walls that are drawn with something other than "#", and words the advice that names them."""

import re

import numpy as np

from gridwave.errors import InputError, brief, option
from gridwave.formats.text.line_mazes.glyphs import BARS, DASHES, LINES, among
from gridwave.grid.planes import Mask
from gridwave.grid.tiles import DEFAULT_WALLS, MARKERS, CostsLike, Tiles, as_number
from gridwave.runtime.slices import bands

_LINE = "[-+|_\u2500-\u257f]"
_SOLID = "(?i)[*%■▓▒⬛\uff03]|wall"
_LISTED = 8


def other_walls(tiles: Tiles, costs: CostsLike) -> list[str]:
    """The tiles that seem to be the walls of a map with no "#"."""
    used = list(map(str, tiles.legend))
    words = {tile for tile, number in zip(used, tiles.numbers, strict=True) if number is None}
    if words & set(DEFAULT_WALLS):
        return []
    numbers = set(used) - words if costs is None else set()
    if {"0", "1"} <= numbers or (numbers and words <= set(MARKERS)):
        return sorted(numbers)
    lines = _matching(_LINE, words)
    drawn = sorted(_solid(words) | (lines if len(lines) > 1 else set()))
    return drawn if drawn or costs is not None else _border(tiles) or _rarest(tiles, set(used))


def refusal(tiles: Tiles, drawn: list[str]) -> InputError:
    shown = ", ".join(map(brief, drawn[:_LISTED])) + (" and more" if len(drawn) > _LISTED else "")
    return InputError(
        f"The map has no '#', and seems to be drawn with {shown}. Name the walls, "
        f"as in {advice(tiles, drawn)}, or pass {option('walls', '')} if it has none."
    )


def advice(tiles: Tiles, drawn: list[str]) -> str:
    """The option that names the walls, in full: any piece of a wall that it left out would be a way through."""
    used = set(map(str, tiles.legend))
    numbers = {tile: number for tile in drawn if (number := as_number(tile)) is not None}
    walls = _solid(used) | _matching(f"{_LINE}|[\u2580-\u2590\u2592-\u259f]", used) | _posts(tiles)
    if numbers:
        walls.add("1" if "1" in numbers or len(numbers) == 1 else max(numbers, key=numbers.__getitem__))
    else:
        walls |= {*drawn, *_border(tiles)}
    return option("walls", ("" if tiles.characters else ",").join(sorted(walls)))


def framing_lines(tiles: Tiles) -> Mask | None:
    """The lines that frame a map, if some do. The frame may have doors."""
    values = tiles.values
    if not tiles.characters or min(tiles.shape) < 3:
        return None
    across, down = values[[0, -1], 1:-1], values[1:-1, [0, -1]]
    corners = values[[0, 0, -1, -1], [0, -1, 0, -1]]
    lines = LINES + "o" if among(corners, "o").all() else LINES
    dashes, bars, has_corners = among(across, lines), among(down, lines), among(corners, lines).all()
    is_lined = among(across, DASHES).any() and (has_corners or among(down, BARS).any())
    if not is_lined or 2 * (dashes.sum() + bars.sum()) <= dashes.size + bars.size:
        return None
    frame = np.zeros(tiles.shape, bool)
    frame[[0, -1]], frame[:, [0, -1]] = among(values[[0, -1]], lines), among(values[:, [0, -1]], lines)
    return frame


def _matching(pattern: str, used: set[str]) -> set[str]:
    return {tile for tile in used if re.fullmatch(pattern, tile)}


def _solid(used: set[str]) -> set[str]:
    # X beside x is a door with its key, and beside many letters it is just one more.
    others = {tile for tile in used if as_number(tile) is None and not re.fullmatch(_LINE, tile)}
    crosses = used & set("Xx") if len(used & set("Xx")) == 1 and len(others) < 12 else set()
    return _matching(_SOLID, used) | crosses


def _posts(tiles: Tiles) -> set[str]:
    """Characters that join one line to another, as the o of o---o does."""
    if not tiles.characters:
        return set()
    found: set[int] = set()
    for rows in bands(tiles.shape):
        band = tiles.values[rows]
        dashes = among(band, DASHES)
        is_beside = np.zeros(band.shape, bool)
        is_beside[:, 1:] |= dashes[:, :-1]
        is_beside[:, :-1] |= dashes[:, 1:]
        found.update(np.unique(band[is_beside]).tolist())
    corners = {chr(code) for code in tiles.values[[0, 0, -1, -1], [0, -1, 0, -1]].tolist()}
    touching = set(map(chr, found))
    floor = " " if " " in tiles.legend else "."
    return (touching & (corners | set("o=")) - set(MARKERS + floor)) | (corners & set("/\\"))


def _rarest(tiles: Tiles, used: set[str]) -> list[str]:
    """Between a start and a goal, with a few kinds of tile and no plain floor, one kind is likely to block."""
    kinds = sorted(used - set(MARKERS))
    if not (used & set("S@") and used & set("GE") and 2 <= len(kinds) <= 5) or used & set(". "):
        return []
    return [min(kinds, key=lambda tile: (tile not in "Ww", len(tiles.find_all(tile))))]


def _border(tiles: Tiles) -> list[str]:
    """The tile that makes up most of the border around a floor of dots or spaces, if one does."""
    values = tiles.values
    if min(tiles.shape) < 3 or not {".", " "} & set(tiles.legend):
        return []
    kinds, counts = np.unique(np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]]), return_counts=True)
    tile = str(tiles.legend[tiles.distinct.searchsorted(kinds[counts.argmax()])])
    return [tile] if counts.max() > 0.75 * counts.sum() and tile not in ". <>^v" else []
