"""Points, lines and polygons, from GeoJSON to cells."""

import json
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import FileError, GridwaveError, InputError, MissingExtraError, brief, printable, warn
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Shape
from gridwave.runtime import memory
from gridwave.runtime.slices import bands

_LEAST_POINTS = {"Point": 1, "LineString": 2, "Polygon": 3}
_FARTHEST = 1e9  # cells from the map; GDAL counts them in 32 bits


class Piece(NamedTuple):
    """A point, a line or a polygon. A shape is made of any number of these."""

    label: int
    kind: str
    rings: list[NDArray[np.float64]]  # only a polygon with holes has more than one


class Shapes(NamedTuple):
    pieces: list[Piece]
    total: int
    crs: Any  # that they declare, or None
    is_from_file: bool


def read_shapes(shapes: Any) -> Shapes:
    if isinstance(shapes, Shapes):
        return shapes
    if not isinstance(shapes, str | os.PathLike):
        return _shapes(shapes, is_from_file=False)
    name = printable(os.fspath(shapes))
    try:
        memory.require(30 * os.path.getsize(shapes), "Reading these shapes")
        with open(shapes, "rb") as file:
            return _shapes(_json(file.read()), is_from_file=True)
    except GridwaveError as error:
        error.args = (f"{name}: {error}",)
        raise
    except OSError as error:
        raise FileError.like(error, f"{name}: {error.strerror}.") from None


def _json(data: bytes) -> Any:
    try:
        # Only the properties' text could be in another encoding, and none of that is read.
        return json.loads(data.decode(json.detect_encoding(data), "replace"))
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {error.lineno}, column {error.colno}: this isn't GeoJSON. {error.msg}. "
            "ogr2ogr converts other kinds of shapes to it."
        ) from None
    except (RecursionError, ValueError) as error:
        raise InputError(f"This isn't GeoJSON: {brief(str(error))}.") from None


def _shapes(given: Any, *, is_from_file: bool) -> Shapes:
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
    return Shapes(pieces, len(members), crs, is_from_file)


def _declared_crs(member: Any) -> str | None:
    if member is None:
        return None
    properties = member.get("properties") if isinstance(member, Mapping) else None
    name = properties.get("name") if isinstance(properties, Mapping) else None
    if isinstance(properties, Mapping) and "code" in properties:  # as the first draft of GeoJSON had it
        name = f"EPSG:{properties['code']}"
    # GDAL would open a name that is a file or an address.
    if not isinstance(name, str) or ("[" not in name and "/" in name and "opengis.net/def/crs" not in name):
        raise InputError(f"The crs member must name a CRS, such as EPSG:32633; got {brief(member)}.")
    return _without_address(name)


def _without_address(name: str) -> str:
    """A CRS that is named by its page in the OGC's register, as authority:code."""
    if "[" in name or "/" not in name:
        return name
    authority, _, code = name.rstrip("/").split("/")[-3:]
    return f"{authority}:{code}"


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
            yield Piece(label, single, rings)


def burn(
    shapes: Shapes,
    places_of: Callable[[NDArray[np.float64]], NDArray[np.float64]],
    shape: Shape,
    lap: NDArray[np.float64],
    *,
    unwraps: bool,
) -> NDArray[np.int32]:
    """Each cell's label. `places_of` turns points into rows and columns, and `lap` is once round the globe in those."""
    labels = allocate(shape, np.int32, "The cells of these shapes", 0)
    pieces = [piece for each in _placed(shapes.pieces, places_of) for piece in _laps(each, lap, unwraps)]
    pieces = [piece for piece in pieces if _meets(piece, shape)]
    _paint(pieces, labels, (0, 0), all_touched=False)
    on_map = {piece.label for piece in pieces if _give_a_cell(piece, labels)}
    kept = np.zeros(shapes.total + 1, bool)
    for rows in bands(shape):
        kept[labels[rows]] = True
    lost = set(np.flatnonzero(~kept[1:]) + 1)
    for group, fate in (
        (lost - on_map, "lie outside the map, or have no place"),
        (lost & on_map, "lie under later ones"),
    ):
        if group:
            warn(
                f"{len(group)} of {shapes.total} shapes have no cell, since they {fate}; the first is shape "
                f"{min(group) - 1}."
            )
    return labels


def _placed(pieces: list[Piece], places_of: Callable[[NDArray[np.float64]], NDArray[np.float64]]) -> list[Piece]:
    """The pieces in rows and columns. Reprojecting is quicker done all at once."""
    rings = [ring for piece in pieces for ring in piece.rings]
    if not rings:
        return []
    placed = iter(np.split(places_of(np.concatenate(rings)), np.cumsum([len(ring) for ring in rings])))
    return [piece._replace(rings=[next(placed) for _ in piece.rings]) for piece in pieces]


def _laps(piece: Piece, lap: NDArray[np.float64], unwraps: bool) -> list[Piece]:
    """On a map in degrees, the piece under each name that its longitudes have."""
    if not lap.any():
        return [piece]
    rings = piece.rings
    if unwraps:  # reprojection has cut it at the date line
        rings = [ring - np.round((ring - rings[0][0]) @ lap / (lap @ lap))[:, None] * lap for ring in rings]
    return [piece._replace(rings=[ring + turns * lap for ring in rings]) for turns in (-1, 0, 1)]


def _meets(piece: Piece, shape: Shape) -> bool:
    outline = piece.rings[0]
    is_near = bool((outline.max(axis=0) >= 0).all() and (outline.min(axis=0) < shape).all())
    if is_near and not all(np.abs(ring).max() < _FARTHEST for ring in piece.rings):
        raise InputError(f"Shape {piece.label - 1} reaches too far from the map to be placed. Clip it first.")
    return is_near


def _give_a_cell(piece: Piece, labels: NDArray[np.int32]) -> bool:
    """If a piece covers no centre, give it one cell that it touches. Say whether it lies on the map at all."""
    outline = piece.rings[0]
    corner = np.maximum(np.floor(outline.min(axis=0)), 0).astype(int)
    end = np.floor(outline.max(axis=0)).astype(int) + 1
    window = labels[corner[0] : end[0], corner[1] : end[1]]
    if piece.kind == "Point" or (window == piece.label).any():
        return True
    alone = allocate(window.shape, np.uint8, "The cells of this shape", 0)
    _paint([piece._replace(label=1)], alone, corner, all_touched=False)
    if alone.any():
        return True
    _paint([piece._replace(label=1)], alone, corner, all_touched=True)
    touched = np.argwhere(alone) if alone.size > 1 else np.zeros((1, 2), int)
    if len(touched):
        cell = tuple(touched[np.hypot(*(touched + corner + 0.5 - outline.mean(axis=0)).T).argmin()])
        window[cell] = max(window[cell], piece.label)
    return len(touched) > 0


def _paint(pieces: list[Piece], out: NDArray[Any], corner: Any, *, all_touched: bool) -> None:
    try:
        from rasterio import features
    except ImportError:
        raise MissingExtraError.of("rasterio", "geo", "Placing shapes") from None
    geometries = []
    for piece in pieces:
        rings = [(ring - corner)[:, ::-1].tolist() for ring in piece.rings]
        coordinates = {"Point": rings[0][0], "LineString": rings[0], "Polygon": [ring + ring[:1] for ring in rings]}
        geometries.append(({"type": piece.kind, "coordinates": coordinates[piece.kind]}, piece.label))
    if geometries:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that these rows and columns aren't georeferenced
            features.rasterize(geometries, out=out, all_touched=all_touched)
