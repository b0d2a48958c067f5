"""The numbers under the header of a raster in text, ESRI's or GRASS's."""

import re
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.grid.arrays import allocate
from gridwave.grid.tiles import as_number

_PIECE = 1 << 20  # characters converted at a time


def read_values(text: str, start: int, rows: int, cols: int, blanks: Collection[str]) -> NDArray[np.float64]:
    """From `start` to the end. `blanks` are the words, in lower case, that stand for no data and become NaN."""
    room = min(rows * cols, (len(text) - start + 1) // 2)  # whatever the header claims, the text can hold no more
    values, filled = allocate((room,), np.float64, "This raster"), 0
    while start < len(text):
        gap = re.compile(r"\s").search(text, start + _PIECE)
        end = gap.start() if gap else len(text)
        words = text[start:end].split()
        if blanks:
            words = ["nan" if word.lower() in blanks else word for word in words]
        try:
            numbers = np.array(words, np.float64)
        except ValueError:
            numbers = np.array([read_number(text, word, start) for word in words])
        values[filled : filled + len(numbers)] = numbers[: max(room - filled, 0)]
        filled, start = filled + len(numbers), end
    if filled != rows * cols:
        raise InputError(f"The header claims {rows:,} × {cols:,} values, but the file holds {filled:,}.")
    return values.reshape(rows, cols)


def read_number(text: str, word: str, near: int) -> float:
    """A word of the text, at `near` or after it. It may have a decimal comma."""
    if as_number(word.replace(",", ".")) is None:
        at = re.compile(rf"(?<!\S){re.escape(word)}(?!\S)").search(text, near)
        line = text.count("\n", 0, at.start() if at else near) + 1
        raise InputError(f"line {line}: {brief(word)} isn't a number.")
    return float(word.replace(",", "."))
