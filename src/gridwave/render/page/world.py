"""Where a map lies in the world, and in what unit. A unit that isn't known is ""."""

import math
from typing import Any

from gridwave.errors import GridwaveError
from gridwave.grid.geo.frame import is_geographic
from gridwave.render.scene import Scene


def world_of(scene: Scene) -> dict[str, Any] | None:
    """How to turn a cell into x and y, with enough decimals to tell it from the next."""
    frame = scene.grid.frame
    if frame is None:
        return None
    a, b, _, d, e, _ = frame.transform
    if not frame.measured and (a, b, d, e) == (1, 0, 0, 1):
        return None  # x and y would only count columns and rows
    decimals = min(max(1 - math.floor(math.log10(min(math.hypot(a, d), math.hypot(b, e)))), 0), 20)
    try:
        is_angle = is_geographic(frame)
    except GridwaveError:  # a CRS that can't be read here
        is_angle = False
    names, unit = (("longitude", "latitude"), "") if is_angle else (("x", "y"), scene.space.length_unit)
    return {"transform": frame.transform, "decimals": decimals, "names": names, "unit": unit}
