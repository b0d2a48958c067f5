"""Finds the grid in a text: which lines hold it, and how each line splits into cells."""

import csv
import re
import textwrap
import warnings
from collections import Counter
from typing import NamedTuple

from gridwave import memory
from gridwave.errors import InputError, brief
from gridwave.grid.tiles import DEFAULT_WALLS

MARKERS = "SGE@"
_SAMPLE = 60  # lines are enough to guess from
_LONGEST_TITLE = 5
_LETTERS = r"[^\W\d_]{3}"
_NUMBER = r"[-+\u2212]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?|[-+]?(?i:inf|infinity|nan|true|false)"
_ATOM = re.compile(rf".?|{_NUMBER}")
_WORD = re.compile(rf"[\w/ -]*|{_NUMBER}")


class Line(NamedTuple):
    number: int
    text: str


def find_grid(text: str, sep: str | None) -> tuple[list[Line], str]:
    """The grid's lines, and what separates their cells: "" if they are packed."""
    lines = _trimmed([Line(*line) for line in enumerate(text.replace("\xa0", " ").split("\n"), 1)], "")
    if len(lines) > 1 and re.fullmatch("sep=.", lines[0].text):  # a spreadsheet's hint
        sep, lines = sep or lines[0].text[-1], lines[1:]
    if sep is None:
        sep = _guess_separator([line.text[:4000] for line in lines[-_SAMPLE:] if line.text.strip()])
    lines = _trimmed(lines, sep)
    if sep.strip(" "):  # even a row of empty cells has its separators
        lines = [line for line in lines if line.text.strip(" ")]
    for _ in range(_LONGEST_TITLE):
        if not _is_title(lines, sep):
            break
        warnings.warn(f"Skipped line {lines[0].number}, {brief(lines[0].text)}, as a title.", stacklevel=5)
        lines = _trimmed(lines[1:], sep)
    return lines, sep


def packed_rows(lines: list[Line]) -> list[str]:
    rows = textwrap.dedent("\n".join(line.text.rstrip() for line in lines)).split("\n")
    for line, row in zip(lines, rows, strict=True):
        if "\t" in row:
            raise InputError(f"line {line.number} has a tab among packed cells, so its columns can't be told.")
    # An editor may have trimmed a floor of spaces. Beside a floor of dots, though, a stray space is a slip.
    has_dots = any("." in row for row in rows)
    if not any(" " in (row.strip() if has_dots else row) or not (row or has_dots) for row in rows):
        _check_widths(lines, list(map(len, rows)))
        return rows
    width = max(map(len, rows))
    memory.require(8 * width * len(rows), "A map with lines this long")
    rows = [row.ljust(width) for row in rows]
    # "# # #" over "#   #" is a maze of spaces whose cells are spaced out too.
    if width > 4 and len(rows) > 2 and not any(row[1::2].strip() for row in rows):
        return [row[::2] for row in rows]
    return rows


def table_rows(lines: list[Line], sep: str) -> list[list[str]]:
    memory.require(40 * sum(len(line.text) for line in lines), "Reading this table")
    rows = [_split(line, sep) for line in lines]
    # Spreadsheets save empty columns beside a table, and sometimes only for some of its rows.
    filled = [max((index + 1 for index, cell in enumerate(row) if cell), default=0) for row in rows]
    rows = [row[: max(filled)] for row in rows]
    _check_widths(lines, list(map(len, rows)))
    margin = min(next((index for index, cell in enumerate(row) if cell), len(row)) for row in rows)
    rows = [row[margin:] for row in rows]
    if not rows[0]:
        raise InputError("The map is empty: it has no cells.")
    across, down = rows[0][1:], [row[0] for row in rows[1:]]
    if not rows[0][0] and across and down and all(_counts_up(names) for names in (across, down)):
        return [row[1:] for row in rows[1:]]  # a data frame's header and index
    return rows


def _counts_up(names: list[str]) -> bool:
    return names == list(map(str, range(len(names))))


def _split(line: Line, sep: str) -> list[str]:
    if sep == " ":
        return line.text.split()
    try:
        cells = next(csv.reader([line.text], delimiter=sep, skipinitialspace=True)) if '"' in line.text else None
    except csv.Error as error:
        raise InputError(f"line {line.number} isn't a row of a table: {error}.") from None
    return [cell.strip() for cell in cells or line.text.split(sep)]


