"""Finds the grid in a text: which lines hold it, and how each line splits into cells."""

import csv
import re
import textwrap
from collections import Counter
from typing import NamedTuple

from gridwave.errors import InputError, brief, warn
from gridwave.formats import captions
from gridwave.formats.captions import ATOM, MARKERS, NUMBER
from gridwave.grid.tiles import DEFAULT_WALLS
from gridwave.runtime import memory

_SAMPLE, _SAMPLE_WIDTH = 60, 4000  # lines and characters are enough to guess from
_LONGEST_CAPTION = 8
_FREELY_PADDED = 10**7  # cells
# What a row pasted from a program is assigned to. It gives no space back, or a long indent would be tried every way.
_NAME = r"\s*+(?:\w++\s*+=\s*+)?"
_WORD = re.compile(r"[\w/ -]*")


class Line(NamedTuple):
    number: int
    text: str


def find_grid(text: str, sep: str | None) -> tuple[list[Line], str]:
    """The grid's lines, and what separates their cells: "" if they are packed."""
    numbered = enumerate(text.replace("\xa0", " ").split("\n"), 1)
    given = [Line(number, line) for number, line in numbered if not line.startswith("```")]
    lines = without_code(_trimmed(given, "")) if sep != "" else _trimmed(given, "")
    if len(lines) > 1 and re.fullmatch("sep=.", lines[0].text):  # a spreadsheet's hint
        sep, lines = sep or lines[0].text[-1], lines[1:]
    if sep is None:
        sep = _guess_separator([row[:_SAMPLE_WIDTH] for row in _sample(lines)])
    if sep.strip(" "):  # even a row of empty cells has its separators
        lines = [line for line in lines if line.text.strip(" ")]
    lines = _without_captions(_trimmed(lines, sep), sep)
    _warn_of_blank_edges(given, lines, sep)
    return lines, sep


def packed_rows(lines: list[Line]) -> list[str]:
    rows = textwrap.dedent("\n".join(line.text.rstrip() for line in lines)).split("\n")
    for line, row in zip(lines, rows, strict=True):
        if "\t" in row:
            raise InputError(f"line {line.number} has a tab among packed cells. If tabs separate them, pass --sep tab.")
    # An editor may have trimmed a floor of spaces. Where the floor is dots, a short row is a slip.
    spaces, dots = sum(row.strip().count(" ") for row in rows), sum(row.count(".") for row in rows)
    is_untrimmed = len({len(line.text) for line in lines}) == 1
    width = max(map(len, rows))
    short = [row for row in rows if len(row) < width]
    has_blank_corners = short and all(short) and (is_untrimmed or all(row[0] == " " for row in short))
    is_strict = spaces < dots if dots else not is_untrimmed and not any(" " in row or not row for row in rows)
    if is_strict and not has_blank_corners:
        _check_widths(lines, list(map(len, rows)))
        return rows
    check_padding(rows)
    memory.require(8 * width * len(rows), "A map with lines this long")
    rows = [row.ljust(width) for row in rows]
    # "# # #" over "#   #" is a maze of spaces whose cells are spaced out too.
    if width > 4 and len(rows) > 2 and not any(row[1::2].strip() for row in rows):
        return [row[::2] for row in rows]
    return rows


def check_padding(rows: list[str]) -> None:
    """Short rows are filled out with floor, so one stray long line could make a huge map of a small file."""
    width, drawn = max(map(len, rows)), sum(map(len, rows))
    if width * len(rows) > max(_FREELY_PADDED, 100 * drawn):
        raise InputError(
            f"One line is {width:,} characters long, and nearly all of the {len(rows):,} lines are far shorter. "
            "Remove it, or draw every row in full."
        )


def table_rows(lines: list[Line], sep: str) -> tuple[list[Line], list[list[str]]]:
    """The lines that hold cells, and those cells."""
    memory.require(40 * sum(len(line.text) for line in lines), "Reading this table")
    rows = [_split(line.text, sep) for line in lines]
    # Spreadsheets save empty columns beside a table, and sometimes only for some of its rows.
    width = max(max((index + 1 for index, cell in enumerate(row) if cell), default=0) for row in rows)
    margin = min(next((index for index, cell in enumerate(row) if cell), len(row)) for row in rows)
    rows = [row[margin:width] for row in rows]
    if len(rows) > 1 and all(rows[:2]) and captions.is_header(rows[0], rows[1:]):
        captions.warn_of(*lines[0], "the names of columns")
        has_labels = not rows[0][0] or len(rows[0]) == len(rows[1]) - 1
        lines, rows = lines[1:], [row[has_labels:] for row in rows[1:]]
    elif sep != " " and captions.may_be_header(rows[0]):
        warn(f"Line {lines[0].number} counts up from 0. If it names the columns, remove it.")
    _check_widths(lines, list(map(len, rows)))
    if not rows[0]:
        raise InputError("The map is empty: it has no cells.")
    return lines, rows


def _split(text: str, sep: str) -> list[str]:
    if sep == " ":
        return text.split()
    try:
        cells = next(csv.reader([text], delimiter=sep, skipinitialspace=True)) if '"' in text else None
    except csv.Error as error:
        raise InputError(f"{brief(text)} isn't a row of a table: {error}.") from None
    return [cell.strip() for cell in cells or text.split(sep)]


def _is_blank(line: Line, sep: str) -> bool:
    return not line.text.strip(" \t\f\v" + (sep + '"' if sep.strip() else ""))


