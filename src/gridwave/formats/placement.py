"""The coordinates that lines and polygons are written in: the map's own, or those of another CRS."""

import re
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, MissingExtraError, brief, printable
from gridwave.formats.files import need
from gridwave.grid.cells import CellArray
from gridwave.grid.crs import globe_of, is_geographic, parsed, reprojected
from gridwave.grid.frame import Frame, Spacing

Points = NDArray[np.float64]  # (n, 2), as x, y
Shape = list[list[Points]]  # polygons, each its outer ring and then its holes

_UNPLACED = Frame((1, 0, -0.5, 0, 1, -0.5), measured=False)  # a cell's centre is at its (col, row)
_WGS_84 = ("EPSG", "4326"), ("OGC", "CRS84")


class Seam(NamedTuple):
    """The file's antimeridian lies at the map's longitudes `offset` ± `half_turn`. A change of datum moves it."""

    half_turn: float
    offset: float


class Placement:
    """From a map's `frame` to `crs`, which is by default the frame's own."""

    def __init__(self, frame: Frame | None, crs: Any = None) -> None:
        self.is_placed = frame is not None and not isinstance(frame, Spacing)
        self.is_scaled = frame is not None  # a spacing gives shapes their size, though no place in the world
        self.frame = frame or _UNPLACED
        if crs is not None and self.frame.crs is None:
            raise InputError(
                "This map has no CRS to reproject from. Leave out --out-crs (crs=), or give the map its CRS."
            )
        self.reprojects = crs is not None and _parsed(crs) != _parsed(self.frame.crs)
        self.crs = _parsed(crs) if self.reprojects else self.frame.crs

    def centres(self, cells: CellArray) -> Points:
        points = self.frame.to_world(cells)
        if not self.reprojects:
            return points
        return self._finite(np.column_stack(reprojected(self.frame.crs, self.crs, *points.T)))

    @cached_property
    def seam(self) -> Seam | None:
        """Where polygons must be cut, if both the map and the file are in longitude and latitude."""
        own, written = half_turn(self.frame.crs), half_turn(self.crs)
        if own is None or written is None:
            return None
        if not self.reprojects:
            return Seam(own, 0.0)
        latitude = self.frame.to_world((0, 0))[1:] * written / own
        (x,), _ = reprojected(self.crs, self.frame.crs, np.array([written]), latitude)
        return Seam(own, float(x) % (2 * own) - own)

    def polygons(self, shapes: list[Shape]) -> list[Shape]:
        """Reproject shapes that have been cut at the `seam`, if there is one."""
        return self._between_datums(shapes, self.seam) if self.seam else self._projected(shapes)

    def _between_datums(self, shapes: list[Shape], seam: Seam) -> list[Shape]:
        rings = [ring for shape in shapes for polygon in shape for ring in polygon]
        given, edge = np.concatenate(rings), half_turn(self.crs)
        assert edge is not None
        x, y = reprojected(self.frame.crs, self.crs, *given.T)
        # A vertex on the cut stays on its own side of the world.
        expected = (given[:, 0] - seam.offset) * edge / seam.half_turn
        x = np.where(np.abs(expected) > edge - 1e-9, expected, x - 2 * edge * np.round((x - expected) / (2 * edge)))
        points = self._finite(np.column_stack([x.clip(-edge, edge), y]))
        moved = iter(np.split(points, np.cumsum([len(ring) for ring in rings])))
        return [[[next(moved) for _ in polygon] for polygon in shape] for shape in shapes]

    def _projected(self, shapes: list[Shape]) -> list[Shape]:
        """From a projection to degrees, GDAL itself cuts at the antimeridian."""
        geometries = [
            {"type": "MultiPolygon", "coordinates": [[ring.tolist() for ring in rings] for rings in shape]}
            for shape in shapes
        ]
        warp, source = need("rasterio.warp", "geo", "Reprojecting"), _parsed(self.frame.crs)
        try:
            moved = warp.transform_geom(source, self.crs, geometries)
        except MemoryError:
            raise
        except Exception as error:  # GDAL's errors have no public class
            raise InputError(f"This map can't be put in {brief(str(self.crs))}: {printable(str(error))}") from None
        return [[[self._finite(np.array(ring)) for ring in rings] for rings in _polygons_in(each)] for each in moved]

    def _finite(self, points: Points) -> Points:
        if not np.isfinite(points).all():
            raise InputError(f"This map reaches outside the area that {brief(str(self.crs))} covers.")
        return points


def half_turn(crs: Any) -> float | None:
    """The longitude of the antimeridian, in the CRS's own unit. None if its x isn't a longitude."""
    return globe_of(crs).full_turn / 2 if is_geographic(crs) else None


def crs_name(crs: Any) -> str | None:
    """What GeoJSON calls a CRS. None for WGS 84, which readers assume."""
    if crs is None:
        return None
    if code := re.fullmatch(r"(?:EPSG:)?(\d+)", str(crs).strip().upper()):
        return None if code[1] == "4326" else f"urn:ogc:def:crs:EPSG::{code[1]}"
    try:
        known = _parsed(crs)
    except MissingExtraError:
        return str(crs)
    if known.to_authority() in _WGS_84:
        return None
    exact = known.to_authority(confidence_threshold=100)
    return "urn:ogc:def:crs:{}::{}".format(*exact) if exact else str(known.to_wkt(version="WKT2_2019"))


def _parsed(crs: Any) -> Any:
    try:
        known = parsed(int(crs) if str(crs).isdecimal() else crs, "Reprojecting")
    except (InputError, OverflowError):
        known = None
    if not known:
        raise InputError(f"The CRS {brief(crs)} isn't known. Give an EPSG code, such as 4326, or well-known text.")
    return known


def _polygons_in(geometry: dict[str, Any]) -> list[Any]:
    """A cut may leave one polygon or many, and stray lines among them."""
    if geometry["type"] == "GeometryCollection":
        return [rings for part in geometry["geometries"] for rings in _polygons_in(part)]
    if geometry["type"] == "Polygon":
        return [geometry["coordinates"]]
    return list(geometry["coordinates"]) if geometry["type"] == "MultiPolygon" else []
