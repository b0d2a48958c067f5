"""XYZ grids: a line for each cell, with the x and y of its centre and its value, in any order."""

import io
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.formats.raster import Raster
from gridwave.formats.request import Request
from gridwave.grid import Frame
from gridwave.grid.arrays import allocate
from gridwave.grid.tiles import Tiles

_SPARSEST = 1000  # cells for each point
_NUMBERS = re.compile(r'(?m)^([ \t]*|.{0,200}[,;\t])"?[-+.\d]{1,40}"?[,; \t]+"?[-+]?\.?\d')  # two in a row
_ALIASES = {"lon": "x", "longitude": "x", "easting": "x", "lat": "y", "latitude": "y", "northing": "y"}
_NO_GRID = "These points don't lie on an even grid. Make a raster of them first, as gdal_grid does."


def read_xyz(request: Request) -> Raster:
    """A cell with no line, or no value, has no data."""
    x, y, z = _points(request.source.text())
    (cols, width), (rows, height) = _places(x), _places(-y)
    shape = int(rows.max()) + 1, int(cols.max()) + 1
    if shape[0] * shape[1] > _SPARSEST * len(z) or len(z) < 2:
        raise InputError(_NO_GRID)
    values = allocate(shape, np.float64, "This raster")
    values.fill(np.nan)
    values[rows, cols] = z
    if not np.array_equal(values[rows, cols], z, equal_nan=True):
        raise InputError("Two lines of this XYZ grid give different values for one point.")
    width, height = width or height or 1, height or width or 1
    return Raster(
        Tiles(values),
        frame=Frame((width, 0, x.min() - width / 2, 0, -height, y.max() + height / 2)),
        missing=np.isnan(values),
    )


def _points(text: str) -> NDArray[np.float64]:
    """The x, y and value of each. A heading may put them in another order, among other columns."""
    first = _NUMBERS.search(text)
    above, body = (text[: first.start()], text[first.start() :]) if first else (text, "")
    columns = None
    for line in above.lower().splitlines():
        names = [_ALIASES.get(name, name) for name in re.split(r"\s*[,;]\s*|\s+", line.replace('"', "").strip())]
        if {"x", "y"} <= set(names):
            rest = [name for name in names if name not in ("x", "y", "")]
            columns = [
                names.index(name) for name in ("x", "y", "z" if "z" in rest or not rest else rest[0]) if name in names
            ]
    if ";" in body:  # semicolons go with decimal commas, and beside those a point marks thousands
        if re.search(r"\d,\d", body) and (
            found := re.search(r"(?m)(?:^|;)[ \"]*([-+]?\d+\.\d{3}(,\d+)?)[ \"]*(;|$)", body)
        ):
            raise InputError(f"Numbers have both commas and points, as in {brief(found[1])}. Use one decimal mark.")
        body = body.replace(",", ".").replace(";", ",")
    body = body.replace("\t", ",") if "," not in body and " " not in body else body
    body = re.sub(r"(?m)^[, \t]+$", "", body)
    body = re.sub(r"(?m),(?=[ \t]*(,|$))", ",nan", body)
    if not body:
        raise InputError("Each line of an XYZ grid holds three numbers, and this file has none.")
    lines = io.StringIO(body)
    try:
        x, y, z = np.loadtxt(lines, delimiter="," if "," in body else None, quotechar='"', usecols=columns, ndmin=2).T
    except ValueError:
        index = above.count("\n") + body.count("\n", 0, lines.tell() - 1)  # the last that NumPy asked for
        line = text.split("\n")[index]
        raise InputError(
            f"line {index + 1}: each line of an XYZ grid holds three numbers; got {brief(line)}."
        ) from None
    return np.array([x, y, z])


def _places(coordinates: NDArray[Any]) -> tuple[NDArray[np.int64], float]:
    """Each point's place along an axis, and the step, which is 0 if there is one place. Coordinates may be rounded."""
    if not (np.abs(coordinates) < 1e100).all():
        raise InputError(_NO_GRID)
    lines, which = np.unique(coordinates, return_inverse=True)
    if len(lines) == 1:
        return which, 0
    gaps, span = np.diff(lines), lines[-1] - lines[0]
    if span > gaps.min() * _SPARSEST * len(coordinates):
        raise InputError(_NO_GRID)
    places = np.append(0, np.rint(gaps / gaps.min()).cumsum()).astype(np.int64)
    step = float(span / places[-1])
    if np.abs(lines[0] + places * step - lines).max() > step / 20:
        raise InputError(_NO_GRID)
    return places[which], step
