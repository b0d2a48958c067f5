"""What gridwave needs to know of a coordinate reference system. The commonest are known without rasterio."""

import math
import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, MissingExtraError, brief

_LONGITUDE_AND_LATITUDE = ("4326", "EPSG:4326", "OGC:CRS84")
_IN_METRES = r"(EPSG:)?(3857|32[67]\d\d)"
_NUMBER = r"\s*,\s*([\d.E+-]+)"


class Globe(NamedTuple):
    """The ellipsoid of a geographic CRS, and the unit of its angles."""

    radius: float  # at the equator, in metres
    eccentricity_squared: float
    radians_per_unit: float

    @property
    def full_turn(self) -> float:
        return round(2 * math.pi / self.radians_per_unit, 9)

    def metres(self, latitude: NDArray[Any], east: NDArray[Any], north: NDArray[Any]) -> NDArray[np.float64]:
        """The length of a short step whose middle is at this latitude."""
        latitude, east, north = (angle * self.radians_per_unit for angle in (latitude, east, north))
        flattening = 1 - self.eccentricity_squared * np.sin(latitude) ** 2
        east = east * self.radius * np.cos(latitude) / np.sqrt(flattening)
        north = north * self.radius * (1 - self.eccentricity_squared) / flattening**1.5
        return np.asarray(np.hypot(east, north), np.float64)


WGS_84 = Globe(6378137.0, 6.69437999014e-3, math.pi / 180)


def parsed(crs: Any, purpose: str) -> Any:
    """As rasterio's CRS."""
    try:
        import rasterio
        from rasterio.crs import CRS
    except ImportError:
        raise MissingExtraError.of("rasterio", "geo", purpose) from None
    try:
        with rasterio.Env():  # or GDAL prints its own complaint too
            return CRS.from_user_input(crs)
    except (ValueError, TypeError, AttributeError, RecursionError) as error:  # the last two for odd JSON
        raise InputError(f"The CRS {brief(crs)} isn't one that rasterio knows: {brief(str(error))}") from None


def is_geographic(crs: Any) -> bool:
    """Whether x and y are longitude and latitude."""
    if crs is None or hasattr(crs, "is_geographic"):
        return crs is not None and bool(crs.is_geographic)
    text = _text(crs)
    if text in _LONGITUDE_AND_LATITUDE or re.match(r"GEOG(CS|CRS)|PROJECTION\s+GEOGRAPHIC", text):
        return True
    if re.match(rf"PROJ(CS|CRS|ECTION\s)|LOCAL_CS|ENGCRS|{_IN_METRES}$", text):
        return False
    return bool(parsed(crs, f"Telling whether {brief(crs)} is in degrees").is_geographic)


def globe_of(crs: Any) -> Globe:
    """For a geographic CRS. One that doesn't say is taken to be in degrees on WGS 84."""
    text = _text(crs)
    if text in _LONGITUDE_AND_LATITUDE or text.startswith("PROJECTION"):
        return WGS_84
    if not text.startswith("GEOGCS"):
        text = parsed(crs, f"Finding the ellipsoid of {brief(crs)}").to_wkt().upper()
    ellipsoid = re.search(rf'(?:SPHEROID|ELLIPSOID)\s*\[\s*"[^"]*"{_NUMBER}{_NUMBER}', text)
    units = re.findall(rf'(?<!LENGTH)UNIT\s*\[\s*"[^"]*"{_NUMBER}', _horizontal(text))
    try:
        radius, inverse_flattening = map(float, ellipsoid.groups()) if ellipsoid else (WGS_84.radius, 298.257223563)
        unit = float(units[-1]) if units else WGS_84.radians_per_unit
    except ValueError:
        radius = unit = inverse_flattening = math.nan
    if not (0 < radius < math.inf and 0 < unit < math.inf and (inverse_flattening > 1 or inverse_flattening == 0)):
        raise InputError(f"The CRS {brief(crs)} has no usable ellipsoid or unit of angle.")
    flattening = 1 / inverse_flattening if inverse_flattening else 0
    # A degree is written to only so many digits.
    is_degrees = math.isclose(unit, WGS_84.radians_per_unit, rel_tol=1e-8)
    return Globe(radius, flattening * (2 - flattening), WGS_84.radians_per_unit if is_degrees else unit)


def metres_per_unit(crs: Any) -> float:
    """For a CRS that isn't geographic."""
    if re.fullmatch(_IN_METRES, _text(crs)):
        return 1.0
    try:
        return float(parsed(crs, f"Finding the unit of {brief(crs)}").units_factor[1])
    except MissingExtraError:
        # In well-known text, a projection's own unit is the last one.
        if units := re.findall(r'UNIT\s*\[\s*"[^"]*"\s*,\s*(\d+\.?\d*)', _horizontal(_text(crs))):
            return float(units[-1])
        raise


def reprojected(source: Any, target: Any, xs: NDArray[Any], ys: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Points in another CRS, with longitude before latitude whatever the CRS says."""
    if _text(source) == _text(target) or {_text(source), _text(target)} <= set(_LONGITUDE_AND_LATITUDE):
        return xs, ys
    ends = [parsed(crs, "Converting between coordinate systems") for crs in (source, target)]
    from rasterio import warp

    try:
        converted = warp.transform(*ends, xs.tolist(), ys.tolist())
    except Exception as error:  # GDAL's errors have no public class
        hint = " Longitude comes before latitude." if ends[0].is_geographic else ""
        raise InputError(
            f"The coordinates can't be converted from {brief(str(source))} to {brief(str(target))}: "
            f"{brief(str(error))}.{hint}"
        ) from None
    return np.array(converted[0], float), np.array(converted[1], float)


def stretch_at(crs: Any, x: float, y: float) -> float:
    """How many times longer a projection makes a step there than it is on the ground, the way that is worst."""
    text = _text(crs)
    if text in ("3857", "EPSG:3857"):
        return math.cosh(min(abs(y) / WGS_84.radius, 50))
    if re.fullmatch(_IN_METRES, text) or is_geographic(crs):
        return 1.0
    step = 10 / metres_per_unit(crs)
    east, north = reprojected(crs, 4326, x + step * np.array([0, 1, 0]), y + step * np.array([0, 0, 1]))
    with np.errstate(all="ignore"):
        ground = WGS_84.metres(north[0], (east[1:] - east[0] + 180) % 360 - 180, north[1:] - north[0])
        return float(10 / ground[np.abs(np.log(ground / 10)).argmax()])


def _text(crs: Any) -> str:
    try:
        return str(crs).strip().upper()
    except ValueError:  # an integer with too many digits
        raise InputError(f'crs must name a coordinate system, such as "EPSG:4326"; got {brief(crs)}.') from None


def _horizontal(well_known_text: str) -> str:
    return re.split("VERT_?CR?S", well_known_text)[0]
