"""Reads points, lines and polygons, from GeoJSON or a vector file."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import FileError, GridwaveError, InputError, brief, printable
from gridwave.grid.geo.crs import as_crs
from gridwave.grid.geo.vector_files import OGR_EXTENSIONS, TABLE_EXTENSIONS, read_layer, read_points, split_layer
from gridwave.runtime import memory

_LEAST_POINTS = {"Point": 1, "LineString": 2, "Polygon": 3}


class Piece(NamedTuple):
    """A point, a line or a polygon. A shape is made of any number of these."""

    label: int
    kind: str
    rings: list[NDArray[np.float64]]  # only a polygon with holes has more than one


class Shapes(NamedTuple):
    pieces: list[Piece]
    total: int
    crs: Any  # that they declare, or None
    is_lonlat: bool  # if they declare none, and the map has one
    properties: list[Any]  # each shape's attributes
    has_decimal_commas: bool = False  # in a table's coordinates, and so in its other numbers

    def attribute(self, name: str) -> list[Any]:
        """Each shape's value, or None where it has none. Letter case matters only if it tells two names apart."""
        tables = [each if isinstance(each, Mapping) else {} for each in self.properties]
        known = list(dict.fromkeys(key for table in tables for key in table))
        matches = [name] if name in known else [key for key in known if str(key).lower() == str(name).lower()]
        if len(matches) != 1 and self.total:
            others = f"Theirs are {', '.join(map(brief, known[:20]))}" if known else "They have none"
            raise InputError(f"The shapes have no attribute {brief(name)}. {others}.")
        values = [table.get(matches[0]) for table in tables]
        if any(isinstance(value, str) and "\ufffd" in value for value in values):
            raise InputError(f"The text of the attribute {brief(name)} isn't in UTF-8. Save the shapes in that.")
        return [None if isinstance(value, float) and np.isnan(value) else value for value in values]

    def numbers(self, name: str) -> list[float]:
        """An attribute as numbers, with NaN where a shape has none. "wall" is inf."""
        numbers = []
        for index, value in enumerate(self.attribute(name)):
            if self.has_decimal_commas and "." in (value or ""):  # which may part thousands
                raise InputError(
                    f"Shape {index}'s {brief(name)} is {brief(value)}, but the table's x and y have decimal commas. "
                    "Use one decimal mark, and none between thousands."
                )
            number = value.replace(",", ".") if self.has_decimal_commas and value else value
            try:
                text = str(value).strip().lower()
                numbers.append(np.nan if value in (None, "") else np.inf if text == "wall" else float(number))
            except (TypeError, ValueError, OverflowError):
                raise InputError(f"Shape {index}'s {brief(name)} must be a number; got {brief(value)}.") from None
        return numbers


def read_shapes(shapes: Any) -> Shapes:
    if isinstance(shapes, Shapes):
        return shapes
    if not isinstance(shapes, str | os.PathLike):
        return _shapes(shapes, is_lonlat=False)
    name = printable(os.fspath(shapes))
    try:
        return _read_file(*split_layer(os.fspath(shapes)))
    except GridwaveError as error:
        error.args = (f"{name}: {error}",)
        raise
    except OSError as error:
        raise FileError.like(error, f"{name}: {error.strerror}.") from None


def _read_file(path: str, layer: str | None) -> Shapes:
    size = os.path.getsize(path)
    memory.require(size * (1 if layer else 30), "Reading these shapes")  # a layer may be a small part of its file
    if path.lower().endswith(OGR_EXTENSIONS):
        features, crs = read_layer(path, layer)
        return _shapes(features, is_lonlat=False)._replace(crs=crs)
    with open(path, "rb") as file:
        data = file.read()
    if path.lower().endswith(TABLE_EXTENSIONS):
        features, is_lonlat, has_commas = read_points(data)
        return _shapes(features, is_lonlat=is_lonlat)._replace(has_decimal_commas=has_commas)
    return _shapes(_json(data), is_lonlat=True)


def _json(data: bytes) -> Any:
    try:
        # Only the properties' text could be in another encoding, and `attribute` refuses that.
        return json.loads(data.decode(json.detect_encoding(data), "replace"))
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {error.lineno}, column {error.colno}: this isn't GeoJSON. {error.msg}. "
            "Shapes may also be in a .shp, .zip, .gpkg, .fgb or .csv file, and ogr2ogr converts other kinds."
        ) from None
    except (RecursionError, ValueError) as error:
        raise InputError(f"This isn't GeoJSON: {brief(str(error))}.") from None


def _shapes(given: Any, *, is_lonlat: bool) -> Shapes:
    document, crs = getattr(given, "__geo_interface__", given), getattr(given, "crs", None)
    if isinstance(document, Mapping):
        crs = crs or _declared_crs(document.get("crs"))
        members = document.get("features") if document.get("type") == "FeatureCollection" else [document]
    else:
        is_series = isinstance(document, Iterator) or (isinstance(document, np.ndarray) and document.ndim > 0)
        members = list(document) if is_series else document
    if not isinstance(members, list | tuple):
        raise InputError(f"shapes must be GeoJSON, or have __geo_interface__; got {brief(given)}.")
    pieces: list[Piece] = []
    for index, member in enumerate(members):
        try:
            pieces += _pieces(member, index + 1)
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
            raise InputError(f"Shape {index} isn't a GeoJSON point, line or polygon: {brief(member)}.") from None
    features = (getattr(member, "__geo_interface__", member) for member in members)
    properties = [feature.get("properties") if isinstance(feature, Mapping) else None for feature in features]
    return Shapes(pieces, len(members), crs, is_lonlat, properties)


def _declared_crs(member: Any) -> str | None:
    if member is None:
        return None
    properties = member.get("properties") if isinstance(member, Mapping) else None
    name = properties.get("name") if isinstance(properties, Mapping) else None
    if isinstance(properties, Mapping) and "code" in properties:  # as the first draft of GeoJSON had it
        name = f"EPSG:{properties['code']}"
    try:
        as_crs(name)
    except InputError:
        raise InputError(f"The crs member must name a CRS, such as EPSG:32633; got {brief(member)}.") from None
    return str(name)


def _pieces(shape: Any, label: int) -> Iterator[Piece]:
    shape = getattr(shape, "__geo_interface__", shape)
    if shape is None:  # a feature may have no place
        return
    kind = shape["type"]
    if kind in ("Feature", "GeometryCollection"):
        for inner in [shape["geometry"]] if kind == "Feature" else shape["geometries"]:
            yield from _pieces(inner, label)
        return
    single = kind.removeprefix("Multi")
    for coordinates in shape["coordinates"] if kind != single else [shape["coordinates"]]:
        lines = {"Point": [[coordinates]], "LineString": [coordinates], "Polygon": coordinates}[single]
        if len(coordinates):
            rings = [np.array([point[:2] for point in line], np.float64) for line in lines]
            if not all(ring.shape[1:] == (2,) and len(ring) >= _LEAST_POINTS[single] for ring in rings):
                raise ValueError(kind)
            if not all(np.isfinite(ring).all() for ring in rings):
                raise ValueError(kind)
            if single == "Polygon":
                rings = [ring if (ring[0] == ring[-1]).all() else np.vstack([ring, ring[0]]) for ring in rings]
            yield Piece(label, single, rings)
