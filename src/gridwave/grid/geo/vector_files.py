"""Vector files as GeoJSON's features: a CSV of points, and what pyogrio reads."""

import csv
import io
import json
import math
import os
import re
import warnings
from typing import Any

from gridwave.errors import FileError, GridwaveError, InputError, brief, need, printable, warn
from gridwave.runtime import memory

Features = list[dict[str, Any]]

# pyogrio can't be told which drivers to try, and some, such as VRT, open whatever files and servers a dataset names.
# So it is given only files that start as these binary formats do, which none of those drivers takes.
_MAGIC = {".shp": rb"\0\0\x27\x0a", ".gpkg": rb"(?s)SQLite format 3\0.{52}GP", ".fgb": rb"fgb\x03fgb"}
OGR_EXTENSIONS = (*_MAGIC, ".zip")
TABLE_EXTENSIONS = (".csv", ".tsv")
_DEGREES = [(x, y) for x in ("longitude", "lon", "long", "lng") for y in ("latitude", "lat")]
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum):?")
_AXES = [*_DEGREES, ("x", "y"), ("easting", "northing")]


def split_layer(name: str) -> tuple[str, str | None]:
    """A file and the layer that follows it.

    >>> split_layer("town.gpkg:roads"), split_layer("roads.shp")
    (('town.gpkg', 'roads'), ('roads.shp', None))
    """
    found = re.fullmatch(r"(?is)(.*?\.(?:gpkg|zip)):(.+)", name)
    return (found[1], found[2]) if found and not os.path.exists(name) else (name, None)


def names_shapes(name: str) -> bool:
    """Whether this is the name of a vector file, by its extension."""
    return split_layer(name)[0].lower().endswith((".geojson", ".json", *OGR_EXTENSIONS, *TABLE_EXTENSIONS))


def files_of(name: str) -> tuple[str, ...]:
    """The files that are read for these shapes: a shapefile has several."""
    file = split_layer(name)[0]
    sides = ("shx", "dbf", "prj", "cpg") if file.lower().endswith(".shp") else ()
    return (file, *filter(os.path.exists, (file[:-3] + each for side in sides for each in (side, side.upper()))))