def _trimmed(lines: list[Line], sep: str) -> list[Line]:
    used = [index for index, line in enumerate(lines) if not _is_blank(line, sep)]
    if not used:
        raise InputError("The map is empty: it has no cells.")
    return lines[used[0] : used[-1] + 1]


def _sample(lines: list[Line], sep: str = "") -> list[str]:
    return [line.text for line in lines[-_SAMPLE:] if not _is_blank(line, sep)]


def without_code(lines: list[Line]) -> list[Line]:
    """Rows pasted from a program, as strings or as lists, without their brackets and quotes."""
    rows = [line for line in lines if not re.fullmatch(rf"{_NAME}[\[\]{{}}(),;\s]*+", line.text)]
    opening, closing = _NAME + r"[\[{(\s]*+", r"[\]}),;\s]*"
    strings = [re.fullmatch(rf"""{opening}(["'])([^"']*)\1{closing}""", line.text) for line in rows]
    if rows and all(strings):
        return [Line(line.number, found[2]) for line, found in zip(rows, strings, strict=True) if found]
    a_list = _NAME + r"([\[{(][^, ]*+[, ].*[\]})]|'[^,]*+,.*')[,;\s]*+"
    if rows and all(re.fullmatch(a_list, line.text) for line in rows):
        inside = (re.sub(rf"^{opening}", "", text).rstrip("]}),; \t") for _, text in rows)
        return [Line(line.number, text.replace("'", '"')) for line, text in zip(rows, inside, strict=True)]
    return lines


def _without_captions(lines: list[Line], sep: str) -> list[Line]:
    for end, reading in ((0, "a title"), (-1, "a footer")):
        for _ in range(_LONGEST_CAPTION):
            rest = lines[1:] if end == 0 else lines[:-1]
            body = _sample(rest, sep)
            if not body or not _is_caption(lines[end].text, body, sep):
                break
            captions.warn_of(*lines[end], reading)
            lines = _trimmed(rest, sep)
    return lines


def _is_caption(text: str, body: list[str], sep: str) -> bool:
    if not sep:
        return captions.is_drawing_caption(text[:_SAMPLE_WIDTH], [row[:_SAMPLE_WIDTH] for row in body])
    return captions.is_table_caption(_split(text, sep), _split(body[len(body) // 2], sep))


def _warn_of_blank_edges(given: list[Line], lines: list[Line], sep: str) -> None:
    """Where blank is the floor, a blank line of the map's full width may have been meant as a row."""
    cells = [_split(row, sep) if sep else list(row) for row in _sample(lines)]
    blanks, used = sum(not cell.strip() for row in cells for cell in row), {cell for row in cells for cell in row}
    if sep == " " or not blanks or "." in used or any(map(NUMBER.fullmatch, used)):
        return
    for line in given:
        is_beside = line.number in (lines[0].number - 1, lines[-1].number + 1) and line.text and _is_blank(line, sep)
        if is_beside and (len(_split(line.text, sep)) if sep else len(line.text)) == max(map(len, cells)):
            captions.warn_of(*line, "a margin. If it is a row of floor, put a dot in each of its cells")


def _guess_separator(rows: list[str]) -> str:
    for sep in "\t;,":
        tables = [_split(row, sep) for row in rows if sep in row]
        atoms = sum(all(map(ATOM.fullmatch, cells)) for cells in tables)
        # Tabs that only indent or trail a drawing separate nothing.
        if 2 * len(tables) >= len(rows) and (any(sep in row.strip("\t ") for row in rows) or atoms == len(rows)):
            words = all(ATOM.fullmatch(cell) or _WORD.fullmatch(cell) for cells in tables for cell in cells)
            if 2 * atoms > len(tables) or words or _are_mostly_words(tables) or sep == "\t":
                return sep
    tables = [row.split() for row in rows]
    spaced = [cells for cells in tables if len(cells) > 1 and all(map(ATOM.fullmatch, cells))]
    if 2 * len(spaced) < len(rows) + (len(rows) > 2):
        is_column = all(len(cells) == 1 and NUMBER.fullmatch(cells[0]) for cells in tables)
        return " " if is_column and any(re.search(r"\d\.\d", row) for row in rows) else ""
    # Lone characters between spaces are separate cells only if something else can be the floor.
    floors = {cell for cells in spaced for cell in cells} - set(DEFAULT_WALLS + MARKERS + "*+-|")
    is_regular = len({len(gap) for row in rows for gap in re.findall(" +", row.strip())}) == 1
    has_floor = any(cell == "." or NUMBER.fullmatch(cell) for cell in floors)
    return " " if has_floor or (floors and is_regular and len(spaced) == len(rows)) else ""


def _are_mostly_words(tables: list[list[str]]) -> bool:
    """A symbol or an accent in a few of its cells doesn't make a table a drawing."""
    cells = [cell for row in tables for cell in row]
    is_rectangular = len(tables) > 1 and len(set(map(len, tables))) == 1
    return is_rectangular and 2 * sum(len(cell) > 2 and cell.isalpha() for cell in cells) > len(cells)


def _check_widths(lines: list[Line], widths: list[int]) -> None:
    usual = Counter(width for width in widths if width).most_common(1)
    for index, (line, width) in enumerate(zip(lines, widths, strict=True)):
        if usual and width != usual[0][0]:
            hint = " If it is a title, remove it." if index == 0 else ""
            raise InputError(
                f"line {line.number} has {width} cells, where line {lines[widths.index(usual[0][0])].number} has "
                f"{usual[0][0]}: {brief(line.text)}. Every row must be as long as the others.{hint}"
            )
