"""Tells a map from the text around it: titles, footers, column names and row labels."""

import re
import string
from collections import Counter

from gridwave.errors import brief, warn
from gridwave.grid.tiles import DEFAULT_WALLS

MARKERS = "SGE@"
NUMBER = re.compile(r"[-+\u2212]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?|[-+]?(?i:inf|infinity|nan|true|false)")
ATOM = re.compile(rf".?|{NUMBER.pattern}")  # what a cell usually is
_LETTERS = r"[^\W\d_]{3}"
_WALL = f"[{DEFAULT_WALLS}]"


def warn_of(number: int, text: str, reading: str) -> None:
    warn(f"Skipped line {number}, {brief(text)}, as {reading}.")


def is_drawing_caption(line: str, body: list[str]) -> bool:
    """Whether a first or last line is no part of the packed rows in `body`."""
    text, rows = line.strip(), [row.strip() for row in body]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    drawn = "".join(row for row in rows if re.search(_WALL, row) or len(row) == width)
    strangers = set(text) - set(drawn) - set(MARKERS + " .")
    if not strangers or re.search(rf"{_WALL}{{2}}|\.\.|^{_WALL}.*{_WALL}$", text):
        return False
    if re.search(r"(?i)maze|map\b|level|title|[a-z]{3} \w|\w = ", text):
        return True
    if set(text) & set(MARKERS) - set("".join(rows)) and not re.fullmatch(r"[A-Z][a-z]{4,}", text):
        return False  # the map's only start or goal is here
    # A row of keys or heights has strange characters too, but it is as wide as the rest and has no spaces.
    has_spaces = any(" " in row for row in rows if re.search(_WALL, row))
    if not re.search(_WALL, drawn):
        return " " in text and " " not in drawn and len(text) != width and len(rows) > 1
    if re.fullmatch(r"[A-RT-Z][a-z]{4,}|([-=_*~])\1{2,}", text) and (len(text) != width or text[0] != "~"):
        return True
    if has_spaces:
        return bool(re.search(r"\d|[a-z]{2}|^[;/]", text)) and not re.search(rf"^{_WALL}|{_WALL}$", text)
    return " " in text or (len(text) != width and not re.search(rf"{_WALL}|\.", text))


def is_table_caption(cells: list[str], last_row: list[str]) -> bool:
    """Whether a row is words, above or below a table of plain cells."""
    filled = [cell for cell in cells if cell]
    words = [cell for cell in filled if re.search(_LETTERS, cell) and not NUMBER.fullmatch(cell)]
    is_prose = len(filled) == 1 or (len(cells) != len(last_row) and not all(map(ATOM.fullmatch, filled)))
    return bool(words) and is_prose and all(map(ATOM.fullmatch, last_row))


def is_header(first: list[str], rows: list[list[str]]) -> bool:
    """Whether a table's first row names its columns, as data frames and spreadsheets write them."""
    has_corner = not first[0] or len(first) == len(rows[0]) - 1
    names = first[1:] if not first[0] else first
    cells = {cell for row in rows for cell in row[has_corner:] if cell}
    if len(names) < 2 or len(set(names)) < len(names) or not all(names):
        return False
    is_numbers = all(map(NUMBER.fullmatch, cells))
    if _counts_up(names):
        labelled = has_corner and _counts_up([row[0] for row in rows])
        # Above other numbers, 0 1 2 may just as well be the first row of a field.
        return labelled or cells <= {"0", "1"} < cells | set(names) or not any(map(NUMBER.fullmatch, cells))
    if not all(name[0].isalpha() and not NUMBER.fullmatch(name) for name in names) or set(names) & cells:
        return False
    is_lettered = "".join(names) == string.ascii_uppercase[: len(names)] and not any(map(str.islower, cells))
    is_worded = all(len(name) > 1 for name in names) and all(map(ATOM.fullmatch, cells))
    return is_worded or (is_lettered and len(names) > 2) or (is_numbers and not set(names) & set(MARKERS))


def may_be_header(first: list[str]) -> bool:
    return len(first) > 3 and first[0] == "0" and _counts_up(first)


def _counts_up(names: list[str]) -> bool:
    return names in (list(map(str, range(start, start + len(names)))) for start in (0, 1))
