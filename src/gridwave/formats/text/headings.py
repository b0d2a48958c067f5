"""The rule for a line at the top or the bottom of a map.

A line that doesn't look like a heading is a row. One that does is skipped if it can't be a row, and refused if it can.
"""

import re
import string
from collections import Counter
from typing import NamedTuple

from gridwave.errors import InputError, brief, option, warn
from gridwave.grid.tiles import DEFAULT_WALLS, MARKERS

NUMBER = re.compile(r"[-+\u2212]?(\d+([.,\uff0e]\d*)?|\.\d+)([eE][-+]?\d+)?|[-+]?(?i:inf|infinity|nan|true|false)")
ATOM = re.compile(rf".?|{NUMBER.pattern}")  # what a cell usually is
WORD = r"[^\W\d_]{3}"
WALL = f"[{DEFAULT_WALLS}]"
_PROSE = re.compile(rf"{WORD}([:,]? \w|: )|\w = ")
_TITLE = re.compile(r"(?i:.*(maze|map\b|level|title).*)|[A-Z][a-z]{3,}\d*|([-=*])\2{2,}|\d+( +\d+)+|[;/].* .*")


class Line(NamedTuple):
    number: int
    text: str


class Verdict(NamedTuple):
    is_heading: bool
    fits: bool  # as a row


def warn_of(number: int, text: str, reading: str) -> None:
    warn(f"Skipped line {number}, {brief(text)}, as {reading}.")


def unclear(line: Line, *, is_first: bool) -> InputError:
    cause = f"line {line.number}, {brief(line.text)}, fits as a row of the map, but may be no part of it."
    if is_first:
        drop, keep = option("skip", line.number), option("skip", line.number - 1)
        return InputError(f"{cause} Pass {drop} to leave it out, or {keep} to keep it.")
    return InputError(f"{cause} Remove it, or pass {option('skip', 0)} to keep every line.")


def is_prose(text: str) -> bool:
    return bool(_PROSE.search(text)) and not re.fullmatch(rf"{WALL}.*{WALL}", text.strip())


def is_drawn(text: str) -> bool:
    return bool(re.search(rf"{WALL}{{2}}|\.\.|^{WALL}.*{WALL}$", text.strip())) and not is_prose(text)


def among_packed(line: str, others: list[str]) -> Verdict:
    """A heading has characters that the map lacks, and reads as text."""
    rows = [row.rstrip() for row in others if not is_prose(row) or is_drawn(row)] or others
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    rows = [row for row in rows if len(row) == usual or re.search(WALL, row)]
    text, width, tiles = line.strip(), len(line.rstrip()), set("".join(row.strip() for row in rows))
    widths = set(map(len, rows))
    fits = width in widths or (len(widths) > 1 and width < max(widths))
    if not set(text) - tiles - set(MARKERS + " .") or is_drawn(text):
        return Verdict(False, fits)
    has_walls, has_an_end = not tiles.isdisjoint(DEFAULT_WALLS), bool(set(text) & set(MARKERS) - set("".join(others)))
    if is_prose(text) or (_TITLE.fullmatch(text) and (has_walls or not fits)):
        return Verdict(not (has_an_end and fits and re.fullmatch(rf"S\S*|\S{{1,4}}|.*{WALL}.*", text)), fits)
    is_foreign = (" " in text and " " not in tiles) or (has_walls and not fits and not re.search(rf"{WALL}|\.", text))
    return Verdict(is_foreign and not has_an_end, fits)


def in_table(cells: list[str], others: list[list[str]], sep: str) -> Verdict:
    """A heading is the names of the columns, or words that the map lacks in a row that they don't fill."""
    filled, counts = [cell for cell in cells if cell], [sum(map(bool, row)) for row in others]
    rows = [row for row, count in zip(others, counts, strict=True) if count > 1] or others
    middle, tiles = rows[len(rows) // 2], {cell for row in rows for cell in row if cell}
    words = [cell for cell in filled if not ATOM.fullmatch(cell)]
    is_wordless = all(map(ATOM.fullmatch, middle))
    has_blanks = len({tuple(map(bool, row)) for row in rows}) > 1
    fits = len(cells) == len(middle) if has_blanks else len(filled) == sum(map(bool, middle))
    is_title = any(re.search(WORD, word) and word not in tiles for word in words) and (
        (len(filled) == 1 < len(middle)) or (not fits and (is_wordless or tiles.isdisjoint(filled)))
    )
    if is_title or _names_columns(filled, rows, sep):
        return Verdict(True, fits and not (is_wordless and words == filled))
    return Verdict(False, fits)


def has_labels(rows: list[list[str]]) -> bool:
    """Whether a table has a name over each column, a label before each row, and nothing in the corner."""
    if len(rows) < 2 or not all(rows) or (rows[0][0] and len(rows[0]) != len(rows[1]) - 1):
        return False
    names, labels = rows[0][not rows[0][0] :], [row[0] for row in rows[1:]]
    if _counts_up(names):
        return len(names) > 1 and (_counts_up(labels) or _names_columns(labels, [row[1:] for row in rows[1:]], ""))
    return all(names) and len(set(labels)) == len(labels) and _names_columns(names, [row[1:] for row in rows[1:]], "")


def _names_columns(names: list[str], rows: list[list[str]], sep: str) -> bool:
    if len(names) < 2 or len(set(names)) < len(names):
        return False
    tiles = {cell for row in rows for cell in row if cell}
    if _counts_up(names):
        if not any(map(NUMBER.fullmatch, tiles)) or (len(names) > 2 and tiles <= {"0", "1"}):
            return True
        # Data frames count from 0. A narrow grid may well start so too, if those numbers are its tiles.
        is_rare = tiles.isdisjoint(names) if len(names) == 2 else len(names) > 3 or not tiles.issuperset(names)
        return names[0] == "0" and sep != " " and is_rare
    if not tiles.isdisjoint(names) or not all(name[0].isalpha() and not NUMBER.fullmatch(name) for name in names):
        return False
    if all(len(name) > 1 for name in names):
        is_series = _counts_up([name.lstrip(string.ascii_letters + "_ ") for name in names])
        return is_series or all(map(ATOM.fullmatch, tiles)) or 2 * len(tiles) < len(names) * len(rows) > 5
    is_lettered = len(names) > 2 and string.ascii_uppercase.startswith("".join(names))
    return is_lettered or (all(map(NUMBER.fullmatch, tiles)) and set(names).isdisjoint(MARKERS))


def _counts_up(names: list[str]) -> bool:
    return names in (list(map(str, range(start, start + len(names)))) for start in (0, 1))
