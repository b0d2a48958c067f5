"""Rows whose cells are separated: numbers, words or lone characters."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain
from typing import Any

import numpy as np

from gridwave.errors import InputError, brief, option
from gridwave.formats.text import headings
from gridwave.formats.text.headings import Line
from gridwave.grid.tiles import Tiles, as_number, name_of, read_tiles
from gridwave.runtime import memory

LONGEST_CELL = 256  # characters
_STRAY_COMMA, _DECIMAL_COMMA = re.compile(r",(?:(?!\d)|(?<!\d,))"), re.compile(r",(?!\d{3}\b)")


def read_table(lines: list[Line], sep: str) -> Tiles:
    memory.require(8 * sum(len(line.text) for line in lines), "Reading this table")
    has_labels = headings.has_labels(_outline(lines, sep))
    values = _plain_numbers(
        [line.text.partition(sep)[2] for line in lines[1:]] if has_labels else [line.text for line in lines], sep
    )
    if values is None:
        return _cell_by_cell(lines, sep)
    if has_labels:
        headings.warn_of(*lines[0], "the names of columns")
    return _of_numbers(values)


def _outline(lines: list[Line], sep: str) -> list[list[str]]:
    """The first two rows, and the first cell of each other: enough to tell whether numbers have labels."""
    if sep == " ":
        return []
    texts = [line.text.rstrip(sep + " ") for line in lines[:2]] + [line.text.partition(sep)[0] for line in lines[2:]]
    return [split(text, sep) for text in texts]


def _plain_numbers(texts: list[str], sep: str) -> Any:
    """The values, if every cell is a number in one of the forms that spreadsheets save. This is the quick way."""
    margin = min(len(text) - len(text.lstrip(sep)) for text in texts) if sep != " " else 0
    rows: Iterable[str] = (text[margin:].rstrip(sep) for text in texts)
    if sep != "," and _has_decimal_commas(texts):
        rows = (row.replace(",", ".") for row in rows)
    try:
        with warnings.catch_warnings(action="error"):
            values = np.loadtxt(
                rows,
                delimiter=None if sep == " " else sep,
                comments=None,
                ndmin=2,
                quotechar=None if sep == " " else '"',
            )
    except (ValueError, TypeError, Warning):
        return None
    return values if len(values) == len(texts) else None  # NumPy passes over blank lines, which are a slip here


def _has_decimal_commas(texts: list[str]) -> bool:
    """Every comma is between digits, some comma can't mark thousands, and there is no point."""
    if any("." in text or _STRAY_COMMA.search(text) for text in texts):
        return False
    return any(_DECIMAL_COMMA.search(text) for text in texts)


def _of_numbers(values: Any) -> Tiles:
    is_whole = all((np.abs(row) < 2**53).all() and (row == np.trunc(row)).all() for row in values)
    return Tiles(values.astype(np.int64) if is_whole else values)


def _cell_by_cell(lines: list[Line], sep: str) -> Tiles:
    memory.require(40 * sum(len(line.text) for line in lines), "Reading this table")
    rows = without_margins([split(line.text, sep) for line in lines])
    if headings.has_labels(rows):
        headings.warn_of(*lines[0], "the names of columns")
        lines, rows = lines[1:], [row[1:] for row in rows[1:]]
    check_widths(lines, list(map(len, rows)))
    if not rows[0]:
        raise InputError("The map is empty: it has no cells.")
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
    return _of_numbers(np.array([[numbers[word] for word in row] for row in rows], np.float64))


def split(text: str, sep: str) -> list[str]:
    if sep == " ":
        return text.split()
    try:
        cells = next(csv.reader([text], delimiter=sep, skipinitialspace=True)) if '"' in text else None
    except csv.Error as error:
        raise InputError(f"{brief(text)} isn't a row of a table: {error}.") from None
    return [cell.strip() for cell in cells or text.split(sep)]


def without_margins(rows: list[list[str]]) -> list[list[str]]:
    # Spreadsheets save empty columns beside a table, and sometimes only for some of its rows.
    width = max(max((index + 1 for index, cell in enumerate(row) if cell), default=0) for row in rows)
    margin = min(next((index for index, cell in enumerate(row) if cell), len(row)) for row in rows)
    return [row[margin:width] for row in rows]


def check_widths(lines: list[Line], widths: list[int]) -> None:
    usual = Counter(width for width in widths if width).most_common(1)
    for index, (line, width) in enumerate(zip(lines, widths, strict=True)):
        if usual and width != usual[0][0]:
            hint = f" If it is a title, pass {option('skip', line.number)}." if index == 0 else ""
            raise InputError(
                f"line {line.number} has {width} cells, where line {lines[widths.index(usual[0][0])].number} has "
                f"{usual[0][0]}: {brief(line.text)}. Every row must be as long as the others.{hint}"
            )


def check_words(longest: str, cells: int) -> None:
    """In an array of words, every cell takes the room of the longest."""
    if len(longest) > LONGEST_CELL:
        raise InputError(
            f"The cell {brief(longest)} has {len(longest):,} characters, and a cell may have up to {LONGEST_CELL}."
        )
    memory.require(16 * len(longest) * cells, "A table with words this long", "Give its tiles shorter names.")


def _numbers(words: Collection[str]) -> dict[str, Any]:
    """The value of each word that is a number. Where commas don't separate cells, they are decimal commas."""
    commas = {word for word in words if "," in word and re.fullmatch(r"[-+]?\d+,\d+([eE][-+]?\d+)?", word)}
    if commas and any(re.fullmatch(r"[-+]?\d+\.\d+", word) for word in words):
        raise InputError(f"Numbers have both commas, as in {brief(min(commas))}, and points. Use one decimal mark.")
    if commas and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", word) for word in commas):
        raise InputError(f"{brief(min(commas))} could be a decimal or a thousand. Write it with a point, or no comma.")
    values = {}
    for word in words:
        value = as_number(word.replace(",", ".") if word in commas else word.replace("\u2212", "-"))
        if value is not None:
            values[word] = value if abs(value) < 1e300 else float(str(value))  # too long for a float is infinite
        elif word.lower() in ("true", "false"):
            values[word] = int(word.lower() == "true")
    return values
