"""Maps drawn in characters, and tables of tiles or numbers."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from gridwave.errors import InputError, brief, warn
from gridwave.formats import layout, wall_tiles
from gridwave.formats.files import Source, plain_newlines
from gridwave.formats.line_mazes.glyphs import BARS, DASHES, LINES, among
from gridwave.formats.rasters import Raster, with_spacing
from gridwave.grid import Grid
from gridwave.grid.grid import of_tiles
from gridwave.grid.moves import MovesLike
from gridwave.grid.planes import Mask
from gridwave.grid.tiles import DEFAULT_WALLS, CostsLike, Tiles, WallsLike, as_number, from_rows, name_of, read_tiles
from gridwave.runtime import memory
from gridwave.runtime.memory import guarded

if TYPE_CHECKING:
    from gridwave.formats.line_mazes.cells import Maze

LONGEST_CELL = 256  # characters


@guarded
def parse(
    text: str,
    *,
    walls: WallsLike = None,
    costs: CostsLike = None,
    sep: str | None = None,
    moves: MovesLike = 4,
    spacing: Sequence[float] | None = None,
) -> Grid:
    """A grid from text. Cells are packed, or separated by spaces, tabs, commas or semicolons.

    `sep` overrides the guess; "" means packed. `walls` and `costs` are as in `Grid.from_tiles`.
    With none of the three, a maze drawn with lines, such as +--+, is read as cells with fences.
    `spacing` is the height and the width of a cell.

    >>> parse('''
    ...     S . #
    ...     . . G
    ... ''').find("G")
    (1, 2)
    """
    if not isinstance(text, str):
        raise InputError(f"parse takes a string; got {brief(text)}. For a list of rows, use Grid.from_tiles.")
    text = plain_newlines(text.removeprefix("\ufeff"))
    if walls is None and costs is None and sep is None and (maze := _maze(text, moves)):
        return with_spacing(maze.grid, spacing)
    tiles = _tiles(text, sep, walls)
    grid = grid_of(tiles, walls, costs, moves, surround=_framed(tiles, walls, costs, sep))
    _check_lines_are_named(text, tiles, walls, costs)
    return with_spacing(grid, spacing)


def read_text(
    source: Source,
    walls: WallsLike = None,
    costs: CostsLike = None,
    sep: str | None = None,
    charge: str | None = None,
) -> Grid:
    text = source.text()
    if walls is None and costs is None and sep is None and charge is None:
        text = _maze_text(source, text)
        if maze := _maze(text, source.moves):
            source.openings = maze.openings
            return maze.grid
    tiles = _tiles(text, sep, walls)
    surround = _framed(tiles, walls, costs, sep)
    grid = grid_of(tiles, walls, costs, charge=charge, needs_walls=source.needs_walls, surround=surround)
    _check_lines_are_named(text, tiles, walls, costs)
    return grid


def read_raster(source: Source, sep: str | None = None) -> Raster:
    return Raster(_tiles(source.text(), sep))


def grid_of(
    tiles: Tiles,
    walls: WallsLike,
    costs: CostsLike,
    moves: MovesLike | None = None,
    *,
    charge: str | None = None,
    needs_walls: bool = True,
    surround: Mask | None = None,
) -> Grid:
    """As `Grid.from_tiles`, but it refuses to guess where the walls are plainly something other than "#"."""
    is_open_question = walls is None and not isinstance(costs, Mapping)
    drawn = wall_tiles.other_walls(_as_one_sheet(tiles), costs) if is_open_question and tiles.is_text else []
    if is_open_question and not needs_walls and (drawn or not tiles.is_text):
        walls = []
    elif drawn:
        raise wall_tiles.unnamed_walls(_as_one_sheet(tiles), drawn)
    if charge is not None and costs is None:
        raise InputError("charge says how costs are paid, and this map has none. Pass costs too.")
    return of_tiles(tiles, walls, costs, moves, charge=charge or "enter", missing=surround)


def _as_one_sheet(tiles: Tiles) -> Tiles:
    """A volume's layers, one below the other."""
    if len(tiles.shape) == 2:
        return tiles
    return Tiles(tiles.values.reshape(-1, tiles.shape[-1]), characters=tiles.characters)


def _framed(tiles: Tiles, walls: WallsLike, costs: CostsLike, sep: str | None) -> Mask | None:
    """The frame that is wall. With an option it stays as it is drawn, which gets a warning."""
    frame = wall_tiles.frame_of(tiles) if walls is None else None
    if frame is None:
        return None
    is_plain = costs is None and sep is None
    lines = tiles.values[1:-1, 1:-1] if is_plain else tiles.values
    unpriced = "".join(set(DASHES + BARS) - set(costs if isinstance(costs, Mapping) else ()))
    if among(lines, unpriced).any():
        named = wall_tiles.advice(tiles, sorted(set(DEFAULT_WALLS) & set(map(str, tiles.legend))))
        where = "inside this map's frame" if is_plain else "around this map"
        warn(f"The lines {where} are open cells. If they are walls, pass --walls {named}.")
    return frame if is_plain else None


