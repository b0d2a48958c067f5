"""The kinds of value that options take, each read from the text that was typed."""

import math
import re
from collections.abc import Callable
from typing import Any

import click

from gridwave.cli.flags import AXES, SEPARATORS
from gridwave.errors import brief
from gridwave.formats.files import extension
from gridwave.grid.geo.vector_files import names_shapes
from gridwave.problem.burns import Burn
from gridwave.problem.links import Link
from gridwave.problem.places import SitesFile

_SEPARATORS = SEPARATORS | {"\\t": "\t"}
_PATCH_FILES = (".tif", ".tiff", ".asc", ".npy")
_WAYS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class Value(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """A kind of value, from a function that reads it or raises ValueError."""

    def __init__(self, name: str, expected: str, reader: Callable[[str], Any]) -> None:
        self.name, self._expected, self._reader = name, expected, reader

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._reader(value) if isinstance(value, str) else value
        except (ValueError, KeyError, OverflowError):
            self.fail(f"expected {self._expected}; got {brief(value)}.", param, ctx)


class _File(click.Path):
    """A file's name. Whatever reads or writes it says what is wrong with it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not value or "\0" in value:
            self.fail(f"expected the name of a file; got {brief(value)}.", param, ctx)
        return value


def _by_axis(kind: Callable[[str], Any], between: str = ",", most: int = 3) -> Callable[[str], tuple[Any, ...]]:
    """A reader of two numbers, or of three for a volume."""

    def reader(text: str) -> tuple[Any, ...]:
        parts = re.split(between, text.strip("()[] "))
        if not 2 <= len(parts) <= most:
            raise ValueError(text)
        return tuple(map(kind, parts))

    return reader


def _number(text: str) -> float:
    if text.strip().lstrip("+-").isdecimal() and math.isinf(float(text)):  # too long for any array to hold
        raise ValueError(text)
    return int(text) if text.strip().isdecimal() else float(text)


def _count(text: str) -> int:
    if abs(int(text)) >= 2**63:
        raise ValueError(text)
    return int(text)


def _moves(text: str) -> Any:
    return [_by_axis(int)(offset) for offset in re.split("[; ]+", text.strip())] if "," in text else text


def _costs(text: str) -> Any:
    if text == "values" or (len(text) > 1 and re.fullmatch(r"[^\W\d][^=,]*", text)):  # or the name of a property
        return text
    if "=" not in text:
        return _number(text)
    # A tile may itself be "=" or ",", so each entry is matched, not split.
    entries = re.findall(r"(?s)(.[^=]*)=([^,=]+)(?:,|$)", text)
    if ",".join(map("=".join, entries)) != text.removesuffix(",") or not entries:
        raise ValueError(text)
    return {tile.strip() or " ": math.inf if cost.strip() == "wall" else float(cost) for tile, cost in entries}


def _runs(text: str) -> tuple[int, int | None]:
    least, most = text.split(":")
    return int(least or 1), int(most) if most else None


def _facing(text: str) -> tuple[int, ...]:
    return _by_axis(int, most=2)(text) if "," in text else _WAYS[text.strip().lower()]


def _link(text: str) -> Link:
    ends = text.split(":")
    cost = _number(ends.pop()) if len(ends) == 3 else 1
    a, b = map(_by_axis(int), ends)
    return Link(a, b, cost)


def _burn(text: str) -> Burn:
    file, _, value = text.rpartition(":")
    try:
        price = math.inf if value.strip().lower() == "wall" else float(value)
    except ValueError:
        price = None
    if not file or not value or "\0" in file or not (price is None or price >= 0):
        raise ValueError(text)
    return Burn(file, value if price is None else price)


def _place(text: str) -> tuple[int, ...] | str:
    """Numbers with a comma are always a cell. Anything else is a name, to be looked for on the map."""
    if names_shapes(text) or extension(text) in _PATCH_FILES:
        return SitesFile(text)
    return _by_axis(int)(text) if re.fullmatch(r"[-+.\d\s,()\[\]]*\d[\s,]*,[-+.\d\s,()\[\]]*", text) else text


def _spacing(text: str) -> float | tuple[float, ...]:
    return _by_axis(float, "[,xX×]")(text) if re.search("[,xX×]", text) else float(text)


def _wrap(text: str) -> bool | tuple[bool, ...]:
    """Two flags, or three if the layers wrap. `wrap_for` fits them to a map."""
    if text in ("both", "all"):
        return True
    named = {AXES.index(name.strip().replace("columns", "cols")) for name in text.split(",")}
    return tuple(axis in named for axis in range(0 if 0 in named else 1, 3))


def _contours(text: str) -> float | list[float]:
    return [_number(part) for part in text.rstrip(",").split(",")] if "," in text else _number(text)


FILE = _File(allow_dash=True, readable=False)
CELL = Value("[L,]R,C", "a cell as ROW,COL, or in a volume LAYER,ROW,COL", _by_axis(int))
PLACE = Value("[L,]R,C|NAME", "a cell as ROW,COL, or in a volume LAYER,ROW,COL", _place)
POINT = Value("X,Y", "a point as X,Y", _by_axis(float, most=2))
SHAPE = Value("ROWS,COLS", "a shape such as 2000,3000 or 2000x3000 or 50x200x300", _by_axis(int, "[,xX×]"))
NUMBER = Value("N", "a number", _number)
COUNT = Value("N", "a whole number of up to 18 digits", _count)
MOVES = Value("KIND", "a kind of moves, or offsets such as '0,1;1,0'", _moves)
CONNECTIVITY = click.Choice([4, 8, 6, 18, 26])
CONTOURS = Value("STEP|A,B,...", "an interval, or limits such as 600,1200,1800", _contours)
CRS = Value("CRS", "", lambda text: int(text) if text.isdecimal() else text)
WRAP = Value("[both|rows|cols|layers]", "both, rows or cols; or in a volume all, or such as layers,cols", _wrap)
SPACING = Value("[L,]R,C", "a cell's size along each axis, such as 2,0.5,0.5", _spacing)
COSTS = Value("COSTS", "'~=5,T=2' or values", _costs)
SEPARATOR = Value("SEP", "", lambda text: _SEPARATORS.get(text, text))
LINK = Value("R,C:R,C[:COST]", "two cells and perhaps a cost, such as 0,0:5,9 or 0,0:5,9:2.5", _link)
BURN = Value("FILE:VALUE", "FILE:VALUE, where the value is a cost of 0 or more, an attribute or wall", _burn)
SIZE = Value("[Lx]RxC", "a size such as 2x2, or in a volume 2x2x2", _by_axis(int, "[,xX×]"))
FACING = Value("WAY|R,C", "up, down, left, right, or an offset such as 1,1", _facing)
RUNS = Value("MIN:MAX", "MIN:MAX, such as 4:10", _runs)
