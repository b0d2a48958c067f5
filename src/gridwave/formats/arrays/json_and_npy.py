"""Maps stored as arrays: JSON and NumPy."""

import io
import json
import sys
from typing import Any

import numpy as np

from gridwave.errors import InputError, brief, warn
from gridwave.formats.files import Source, refusing_damage
from gridwave.formats.rasters import Raster, array_raster
from gridwave.formats.text import check_words, grid_of
from gridwave.grid import Grid
from gridwave.grid.arrays import MOST_CHANNELS, as_map
from gridwave.grid.tiles import CostsLike, WallsLike, read_tiles
from gridwave.runtime import memory


def read_json(source: Source, walls: WallsLike = None, costs: CostsLike = None, charge: str | None = None) -> Grid:
    return array_grid(source, _json_values(source), walls, costs, charge)


def read_npy(source: Source, walls: WallsLike = None, costs: CostsLike = None, charge: str | None = None) -> Grid:
    return array_grid(source, _npy_values(source), walls, costs, charge)


def read_raster(source: Source) -> Raster:
    values_of = {"JSON": _json_values, "NumPy array": _npy_values}[source.format]
    return array_raster(values_of(source), source.holds)


def _json_values(source: Source) -> Any:
    rows = parse_json(source)
    if isinstance(rows, dict) and isinstance(rows.get("values"), list):  # as `save` writes it, with null for inf
        rows = _with_nans(rows["values"], depth=3)
    if not isinstance(rows, list):
        raise InputError(f"A map in JSON is a list of strings or a list of lists; got {brief(rows)}.")
    if rows and all(isinstance(row, str) for row in rows):
        return rows
    if source.says_volume and all(_is_rows_of_text(layer) for layer in rows):
        _check_layers(rows)
        return _as_map([[list(row) for row in layer] for layer in rows], source)
    if _seems_layers(rows):
        advice = "If they are the rows of a volume's layers, pass --stack (stack=True)."
        warn(f"Each string of this JSON is read as one cell. {advice}")
    check_words(*_longest_word_and_count(rows))
    return _as_map(rows, source)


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


def _check_layers(layers: list[list[str]]) -> None:
    for number, layer in enumerate(layers):
        if len(layer) != len(layers[0]):
            raise InputError(f"Layer {number} has {len(layer)} rows, and layer 0 has {len(layers[0])}.")
        for index, row in enumerate(layer):
            if len(row) != len(layers[0][0]):
                raise InputError(
                    f"Row {index} of layer {number} has {len(row)} cells, and row 0 of layer 0 has {len(layers[0][0])}."
                )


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


def _as_map(values: Any, source: Source) -> Any:
    array = as_map(values, "The map", says_volume=True)
    if array.ndim == 3 and array.shape[2] <= MOST_CHANNELS and not source.says_volume:
        raise InputError(
            f"This 3-D array, of shape {array.shape}, seems to be a colour picture. "
            "Take one channel; or if it is a volume, pass --stack (stack=True)."
        )
    return array


def parse_json(source: Source) -> Any:
    memory.require(24 * source.size, "Reading this JSON")
    text = source.text()
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: this isn't valid JSON. {error.msg}.") from None
    except (RecursionError, ValueError) as error:
        raise InputError(f"This JSON is no map: {error}.") from None


def _npy_values(source: Source) -> Any:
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
    return array


def array_grid(source: Source, values: Any, walls: WallsLike, costs: CostsLike, charge: str | None) -> Grid:
    kind = values.dtype.kind if isinstance(values, np.ndarray) else "U"
    is_volume = isinstance(values, np.ndarray) and values.ndim > 2 and _as_map(values, source).ndim == 3
    moves = 6 if is_volume else 4
    if kind == "b" and walls is None and costs is None and charge is None:
        return Grid(values, moves=moves)
    if kind in "iuf" and walls is None and isinstance(costs, str) and costs == "values":
        return Grid.from_cost(values, charge=charge or "enter", moves=moves)  # with no second copy, as tiles
    return grid_of(
        read_tiles(values, says_volume=is_volume), walls, costs, moves, charge=charge, needs_walls=source.needs_walls
    )
