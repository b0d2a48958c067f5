"""Maps stored as arrays: JSON and NumPy."""

import io
import json
import sys
from typing import Any

import numpy as np

from gridwave.errors import InputError, brief, option
from gridwave.formats.files import Source, refusing_damage
from gridwave.formats.raster import Raster, table_raster
from gridwave.formats.request import Request
from gridwave.formats.text.tables import check_words
from gridwave.grid.arrays import MOST_CHANNELS, as_map
from gridwave.grid.tiles import read_tiles
from gridwave.runtime import memory


def read_json(request: Request) -> Raster:
    rows = parse_json(request.source)
    if isinstance(rows, dict) and isinstance(rows.get("values"), list):  # as `save` writes it, with null for inf
        rows = _with_nans(rows["values"], depth=3)
    if not isinstance(rows, list):
        raise InputError(f"A map in JSON is a list of strings or a list of lists; got {brief(rows)}.")
    return of_lists(rows, request)


def of_lists(rows: list[Any], request: Request) -> Raster:
    if (rows and _is_rows_of_text(rows)) or (request.says_volume and all(map(_is_rows_of_text, rows))):
        return Raster(read_tiles(rows, says_volume=request.says_volume), "tiles")
    if _seems_layers(rows):
        advice = f"If they are the rows of a volume's layers, pass {option('stack', True)}."
        raise InputError(f"The strings of this JSON seem to be rows, and not cells. {advice}")
    check_words(*_longest_word_and_count(rows))
    return _raster(rows, request)


def _longest_word_and_count(rows: list[Any]) -> tuple[str, int]:
    """The longest string in nested lists, and how many values they hold."""
    longest, count, unread = "", 0, [rows]
    while unread:
        values = unread.pop()
        count += len(values)
        kinds = set(map(type, values))  # so that a row of numbers takes no loop in Python
        if list in kinds:
            unread += [value for value in values if isinstance(value, list)]
        if str in kinds:
            longest = max(longest, *(value for value in values if isinstance(value, str)), key=len)
    return longest, count


def _with_nans(values: list[Any], depth: int) -> list[Any]:
    if depth > 1 and values and all(isinstance(part, list) for part in values):
        return [_with_nans(part, depth - 1) for part in values]
    return [np.nan if value is None else value for value in values]


def _is_rows_of_text(layer: Any) -> bool:
    return isinstance(layer, list) and all(isinstance(row, str) for row in layer)


def _seems_layers(layers: list[Any]) -> bool:
    """Its strings have one length, and some mix walls with other tiles, as no word does."""
    if not all(_is_rows_of_text(layer) for layer in layers):
        return False
    rows = {row for layer in layers for row in layer}
    return len(set(map(len, rows))) == 1 and any("#" in row and "." in row for row in rows)


def _raster(values: Any, request: Request) -> Raster:
    if request.holds != "costs":
        return table_raster(values, request.holds)
    array = as_map(values, "The map", says_volume=True)
    if array.ndim == 3 and array.shape[2] <= MOST_CHANNELS and not request.says_volume:
        raise InputError(
            f"This 3-D array, of shape {array.shape}, seems to be a colour picture. "
            f"Take one channel; or if it is a volume, pass {option('stack', True)}."
        )
    return Raster(array, "tiles")


def parse_json(source: Source) -> Any:
    memory.require(24 * source.size, "Reading this JSON")
    text = source.text()
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: this isn't valid JSON. {error.msg}.") from None
    except (RecursionError, ValueError) as error:
        raise InputError(f"This JSON is no map: {error}.") from None


def read_npy(request: Request) -> Raster:
    source = request.source
    if source.head(6) != b"\x93NUMPY":
        raise InputError("This isn't a NumPy array file. Write one with numpy.save.")
    with refusing_damage("The array is cut short, damaged, or holds Python objects"):
        if source.data is None:
            array = np.load(source.path, mmap_mode="r", allow_pickle=False)
        else:
            array = np.load(io.BytesIO(source.data), allow_pickle=False)
    if not array.ndim:
        raise InputError(f"A map has rows and columns, and this file holds a single value, of type {array.dtype}.")
    if not array.itemsize:  # so the file's size puts no bound on its shape
        raise InputError(f"The array is damaged: its type, {array.dtype}, holds nothing.")
    if array.dtype.kind == "U":
        codes = array.ravel("K").view(f"{array.dtype.byteorder}u4")
        if codes.max(initial=0) > sys.maxunicode:
            raise InputError("The array is damaged: its text holds a code that is no character.")
    if array.ndim == 1 and array.dtype.kind == "U" and array.size:  # rows of text
        return Raster(read_tiles(array), "tiles")
    return _raster(array, request)
