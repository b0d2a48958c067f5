"""Whether a raster of friction lies cell for cell on a raster of heights."""

from typing import Any

import numpy as np

from gridwave.errors import InputError, brief
from gridwave.formats.files import need
from gridwave.formats.rasters import Raster
from gridwave.grid import Frame
from gridwave.grid.cells import Shape

_DRIFT = 0.01  # of a cell: headers round their numbers
_VERTICAL = ("vunits", "vto_meter", "geoidgrids", "geoid_crs")


def check_aligned(heights: Raster, friction: Raster) -> None:
    """What only one of the two states, such as a CRS, is taken to hold for both."""
    shape, ours, theirs = heights.tiles.shape, heights.frame, friction.frame
    if ours and theirs and not _is_same_crs(ours.crs, theirs.crs):
        cause = f"its CRS is {brief(str(theirs.crs))}, and theirs is {brief(str(ours.crs))}"
    elif friction.tiles.shape != shape:
        cause = f"its shape is {friction.tiles.shape}, and theirs is {shape}"
    elif ours and theirs and _drift(ours, theirs, shape) > _DRIFT:
        cause = f"its transform is {theirs.transform}, and theirs is {ours.transform}"
    else:
        return
    raise InputError(f"The friction is on another grid than the heights: {cause}. Resample it onto their grid.")


def _drift(ours: Frame, theirs: Frame, shape: Shape) -> float:
    """How many cells apart the two frames put a corner of the map, at most."""
    first, second = (np.reshape(frame.transform, (2, 3)) for frame in (ours, theirs))
    corners = np.array([(col, row, 1) for row in (0, shape[0]) for col in (0, shape[1])]).T
    return float(np.abs(np.linalg.solve(first[:, :2], (second - first) @ corners)).max())


def _is_same_crs(ours: Any, theirs: Any) -> bool:
    """On the ground: only the heights are likely to have a vertical part, and each format spells a CRS its own way."""
    if ours is None or theirs is None or str(ours).split() == str(theirs).split():
        return True
    kind = need("rasterio.crs", "geo", "Comparing the CRS of the friction with that of the heights").CRS
    try:
        first, second = kind.from_user_input(ours), kind.from_user_input(theirs)
        if first == second:
            return True
        terms = [_ground_terms(crs) for crs in (first, second)]
    except ValueError:
        return False
    return bool(terms[0]) and terms[0] == terms[1]


def _ground_terms(crs: Any) -> dict[str, Any]:
    return {name: value for name, value in crs.to_dict().items() if name not in _VERTICAL}