def _maze(text: str, moves: MovesLike) -> "Maze | None":
    if not any(glyph in text for glyph in LINES):
        return None
    from gridwave.formats.line_mazes.reading import read_maze

    return read_maze(text, moves)


def _check_lines_are_named(text: str, tiles: Tiles, walls: WallsLike, costs: CostsLike) -> None:
    """With an option, a maze is read by its characters, and a line that isn't named as a wall is a way through."""
    if not tiles.characters or (walls is None and not isinstance(costs, Mapping)):
        return
    named = [str(tile) for tile in tiles.names(DEFAULT_WALLS if walls is None else walls)]
    unnamed = set(tiles.legend) & set(DASHES + BARS) - {*named, *(costs if isinstance(costs, Mapping) else ())}
    has_warned = walls is None and wall_tiles.frame_of(tiles) is not None
    if not named or not unnamed or has_warned:
        return
    from gridwave.formats.line_mazes.reading import is_maze

    if is_maze(text):
        advice = wall_tiles.advice(tiles, [tile for tile in named if tile in tiles.legend])
        warn(f"With walls or costs, each character is a cell, and this maze's lines are open. Pass --walls {advice}.")


def _maze_text(source: Source, text: str) -> str:
    """DOS's box characters, which pass for accented capitals in Windows' encoding."""
    if not re.search("[ÚÉÕÖÀÈÔÓ][ÄÍÂË]|[ÄÍ][¿»Ù¼]", text):
        return text
    data = source.head(-1)
    is_windows = data.decode("cp1252", "replace").rstrip("\x1a").split() == text.split()
    return plain_newlines(data.decode("cp437").rstrip("\x1a")) if is_windows else text


def _tiles(text: str, sep: str | None, walls: WallsLike = None) -> Tiles:
    if sep is not None and not (isinstance(sep, str) and len(sep) <= 1 and sep not in ("\n", "\r", '"')):
        raise InputError(f'sep must be one character, or "" for packed cells; got {brief(sep)}.')
    is_guessed = sep is None
    lines, sep = layout.find_grid(text, sep)
    if is_guessed and sep == " " and _is_packed_digits([line.text.strip() for line in lines], walls):
        sep = ""
    if not sep:
        return from_rows(layout.packed_rows(lines))
    lines, rows = layout.table_rows(lines, sep)
    words = dict.fromkeys(chain.from_iterable(rows)).keys()  # a set would scatter the reading of them over memory
    numbers = _numbers(words)
    if len(numbers) < len(words) - ("" in words):
        spelt = {word: name_of(numbers[word]) if word in numbers else word or " " for word in words}
        check_words(max(words - numbers.keys(), key=len), len(rows) * len(rows[0]))
        return read_tiles([[spelt[word] for word in row] for row in rows])
    if "" in words:
        row = next(index for index, row in enumerate(rows) if "" in row)
        number, col = lines[row].number, rows[row].index("") + 1
        raise InputError(f"line {number}: value {col} is empty. Write a number there, or nan for a wall.")
    whole = all(abs(number) < 2**53 and number == int(number) for number in numbers.values())
    return Tiles(np.array([[numbers[word] for word in row] for row in rows], np.int64 if whole else np.float64))


def check_words(longest: str, cells: int) -> None:
    """In an array of words, every cell takes the room of the longest."""
    if len(longest) > LONGEST_CELL:
        raise InputError(
            f"The cell {brief(longest)} has {len(longest):,} characters, and a cell may have up to {LONGEST_CELL}."
        )
    memory.require(16 * len(longest) * cells, "A table with words this long", "Give its tiles shorter names.")


def _is_packed_digits(rows: list[str], walls: WallsLike) -> bool:
    """Whether what looks like one column of decimals is rows of digits and dots."""
    if len(set(map(len, rows))) > 1 or not all(re.fullmatch(r"[\d.]+", row) for row in rows):
        return False
    named = walls if isinstance(walls, str | list | tuple | set) else ()
    names_dot = "." in named and not (isinstance(named, str) and re.search(r"\d\.\d", named))
    if names_dot or any(re.match(r"0\d", row) for row in rows):
        return True
    if walls is not None:
        warn("Each line was read as one decimal. If each character is a cell, pass --sep ''.")
    return False


def _numbers(words: Collection[str]) -> dict[str, Any]:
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
