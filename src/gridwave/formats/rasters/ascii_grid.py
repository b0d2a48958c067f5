"""ESRI ASCII grids."""

import contextlib
import math
import os
import re
from typing import Any

from gridwave.errors import InputError, MissingExtraError, need
from gridwave.formats.files import Source, naming
from gridwave.formats.raster import Raster
from gridwave.formats.rasters.text_values import read_number, read_values
from gridwave.formats.request import Request
from gridwave.grid import Frame
from gridwave.grid.geo.crs import as_crs
from gridwave.grid.tiles import Tiles

_KEYS = "ncols|nrows|[xy]llcorner|[xy]llcent(?:er|re)|cellsize|dx|dy|nodata_value|nodata"
_HEADER_LINE = re.compile(rf"\s*({_KEYS})[ \t]+(\S+)", re.IGNORECASE)
_NO_VALUE = ("null", "none", "na", "*")  # what GRASS and others write for nodata
_NODATA = -9999  # if the header gives none


def read_ascii_grid(request: Request) -> Raster:
    text, header, start = request.source.text(), {}, 0
    blanks: list[str] = []
    while match := _HEADER_LINE.match(text, start):
        key, start = match[1].lower().replace("centre", "center"), match.end()
        is_blank = key.startswith("nodata") and match[2].lower() in _NO_VALUE
        blanks = [match[2].lower()] if is_blank else blanks
        header[key] = math.nan if is_blank else read_number(text, match[2], match.start(2))
    rows, cols = (_side(header, key) for key in ("nrows", "ncols"))
    crs, unit, files = _projection(request.source)
    frame = Frame(_transform(header, rows), crs=crs)
    values = read_values(text, start, rows, cols, blanks)
    declared = header.get("nodata_value", header.get("nodata", _NODATA))
    # A float32 raster's nodata is often printed to other digits in the header than in the cells.
    missing = values == declared
    if abs(declared) > 2**24 or not float(declared).is_integer():
        low, high = sorted(declared * (1 + error) for error in (-2e-6, 2e-6))
        missing |= (values > low) & (values < high)
    return Raster(Tiles(values), frame=frame, missing=missing, unit=unit, files=files)


def _side(header: dict[str, float], key: str) -> int:
    if not (1 <= header.get(key, 0) < 2**63 and header[key].is_integer()):
        raise InputError(f"An ASCII grid's header needs {key}, a positive whole number; got {header.get(key)}.")
    return int(header[key])


def _transform(header: dict[str, float], rows: int) -> tuple[float, ...]:
    width, height = (header.get(key, header.get("cellsize", 0)) for key in ("dx", "dy"))
    if not (width > 0 and height > 0):
        raise InputError("An ASCII grid's header needs a positive cellsize, or dx and dy.")
    corner = []
    for axis, size in (("x", width), ("y", height)):
        if f"{axis}llcorner" not in header and f"{axis}llcenter" not in header:
            raise InputError(f"An ASCII grid's header needs {axis}llcorner or {axis}llcenter.")
        corner.append(header.get(f"{axis}llcorner", header.get(f"{axis}llcenter", 0) - size / 2))
    return width, 0, corner[0], 0, -height, corner[1] + rows * height


def _projection(source: Source) -> tuple[Any, str | None, tuple[str, ...]]:
    """The CRS, the unit of heights if it is stated apart, and the file that gave them."""
    stem = os.path.splitext(source.path)[0]
    for name in (f"{stem}.prj", f"{stem}.PRJ"):
        if source.data is None and os.path.isfile(name):
            with naming(name):
                text = source.beside(os.path.basename(name)).text().strip()
            if text.lower().startswith("projection"):  # ArcInfo's older form, which GDAL reads only beside its grid
                unit = re.search(r"(?im)^Zunits\s+(?!NO\b)([a-z]+)", text)  # which GDAL leaves out
                with need("rasterio", "geo", "This .prj").open(os.path.abspath(source.path), driver="AAIGrid") as grid:
                    return grid.crs or text, unit[1] if unit else None, (name,)
            if text:
                with naming(name), contextlib.suppress(MissingExtraError):  # the extra is asked for once it is needed
                    as_crs(text)
            return text or None, None, (name,)
    return None, None, ()
