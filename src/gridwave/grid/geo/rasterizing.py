"""The cells that points, lines and polygons cover."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, need, warn
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray, Shape
from gridwave.grid.geo.lines import PlacesOf, cells_along, followed
from gridwave.grid.geo.shapes import Piece, Shapes
from gridwave.runtime import memory
from gridwave.runtime.slices import bands

_OUTSIDE = "lie outside the map, or have no place"
_FARTHEST = 1e9  # cells from the map; GDAL counts them in 32 bits


def pieces_on(
    shapes: Shapes,
    places_of: PlacesOf,
    shape: Shape,
    lap: NDArray[np.float64],
    *,
    unwraps: bool,
    bends: bool,
) -> list[Piece]:
    """Those near a map. `places_of` turns points into rows and columns, and `lap` is once round the globe in those.

    If it `bends` straight lines, as reprojecting does, they are followed.
    """
    placed = _placed(shapes.pieces, places_of, (shape, lap) if bends else None)
    pieces = [piece for each in placed for piece in _laps(each, lap, unwraps)]
    return [piece for piece in pieces if _meets(piece, shape)]


def burn(pieces: list[Piece], total: int, shape: Shape, *, warns: bool = True) -> NDArray[np.int32]:
    """Each cell's label: that of the last shape to cover it."""
    labels = allocate(shape, np.int32, "The cells of these shapes", 0)
    lines, others = ([piece for piece in pieces if (piece.kind == "LineString") == wanted] for wanted in (True, False))
    _paint(others, labels, (0, 0), all_touched=False)
    on_map = {piece.label for piece in others if _give_a_cell(piece, labels)}
    for line in lines:
        cells = tuple(cells_along(line.rings[0], shape).T)
        labels[cells] = np.maximum(labels[cells], line.label)
        if len(cells[0]):
            on_map.add(line.label)
    if not warns:
        return labels
    kept = np.zeros(total + 1, bool)
    for rows in bands(shape):
        kept[labels[rows]] = True
    lost = set(np.flatnonzero(~kept[1:]) + 1)
    _warn_of(lost - on_map, total, _OUTSIDE)
    _warn_of(lost & on_map, total, "lie under later ones")
    return labels


def cells_by_shape(pieces: list[Piece], total: int, shape: Shape) -> tuple[CellArray, NDArray[np.int64]]:
    """Every cell of each shape, whatever others cover it, and for each the index of its shape, in order."""
    size, found, held = shape[0] * shape[1], [np.empty(0, np.int64)], 0
    for piece in pieces:
        cells = _cells_of(piece, shape)
        found.append((piece.label - 1) * size + cells[:, 0] * shape[1] + cells[:, 1])
        if (held := held + len(cells)) > 1 << 20:
            memory.require(64 * held, "The cells of these shapes")
    keys = np.sort(np.concatenate(found))
    indices, cells = np.divmod(keys[np.diff(keys, prepend=-1) > 0], size)
    _warn_of(set(np.flatnonzero(np.bincount(indices, minlength=total) == 0) + 1), total, _OUTSIDE)
    return np.column_stack(np.divmod(cells, shape[1])), indices


def _cells_of(piece: Piece, shape: Shape) -> CellArray:
    outline = piece.rings[0]
    if piece.kind != "Polygon":
        return np.asarray(np.floor(outline) if piece.kind == "Point" else cells_along(outline, shape), np.int64)
    corner = np.maximum(np.floor(outline.min(axis=0)), 0).astype(np.int64)
    end = np.minimum(np.floor(outline.max(axis=0)) + 1, shape).astype(np.int64)
    window = allocate(tuple((end - corner).tolist()), np.int32, "The cells of this shape", 0)
    alone = Piece(1, piece.kind, [ring - corner for ring in piece.rings])
    _paint([alone], window, (0, 0), all_touched=False)
    _give_a_cell(alone, window)
    return np.asarray(np.argwhere(window) + corner, np.int64)


def _warn_of(labels: set[Any], total: int, fate: str) -> None:
    if labels:
        warn(f"{len(labels)} of {total} shapes have no cell, since they {fate}; the first is shape {min(labels) - 1}.")


def _placed(pieces: list[Piece], places_of: PlacesOf, within: tuple[Shape, NDArray[np.float64]] | None) -> list[Piece]:
    """The pieces in rows and columns, with their bends `within` a map. Reprojecting is quicker done all at once."""
    rings = [ring for piece in pieces for ring in piece.rings]
    if not rings:
        return []
    points, owners = np.concatenate(rings), np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
    places, owners = followed(points, owners, places_of, *within) if within else (places_of(points), owners)
    placed = iter(np.split(places, np.flatnonzero(np.diff(owners)) + 1))
    return [piece._replace(rings=[next(placed) for _ in piece.rings]) for piece in pieces]


def _laps(piece: Piece, lap: NDArray[np.float64], unwraps: bool) -> list[Piece]:
    """On a map in degrees, the piece and its copies a full turn east and west."""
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
    features = need("rasterio.features", "geo", "Placing shapes")
    geometries = []
    for piece in pieces:
        rings = [(ring - corner)[:, ::-1].tolist() for ring in piece.rings]
        coordinates = {"Point": rings[0][0], "Polygon": rings}
        geometries.append(({"type": piece.kind, "coordinates": coordinates[piece.kind]}, piece.label))
    if geometries:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that these rows and columns aren't georeferenced
            features.rasterize(geometries, out=out, all_touched=all_touched)
