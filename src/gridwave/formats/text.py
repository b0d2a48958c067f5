"""Maps drawn in characters, and tables of tiles or numbers."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from gridwave.errors import InputError, brief
from gridwave.formats import layout
from gridwave.formats.captions import MARKERS
from gridwave.formats.files import Source, plain_newlines
from gridwave.formats.rasters import Raster
from gridwave.grid import Grid
from gridwave.grid.grid import of_tiles
from gridwave.grid.moves import MovesLike
from gridwave.grid.tiles import DEFAULT_WALLS, CostsLike, Tiles, WallsLike, as_number, from_rows, name_of, read_tiles


def parse(
    text: str,
    *,
    walls: WallsLike = None,
    costs: CostsLike = None,
    sep: str | None = None,
    moves: MovesLike = 4,
) -> Grid:
    """A grid from text. Cells are packed, or separated by spaces, tabs, commas or semicolons.

    `sep` overrides the guess; "" means packed. `walls` and `costs` are as in `Grid.from_tiles`.

    >>> parse('''
    ...     S . #
    ...     . . G
    ... ''').find("G")
    (1, 2)
    """
    if not isinstance(text, str):
        raise InputError(f"parse takes a string; got {brief(text)}. For a list of rows, use Grid.from_tiles.")
    return grid_of(_tiles(plain_newlines(text.removeprefix("\ufeff")), sep), walls, costs, moves)


def read_text(
    source: Source,
    walls: WallsLike = None,
    costs: CostsLike = None,
    sep: str | None = None,
    charge: str | None = None,
) -> Grid:
    return grid_of(_tiles(source.text(), sep), walls, costs, charge=charge, needs_walls=source.needs_walls)


def read_raster(source: Source, sep: str | None = None) -> Raster:
    return Raster(_tiles(source.text(), sep))


def grid_of(
    tiles: Tiles,
    walls: WallsLike,
    costs: CostsLike,
    moves: MovesLike = 4,
    *,
    charge: str | None = None,
    needs_walls: bool = True,
) -> Grid:
    """As `Grid.from_tiles`, but it refuses to guess where the walls are plainly something other than "#"."""
    is_open_question = walls is None and not isinstance(costs, Mapping)
    drawn = _other_walls(tiles, costs) if is_open_question and tiles.is_text else []
    if is_open_question and not needs_walls and (drawn or not tiles.is_text):
        walls = []
    elif drawn:
        raise InputError(
            f"The map has no '#', and seems to be drawn with {', '.join(map(brief, drawn[:8]))}. Name the walls, "
            f"as in --walls {brief(_likely_walls(drawn))} (walls= in Python), or pass --walls '' if it has none."
        )
    if charge is not None and costs is None:
        raise InputError("charge says how costs are paid, and this map has none. Pass costs too.")
    return of_tiles(tiles, walls, costs, moves, charge=charge or "enter")


def _other_walls(tiles: Tiles, costs: CostsLike) -> list[str]:
    used = set(map(str, tiles.legend))
    if used & set(DEFAULT_WALLS):
        return []
    numbers = {tile for tile in used if as_number(tile) is not None}
    if costs is None and ({"0", "1"} <= used or (numbers and used - numbers <= set(MARKERS))):
        return sorted(numbers)
    lines = {tile for tile in used if re.fullmatch("[-+|_\u2500-\u257f]", tile)}
    solid = {tile for tile in used if re.fullmatch("[*%■▓▒⬛\uff03]|wall", tile, re.IGNORECASE)}
    # X beside x is a door with its key, and beside many letters it is just one more.
    crosses = used & set("Xx") if len(used & set("Xx")) == 1 and len(used - numbers) < 12 else set()
    return sorted(solid | crosses | (lines if len(lines) > 1 else set())) or (_fence(tiles) if costs is None else [])


def _fence(tiles: Tiles) -> list[str]:
    """The tile that makes up most of the border around a floor of dots or spaces, if one does."""
    values = tiles.values
    if min(tiles.shape) < 3 or not {".", " "} & set(tiles.legend):
        return []
    kinds, counts = np.unique(np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]]), return_counts=True)
    tile = str(tiles.legend[tiles.distinct.searchsorted(kinds[counts.argmax()])])
    return [tile] if counts.max() > 0.75 * counts.sum() and tile not in ". <>^v" else []


def _likely_walls(drawn: list[str]) -> str:
    return "1" if as_number(drawn[0]) is not None else "".join(drawn[:8])


def _tiles(text: str, sep: str | None) -> Tiles:
    if sep is not None and not (isinstance(sep, str) and len(sep) <= 1 and sep not in ("\n", "\r", '"')):
        raise InputError(f'sep must be one character, or "" for packed cells; got {brief(sep)}.')
    lines, sep = layout.find_grid(text, sep)
    if not sep:
        return from_rows(layout.packed_rows(lines))
    lines, rows = layout.table_rows(lines, sep)
    words = set().union(*rows)
    numbers = _numbers(words)
    if len(numbers) < len(words - {""}):
        spelt = {word: name_of(numbers[word]) if word in numbers else word or " " for word in words}
        return read_tiles([[spelt[word] for word in row] for row in rows])
    if "" in words:
        row = next(index for index, row in enumerate(rows) if "" in row)
        number, col = lines[row].number, rows[row].index("") + 1
        raise InputError(f"line {number}: value {col} is empty. Write a number there, or nan for a wall.")
    whole = all(abs(number) < 2**53 and number == int(number) for number in numbers.values())
    return Tiles(np.array([[numbers[word] for word in row] for row in rows], np.int64 if whole else np.float64))


def _numbers(words: set[str]) -> dict[str, Any]:
    """The value of each word that is a number. Where commas don't separate cells, they are decimal commas."""
    commas = {word for word in words if "," in word and re.fullmatch(r"[-+]?\d+,\d+([eE][-+]?\d+)?", word)}
    if commas and any(re.fullmatch(r"[-+]?\d+\.\d+", word) for word in words):
        raise InputError(f"Numbers have both commas, as in {brief(min(commas))}, and points. Use one decimal mark.")
    if commas and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", word) for word in commas):
        raise InputError(f"{brief(min(commas))} could be a decimal or a thousand. Write it with a point, or no comma.")
    values = {
        word: as_number(word.replace(",", ".") if word in commas else word.replace("\u2212", "-")) for word in words
    }
    values |= {word: int(word.lower() == "true") for word in words if word.lower() in ("true", "false")}
    # A whole number too long for a float is as good as infinite.
    return {
        word: value if abs(value) < 1e300 else float(str(value)) for word, value in values.items() if value is not None
    }
