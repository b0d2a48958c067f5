"""The kinds of value that options take, each read from the text that was typed."""

import math
import os
import re
from collections.abc import Callable
from typing import Any

import click

from gridwave.cli.links import Link
from gridwave.cli.places import is_shapes_file
from gridwave.errors import InputError, brief, printable

_IS_WINDOWS = os.name == "nt"
_AXES = {"layers": 0, "rows": 1, "cols": 2, "columns": 2}
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "none": ""}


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

    def __init__(self, *, is_input: bool) -> None:
        super().__init__(allow_dash=True, readable=False)
        self._is_input = is_input

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not value or "\0" in value:
            self.fail(f"expected the name of a file; got {brief(value)}.", param, ctx)
        return _expanded(value, is_input=self._is_input)


def _expanded(name: str, *, is_input: bool) -> str:
    """Windows' shells leave ~, variables and wildcards to the program. Only in a file's name are they meant so."""
    if not _IS_WINDOWS or os.path.lexists(name):
        return name
    import glob

    name = os.path.expandvars(os.path.expanduser(name) if name.startswith(("~/", "~\\")) else name)
    matches = glob.glob(name, recursive=True) if is_input and not os.path.lexists(name) else []
    if len(matches) > 1:
        raise InputError(f"{printable(name)} matches {len(matches):,} files. Name one of them.")
    return matches[0] if matches else name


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


def _dtype(text: str) -> str:
    """NumPy would parse anything with a comma or a bracket as the fields of a record."""
    if not re.fullmatch(r"[<>=|]?\w+", text):
        raise ValueError(text)
    return text


def _seconds(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def _moves(text: str) -> Any:
    return [_by_axis(int)(offset) for offset in re.split("[; ]+", text.strip())] if "," in text else text


def _costs(text: str) -> Any:
    if text == "values" or (len(text) > 1 and re.fullmatch(r"[^\W\d][^=,]*", text)):  # or the name of a property
        return text
    # A tile may itself be "=" or ",", so each entry is matched, not split.
    entries = re.findall(r"(?s)(.[^=]*)=([^,=]+)(?:,|$)", text)
    if ",".join(map("=".join, entries)) != text.removesuffix(",") or not entries:
        raise ValueError(text)
    return {tile.strip() or " ": math.inf if cost.strip() == "wall" else float(cost) for tile, cost in entries}


def _runs(text: str) -> tuple[int, int | None]:
    least, most = text.split(":")
    return int(least or 1), int(most) if most else None


def _link(text: str) -> Link:
    ends = text.split(":")
    cost = _number(ends.pop()) if len(ends) == 3 else 1
    a, b = map(_by_axis(int), ends)
    return Link(a, b, cost)


def _place(text: str) -> tuple[int, ...] | str:
    """Numbers with a comma are always a cell. Anything else is a name, to be looked for on the map."""
    if is_shapes_file(text):
        return _expanded(text, is_input=True)
    return _by_axis(int)(text) if re.fullmatch(r"[-+.\d\s,()\[\]]*\d[\s,]*,[-+.\d\s,()\[\]]*", text) else text


def _spacing(text: str) -> float | tuple[float, ...]:
    return _by_axis(float, "[,xX×]")(text) if re.search("[,xX×]", text) else float(text)


def _wrap(text: str) -> bool | tuple[bool, ...]:
    """Two flags, or three if the layers wrap. `wrap_for` fits them to a map."""
    if text in ("both", "all"):
        return True
    named = {_AXES[name.strip()] for name in text.split(",")}
    return tuple(axis in named for axis in range(0 if 0 in named else 1, 3))


def _contours(text: str) -> float | list[float]:
    return [_number(part) for part in text.rstrip(",").split(",")] if "," in text else _number(text)


FILE, NEW_FILE = _File(is_input=True), _File(is_input=False)
CELL = Value("[L,]R,C", "a cell as ROW,COL, or in a volume LAYER,ROW,COL", _by_axis(int))
PLACE = Value("[L,]R,C|NAME", "a cell as ROW,COL, or in a volume LAYER,ROW,COL", _place)
POINT = Value("X,Y", "a point as X,Y", _by_axis(float, most=2))
SHAPE = Value("ROWS,COLS", "a shape such as 2000,3000 or 2000x3000 or 50x200x300", _by_axis(int, "[,xX×]"))
NUMBER = Value("N", "a number", _number)
COUNT = Value("N", "a whole number of up to 18 digits", _count)
DTYPE = Value("TYPE", "a type such as int16 or float32", _dtype)
SECONDS = Value("SECONDS", "a number of seconds, 0 or more", _seconds)
MOVES = Value("KIND", "a kind of moves, or offsets such as '0,1;1,0'", _moves)
CONNECTIVITY = click.Choice([4, 8, 6, 18, 26])
CONTOURS = Value("STEP|A,B,...", "an interval, or limits such as 600,1200,1800", _contours)
CRS = Value("CRS", "", lambda text: int(text) if text.isdecimal() else text)
WRAP = Value("[both|rows|cols|layers]", "both, rows or cols; or in a volume all, or such as layers,cols", _wrap)
SPACING = Value("[L,]R,C", "a cell's size along each axis, such as 2,0.5,0.5", _spacing)
COSTS = Value("COSTS", "'~=5,T=2' or values", _costs)
SEPARATOR = Value("SEP", "", lambda text: _SEPARATORS.get(text, text))
LINK = Value("R,C:R,C[:COST]", "two cells and perhaps a cost, such as 0,0:5,9 or 0,0:5,9:2.5", _link)
SIZE = Value("[Lx]RxC", "a size such as 2x2, or in a volume 2x2x2", _by_axis(int, "[,xX×]"))
RUNS = Value("MIN:MAX", "MIN:MAX, such as 4:10", _runs)