def read_layer(file: str, layer: str | None) -> tuple[Features, str | None]:
    """A layer's features, and the CRS that the file states."""
    pyogrio, shapely = (need(module, "geo", "This vector file") for module in ("pyogrio", "shapely"))
    path = os.path.abspath(file)
    if pyogrio.util.vsi_path(path).removeprefix("/vsizip/") != path:
        raise InputError("GDAL would take this path for another. Rename it, with no '!' or ';'.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of heights and measures that are dropped
            if file.lower().endswith(".zip"):
                path, layer = _zipped_shapefile(path, layer), None
            else:
                with open(path, "rb") as opened:
                    _check(path, opened.read(100), files_of(path))
                layer = _chosen([name for name, kind in pyogrio.list_layers(path) if kind], layer)
            about, _, geometries, columns = pyogrio.raw.read(path, layer=layer, force_2d=True, datetime_as_string=True)
            if geometries is None:
                raise InputError("This layer is a table, with no shapes.")
            shapes = shapely.from_wkb(geometries, on_invalid="fix")
    except (GridwaveError, OSError, MemoryError):
        raise
    except Exception as error:  # GDAL, GEOS and zipfile each have kinds of their own
        raise FileError(f"This vector file is damaged: {printable(str(error)[:300]).rstrip('.')}.") from None
    table = {name: column.tolist() for name, column in zip(about["fields"], columns, strict=True)}
    return [
        {"type": "Feature", "geometry": shape, "properties": {name: column[index] for name, column in table.items()}}
        for index, shape in enumerate(shapes)
    ], about["crs"]


def _check(name: str, start: bytes, files: Any) -> None:
    stem, extension = os.path.splitext(name)
    if not re.match(_MAGIC.get(extension.lower(), b"(?!)"), start):
        raise InputError(f"This isn't a {extension} file inside, or it is damaged.")
    if extension.lower() == ".shp" and not {f"{stem}.shx", f"{stem}.SHX"} & set(files):
        raise InputError(f"A shapefile needs its .shx beside it, and {brief(os.path.basename(stem))} has none.")


def _zipped_shapefile(path: str, layer: str | None) -> str:
    import zipfile  # here, to keep start-up quick

    with zipfile.ZipFile(path) as archive:
        members = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
        layers = {name[:-4]: name for name in members if name.lower().endswith(".shp") and ".." not in name.split("/")}
        member = layers[_chosen(list(layers), layer)]
        memory.require(30 * archive.getinfo(member).file_size, "Reading these shapes")
        with archive.open(member) as opened:
            _check(member, opened.read(100), members)
    return f"/vsizip/{{{path}}}/{member}"


def _chosen(layers: list[str], wanted: str | None) -> str:
    if not layers:
        raise InputError("This file holds no layer of shapes.")
    if wanted in layers or (wanted is None and len(layers) == 1):
        return wanted or layers[0]
    fault = "It has several layers" if wanted is None else f"It has no layer {brief(wanted)}"
    raise InputError(f"{fault}. Name one after a colon, as in FILE:LAYER, from {', '.join(map(brief, layers[:20]))}.")


def read_points(data: bytes) -> tuple[Features, bool, bool]:
    """The rows under a table's header, whether that says they are in degrees, and whether they have decimal commas."""
    try:
        text = data.decode(json.detect_encoding(data))
        for separator in ",;\t":
            rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
            for row in rows:
                header = [name.strip() for name in row]
                named = {name.lower(): name for name in header}
                if axes := next((pair for pair in _AXES if set(pair) <= named.keys()), None):
                    x, y = (named[axis] for axis in axes)
                    filled = (row for row in rows if "".join(row).strip())
                    points = [_point(row, header, x, y, rows.line_num) for row in filled]
                    has_commas = any(
                        "," in (point["properties"].get(axis) or "") for point in points for axis in (x, y)
                    )
                    return _without_totals(points), axes in _DEGREES, has_commas
    except UnicodeDecodeError:
        raise InputError("This table isn't in UTF-8. Save it as CSV UTF-8.") from None
    except csv.Error as error:
        raise InputError(f"This isn't a table: {error}.") from None
    raise InputError("A table of points needs a header that names its columns: lon and lat, or x and y.")


def _without_totals(points: Features) -> Features:
    """A spreadsheet's last row may hold totals. It says so, and its x and y are empty or are their columns' sums."""
    if len(points) < 2 or not any(_TOTAL.fullmatch(text or "") for text in points[-1]["properties"].values()):
        return points
    *above, last = (point["geometry"]["coordinates"] for point in points)
    if not all(
        math.isclose(total, sum(place[axis] for place in above if place), rel_tol=1e-6)
        for axis, total in enumerate(last)
    ):
        return points
    if last and last in above:
        raise InputError("The table's last row may hold totals, or be a point. Delete it, or move it up a row.")
    warn("The table's last row holds totals, so it is left out.")
    return points[:-1]


def _point(row: list[str], header: list[str], x: str, y: str, line: int) -> dict[str, Any]:
    if "".join(row[len(header) :]).strip():
        raise InputError(f"line {line} has {len(row)} values, and the header has {len(header)}.")
    properties = {name: value.strip() or None for name, value in zip(header, row, strict=False)}
    given = [properties.get(axis) or "" for axis in (x, y)]
    try:
        place = [float(number.replace(",", ".")) for number in given] if any(given) else []
    except ValueError:
        place = [math.nan]
    if not all(map(math.isfinite, place)):
        raise InputError(f"line {line}: {x} and {y} must be numbers; got {brief(given)}.")
    return {"type": "Feature", "geometry": {"type": "Point", "coordinates": place}, "properties": properties}
