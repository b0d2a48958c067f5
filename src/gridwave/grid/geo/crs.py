"""What gridwave needs to know of a coordinate reference system, through pyproj."""

import json
import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, need


class Globe(NamedTuple):
    """The ellipsoid of a geographic CRS, and the unit of its angles."""

    radius: float  # at the equator, in metres
    eccentricity_squared: float
    radians_per_unit: float

    @property
    def full_turn(self) -> float:
        return round(2 * math.pi / self.radians_per_unit, 9)

    def metres(self, latitude: NDArray[Any], east: NDArray[Any], north: NDArray[Any]) -> NDArray[np.float64]:
        """The length of a short step whose middle is at this latitude. Unlike a geodesic, a step east stays on it."""
        latitude, east, north = (angle * self.radians_per_unit for angle in (latitude, east, north))
        flattening = 1 - self.eccentricity_squared * np.sin(latitude) ** 2
        east = east * self.radius * np.cos(latitude) / np.sqrt(flattening)
        north = north * self.radius * (1 - self.eccentricity_squared) / flattening**1.5
        return np.asarray(np.hypot(east, north), np.float64)


def as_crs(crs: Any) -> Any:
    """As pyproj's CRS, from a code, text, a dict of PROJ's terms, or another library's CRS."""
    try:
        if not (isinstance(crs, str | int | np.integer | dict) or hasattr(crs, "to_wkt")):
            raise TypeError  # PROJ would spend half a second looking for it by name
        text = crs.to_wkt() if hasattr(crs, "to_wkt") else json.dumps(crs) if isinstance(crs, dict) else str(crs)
        return _from_text(text.strip())
    except (RuntimeError, TypeError, ValueError):
        raise InputError(f"The CRS {brief(crs)} isn't known. Give an EPSG code, such as 4326, or WKT.") from None


@lru_cache(32)
def _from_text(text: str) -> Any:
    known = need("pyproj", "geo", "A map with a CRS").CRS(text)
    is_name = not text.isdecimal() and set(text).isdisjoint(":=[")
    if is_name and text.replace(" ", "").upper() != known.name.replace(" ", "").upper():
        raise ValueError(text)  # PROJ takes any word for the CRS whose name is most like it
    return known


def parsed(crs: Any, purpose: str) -> Any:
    """As rasterio's CRS, which is the kind that a GeoTIFF's frame has."""
    return need("rasterio.crs", "geo", purpose).CRS.from_wkt(as_crs(crs).to_wkt())


def is_geographic(crs: Any) -> bool:
    """Whether x and y are longitude and latitude."""
    return crs is not None and bool(as_crs(crs).is_geographic)


def globe_of(crs: Any) -> Globe:
    """For a geographic CRS."""
    ellipsoid = as_crs(crs).ellipsoid
    flattening = 1 / ellipsoid.inverse_flattening if ellipsoid.inverse_flattening else 0
    return Globe(ellipsoid.semi_major_metre, flattening * (2 - flattening), unit_size(crs))


def unit_size(crs: Any) -> float:
    """The unit of x and y: in radians if they are longitude and latitude, and otherwise in metres."""
    return float(as_crs(crs).axis_info[0].unit_conversion_factor)


def reprojected(source: Any, target: Any, xs: NDArray[Any], ys: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Points in another CRS, with longitude before latitude whatever the CRS says."""
    ends = as_crs(source), as_crs(target)
    if ends[0] is ends[1]:
        return xs, ys
    try:
        # An array of one point would be taken for a number.
        converted = transformer(ends[0].srs, ends[1].srs).transform(xs.tolist(), ys.tolist(), errcheck=True)
    except RuntimeError as error:
        hint = " Longitude comes before latitude." if ends[0].is_geographic else ""
        raise InputError(
            f"The coordinates can't be converted from {brief(str(source))} to {brief(str(target))}: "
            f"{brief(str(error))}.{hint}"
        ) from None
    return np.array(converted[0], float), np.array(converted[1], float)


@lru_cache(8)
def transformer(source: str, target: str) -> Any:
    return need("pyproj", "geo", "A map with a CRS").Transformer.from_crs(source, target, always_xy=True)
