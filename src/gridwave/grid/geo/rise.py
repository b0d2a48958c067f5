"""How far up one unit of a map's heights is."""

import math
import re
from typing import NamedTuple

from gridwave.errors import InputError, brief, option
from gridwave.grid.geo.crs import as_crs
from gridwave.grid.geo.frame import Frame, Spacing, input_axes
from gridwave.grid.geo.measuring import metres_per_unit
from gridwave.grid.geo.units import metres_in
from gridwave.grid.heights import Pace

# What may follow a unit, to say where zero is
_DATUM = re.compile(r"(?i)[\s_,(]+(above|a?\.?(m\.?)?s\.?l|navd|ngvd|cgvd|egm|wgs|ahd|a?od|nap|nhn|ngf|mllw).*")
_NO_UNIT = ("", "unspecified", "unknown", "none")  # as some formats say it
_LARGEST_ANGLE = 0.25  # of a cell, in the coarsest maps of heights that are in common use


class Stated(NamedTuple):
    """What a file says of its heights."""

    unit: str | None
    is_depth: bool
    frame: Frame | None


def rise_per_unit(heights: Stated, frame: Frame | None, unit: object, pace: Pace) -> float:
    """How far up one unit of the values is. A named pace works in metres, and a function in the unit of lengths."""
    _refuse_degrees(frame)
    across = metres_per_unit(frame)
    crs = heights.frame.crs if heights.frame else None
    vertical = as_crs(crs).axis_info[2:] if crs else []
    advice = f"Give it, as in {option('height_unit', 'ft')} or {option('height_unit', 'm')}."
    if unit is not None:
        if not (metres := _metres_in(unit)):
            raise InputError(f"{option('height_unit')} must be a length, such as m, ft or US ft; got {brief(unit)}.")
    elif not (metres := _metres_in(heights.unit) or (vertical[0].unit_conversion_factor if vertical else None)):
        if (heights.unit or "").lower() not in _NO_UNIT:
            raise InputError(f"The heights' unit, {brief(heights.unit)}, isn't known. {advice}")
        if across != 1:
            raise InputError(f"The map's x and y aren't in metres, and its heights have no unit. {advice}")
        metres = 1
    sign = -1 if heights.is_depth or (vertical and vertical[0].direction == "down") else 1
    return sign * float(metres) / (across if callable(pace) else 1)


def _metres_in(unit: object) -> float | None:
    return metres_in(_DATUM.sub("", str(unit)))


def _refuse_degrees(frame: Frame | None) -> None:
    """Degrees taken for metres would make every slope a cliff, and every walk short."""
    if frame is None or frame.crs is not None or isinstance(frame, Spacing):
        return
    if any(axis.unit for axis in input_axes(frame)):
        return
    a, _, x, d, _, y = frame.transform
    if (size := math.hypot(a, d)) <= _LARGEST_ANGLE and abs(x) <= 361 and abs(y) <= 91:
        raise InputError(
            f"The map has no CRS, and its cells are {size:g} wide, which may be degrees. If so, pass "
            f"{option('crs', 4326)}. If they are metres, pass {option('spacing', (size, size))}."
        )