def _trimmed(lines: list[Line], sep: str) -> list[Line]:
    blank = " \t\f\v" + (sep + '"' if sep.strip() else "")
    used = [index for index, line in enumerate(lines) if line.text.strip(blank)]
    if not used:
        raise InputError("The map is empty: it has no cells.")
    return lines[used[0] : used[-1] + 1]


def _guess_separator(rows: list[str]) -> str:
    for sep in "\t;,":
        # Tabs that only indent or trail separate nothing.
        tables = [_split(Line(0, row), sep) for row in rows if sep in (row.strip() if sep == "\t" else row)]
        if 2 * len(tables) >= len(rows) and tables:
            atoms = sum(all(map(_ATOM.fullmatch, cells)) for cells in tables)
            words = all(_ATOM.fullmatch(cell) or _WORD.fullmatch(cell) for cells in tables for cell in cells)
            if 2 * atoms > len(tables) or words or sep == "\t":
                return sep
    tables = [row.split() for row in rows]
    spaced = [cells for cells in tables if len(cells) > 1 and all(map(_ATOM.fullmatch, cells))]
    if 2 * len(spaced) < len(rows) + (len(rows) > 2):
        is_column = all(len(cells) == 1 and re.fullmatch(_NUMBER, cells[0]) for cells in tables)
        return " " if is_column and any(re.search(r"\d\.\d", row) for row in rows) and "#" not in "".join(rows) else ""
    # Lone characters between spaces are separate cells only if something else can be the floor.
    floors = {cell for cells in spaced for cell in cells} - set(DEFAULT_WALLS + MARKERS + "*+-|")
    has_runs = any(re.search(f"[{DEFAULT_WALLS}X*+|-]{{2}}", row) for row in rows)
    is_regular = len({len(gap) for row in rows for gap in re.findall(" +", row.strip())}) == 1
    has_floor = any(cell == "." or re.fullmatch(_NUMBER, cell) for cell in floors)
    return " " if has_floor or (floors and is_regular and not has_runs) else ""


def _is_table_title(first: Line, body: list[Line], sep: str) -> bool:
    cells = [cell for cell in _split(first, sep) if cell]
    below = [cell for line in body for cell in _split(line, sep) if cell]
    names = [cell for cell in cells if cell[0].isalpha() and not re.fullmatch(_NUMBER, cell)]
    if names == cells and len(set(names) - set(MARKERS)) == len(cells) > 1:  # the names of columns
        return all(re.fullmatch(_NUMBER, cell) for cell in below) or (
            all(len(name) > 1 for name in names) and all(map(_ATOM.fullmatch, below[-len(cells) :]))
        )
    is_prose = any(re.search(_LETTERS, cell) and not re.fullmatch(_NUMBER, cell) for cell in cells) and (
        len(cells) == 1 or 2 * len(names) >= len(cells)
    )
    return is_prose and all(map(_ATOM.fullmatch, _split(body[-1], sep)))


def _is_drawing_title(first: Line, body: list[Line]) -> bool:
    text, wall = first.text.strip(), f"[{DEFAULT_WALLS}]"
    if not re.search(_LETTERS, text) or re.search(rf"{wall}{{2}}|\.\.|^{wall}.*{wall}$", text):
        return False
    if len(set(text) - set("".join(line.text for line in body[-2:]))) < 3:
        return False
    # A first row of keys or heights has letters too, but it is as wide as the rest, or the rest are letters.
    stands_out = len(text) != len(body[-1].text.strip()) and not body[-1].text.strip().isalpha()
    is_named = re.search(r"(?i)maze|map\b|level|title|[a-z]{3} \w", text)
    return bool(is_named or (stands_out and not re.search(rf"{wall}|\.", text)))


def _is_title(lines: list[Line], sep: str) -> bool:
    body = [line for line in lines[1:][-_SAMPLE:] if line.text.strip(" \t" + sep)]
    if not body:
        return False
    return _is_table_title(lines[0], body, sep) if sep else _is_drawing_title(lines[0], body)


def _check_widths(lines: list[Line], widths: list[int]) -> None:
    usual = Counter(width for width in widths if width).most_common(1)
    for index, (line, width) in enumerate(zip(lines, widths, strict=True)):
        if usual and width != usual[0][0]:
            hint = " If it is a title, remove it." if index == 0 else ""
            raise InputError(
                f"line {line.number} has {width} cells, where line {lines[widths.index(usual[0][0])].number} has "
                f"{usual[0][0]}: {brief(line.text)}. Every row must be as long as the others.{hint}"
            )
