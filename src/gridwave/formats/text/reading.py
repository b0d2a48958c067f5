"""Maps drawn in characters, and tables of tiles or numbers."""

import json
import re
from collections.abc import Mapping

from gridwave.errors import InputError, brief, option
from gridwave.formats.arrays.json_and_npy import of_lists
from gridwave.formats.raster import Raster
from gridwave.formats.request import Found, Request
from gridwave.formats.text import unnamed_walls
from gridwave.formats.text.line_mazes.glyphs import BARS, DASHES, LINES, among
from gridwave.formats.text.rows import NAME, find_grid, packed_rows
from gridwave.formats.text.tables import read_table
from gridwave.grid.arrays import as_count
from gridwave.grid.tiles import DEFAULT_WALLS, Tiles, WallsLike, from_rows


def read_text(request: Request) -> Raster | Found:
    text, walls, sep = request.source.text(), request.get("walls"), request.get("sep")
    skip = as_count(request.get("skip"), "skip", 0) if request.has("skip") else None
    if skip:  # the lines stay, empty, so that messages count as an editor does
        *skipped, text = (text + "\n").split("\n", min(skip, len(text) + 1))
        text = "\n" * len(skipped) + text
    if sep is None and (lists := _as_lists(text)):
        return of_lists(lists, request)
    if request.holds != "costs":
        return Raster(_tiles(text, sep, skip))
    if not request.has("sep", "skip", "charge") and "height" in text[:400].lower():
        from gridwave.formats.text.moving_ai import HEADER, read_map  # which start-up can do without

        if HEADER.search(text[:400]):
            return read_map(request)
    if not any(glyph in text for glyph in LINES):
        return Raster(_tiles(text, sep, skip, walls), "tiles")
    return _with_lines(text, request, skip)


def _as_lists(text: str) -> list[object] | None:
    """A list of rows, in JSON or in Python's quotes."""
    if not (start := re.match(rf"""{NAME}(?=\[\s*+["'[])""", text)):
        return None
    body = text[start.end() :].rstrip("; \n")
    try:
        lists: list[object] = json.loads(body if '"' in body else body.replace("'", '"'))
    except (ValueError, RecursionError):
        return None
    return lists


def _with_lines(text: str, request: Request, skip: int | None) -> Raster | Found:
    """The lines of a maze or a frame are walls, unless the options name some of them, or say that nothing is."""
    from gridwave.formats.text.line_mazes.reading import is_maze, read_maze

    walls, costs, sep = map(request.get, ("walls", "costs", "sep"))
    blocked = list(DEFAULT_WALLS) if walls is None else list(map(str, from_rows([LINES]).names(walls)))
    named = {*blocked, *(costs if isinstance(costs, Mapping) else ())}
    are_walls = bool(blocked) and named.isdisjoint(LINES)
    if are_walls and sep is None and (maze := read_maze(text, request)):
        return maze
    tiles = _tiles(text, sep, skip, walls)
    if not tiles.characters or not blocked:
        return Raster(tiles, "tiles")
    is_told = walls is not None or isinstance(costs, Mapping)
    has_walls = is_told or not set(tiles.legend).isdisjoint(DEFAULT_WALLS)  # or else it is refused for having none
    frame = unnamed_walls.framing_lines(tiles) if are_walls and has_walls else None
    unnamed = among(tiles.values, "".join(set(DASHES + BARS) - named))
    if (unnamed & ~frame).any() if frame is not None else is_told and unnamed.any() and is_maze(text):
        advice = unnamed_walls.advice(tiles, [tile for tile in blocked if tile in tiles.legend])
        raise InputError(
            f"Each character of this map is a cell, and some of its lines would be open. If they are walls, pass "
            f"{advice}. If not, price them with {option('costs')}."
        )
    return Raster(tiles, "tiles", missing=frame)


def _tiles(text: str, sep: str | None, skip: int | None, walls: WallsLike = None) -> Tiles:
    if sep is not None and not (isinstance(sep, str) and len(sep) <= 1 and sep not in ("\n", "\r", '"')):
        raise InputError(f'sep must be one character, or "" for packed cells; got {brief(sep)}.')
    is_guessed = sep is None
    lines, sep = find_grid(text, sep, skip)
    if is_guessed and sep == " " and _is_packed_digits([line.text.strip() for line in lines], walls):
        sep = ""
    if not sep:
        return from_rows(packed_rows(lines))
    return read_table(lines, sep)


def _is_packed_digits(rows: list[str], walls: WallsLike) -> bool:
    """Whether what looks like one column of decimals is rows of digits and dots."""
    if len(set(map(len, rows))) > 1 or not all(re.fullmatch(r"[\d.]+", row) for row in rows):
        return False
    named = walls if isinstance(walls, str | list | tuple | set) else ()
    names_dot = "." in named and not (isinstance(named, str) and re.search(r"\d\.\d", named))
    if names_dot or any(re.match(r"0\d", row) for row in rows):
        return True
    raise InputError(
        f"{brief(rows[0])} could be one decimal, or a cell for each character. "
        f"Pass {option('sep', ',')} for a column of numbers, or {option('sep', '')} for packed cells."
    )
