"""ESRI ASCII grids."""

import contextlib
import math
import os
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, MissingExtraError, brief
from gridwave.formats.files import Source, naming, refusing_damage
from gridwave.formats.rasters import NODATA, Raster, raster_grid, with_nodata
from gridwave.formats.replacing import remove_sidecars, replacing
from gridwave.formats.tables import write_rows
from gridwave.grid import Frame, Grid
from gridwave.grid.arrays import allocate
from gridwave.grid.crs import parsed
from gridwave.grid.data_arrays import well_known_text
from gridwave.grid.frame import Spacing
from gridwave.grid.tiles import CostsLike, Tiles, WallsLike, as_number
from gridwave.runtime.slices import bands

_KEYS = "ncols|nrows|[xy]llcorner|[xy]llcent(?:er|re)|cellsize|dx|dy|nodata_value|nodata"
_HEADER_LINE = re.compile(rf"\s*({_KEYS})[ \t]+(\S+)", re.IGNORECASE)
_NO_VALUE = ("null", "none", "na", "*")  # what GRASS and others write for nodata
_PIECE = 1 << 20  # characters converted at a time


def read_ascii_grid(
    source: Source,
    walls: WallsLike = None,
    costs: CostsLike = None,
    charge: str = "mean",
    nodata: float | None = None,
) -> Grid:
    raster = read_raster(source)
    raster.add_nodata(nodata)
    return raster_grid(source, raster, walls, costs, charge)


def read_raster(source: Source) -> Raster:
    text, header, start = source.text(), {}, 0
    blank = None
    while match := _HEADER_LINE.match(text, start):
        key, start = match[1].lower().replace("centre", "center"), match.end()
        is_blank = key.startswith("nodata") and match[2].lower() in _NO_VALUE
        blank = match[2].lower() if is_blank else blank
        header[key] = math.nan if is_blank else _value(text, match[2], match.start(2))
    rows, cols = (_side(header, key) for key in ("nrows", "ncols"))
    if 2 * rows * cols > len(text) - start:
        raise InputError(f"The header claims {rows:,} × {cols:,} values, but the file is too short to hold them.")
    frame = Frame(_transform(header, rows), crs=_projection(source))
    values = _values(text, start, rows * cols, blank).reshape(rows, cols)
    declared = header.get("nodata_value", header.get("nodata", NODATA))
    # A float32 raster's nodata is often printed to other digits in the header than in the cells.
    missing = values == declared
    if abs(declared) > 2**24 or not float(declared).is_integer():
        low, high = sorted(declared * (1 + error) for error in (-2e-6, 2e-6))
        missing |= (values > low) & (values < high)
    return Raster(Tiles(values), missing, frame)


def _value(text: str, word: str, near: int) -> float:
    if as_number(word.replace(",", ".")) is None:
        at = re.compile(rf"(?<!\S){re.escape(word)}(?!\S)").search(text, near)
        line = text.count("\n", 0, at.start() if at else near) + 1
        raise InputError(f"line {line}: {brief(word)} isn't a number.")
    return float(word.replace(",", "."))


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


def _values(text: str, start: int, count: int, blank: str | None) -> NDArray[np.float64]:
    """`blank` is the word that the header gives for nodata, if that is no number."""
    values, filled = allocate((count,), np.float64, "This raster"), 0
    while start < len(text):
        gap = re.compile(r"\s").search(text, start + _PIECE)
        end = gap.start() if gap else len(text)
        words = text[start:end].split()
        if blank:
            words = ["nan" if word.lower() == blank else word for word in words]
        try:
            numbers = np.array(words, np.float64)
        except ValueError:
            numbers = np.array([_value(text, word, start) for word in words])
        values[filled : filled + len(numbers)] = numbers[: max(count - filled, 0)]
        filled, start = filled + len(numbers), end
    if filled != count:
        raise InputError(f"The header claims {count:,} values, but the file holds {filled:,}.")
    return values


def _projection(source: Source) -> Any:
    stem = os.path.splitext(source.path)[0]
    for name in (f"{stem}.prj", f"{stem}.PRJ"):
        if source.data is None and os.path.isfile(name):
            text = source.beside(os.path.basename(name)).text().strip()
            if text.startswith(("[", "{")):  # rasterio takes it for JSON, and trusts it
                with naming(name), refusing_damage("This isn't a CRS"), contextlib.suppress(MissingExtraError):
                    parsed(text, "Reading this CRS")
            if text.lower().startswith("projection"):  # ArcInfo's older form, which GDAL reads only beside its grid
                with contextlib.suppress(ImportError, OSError):
                    import rasterio

                    with rasterio.open(os.path.abspath(source.path), driver="AAIGrid") as raster:
                        return raster.crs or text
            return text or None
    return None


def write_ascii_grid(path: str, values: NDArray[Any], nodata: float, frame: Frame | None) -> None:
    rows, cols = values.shape
    if isinstance(frame, Spacing):  # it has no north, so the top row stays first
        frame = Frame((frame.sizes[1], 0, 0, 0, -frame.sizes[0], rows * frame.sizes[0]))
    width, skew, left, shear, step, top = frame.transform if frame and frame.measured else (1, 0, 0, 0, -1, rows)
    if skew or shear or width < 0:
        raise InputError("An ASCII grid can't be rotated or mirrored, and this map is. Save it as .tif instead.")
    values = values[::-1] if step > 0 else values  # the north row comes first
    sizes = {"cellsize": width} if math.isclose(width, abs(step), rel_tol=1e-10) else {"dx": width, "dy": abs(step)}
    header = {"ncols": cols, "nrows": rows, "xllcorner": left, "yllcorner": min(top, top + rows * step)}
    projection, replaces = os.path.splitext(path)[0] + ".prj", os.path.exists(path)
    with replacing(path) as scratch:
        with open(scratch, "w", encoding="ascii", newline="\n") as file:
            file.writelines(f"{key} {value}\n" for key, value in (header | sizes | {"NODATA_value": nodata}).items())
            for part in bands(values.shape):
                write_rows(file, with_nodata(values[part], nodata), " ")
        if frame and frame.crs is not None:
            with (
                replacing(projection) as beside,
                open(beside, "w", encoding="utf-8") as file,
            ):
                file.write(well_known_text(frame.crs))
        elif replaces and os.path.isfile(projection):
            os.remove(projection)  # it was the old grid's, and would misplace this one
    remove_sidecars(path)
