"""Whether one raster lies cell for cell on another, as friction must on heights."""

from typing import Any

import numpy as np

from gridwave.errors import InputError, brief
from gridwave.grid.cells import Shape
from gridwave.grid.geo.crs import reprojected
from gridwave.grid.geo.frame import Frame

_DRIFT = 0.01  # of a cell: headers round their numbers


def check_aligned(
    ours: Frame | None,
    shape: Shape,
    theirs: Frame | None,
    their_shape: Shape,
    fault: str = "The friction is on another grid than the heights",
) -> None:
    if cause := misalignment(ours, shape, theirs, their_shape):
        raise InputError(f"{fault}: {cause}. Resample it onto their grid.")


def misalignment(ours: Frame | None, shape: Shape, theirs: Frame | None, their_shape: Shape) -> str | None:
    """How they differ. What only one of the two states, such as a CRS, is taken to hold for both."""
    if ours and theirs and not is_same_crs(ours, theirs, shape):
        return f"its CRS is {brief(str(theirs.crs))}, and theirs is {brief(str(ours.crs))}"
    if their_shape != shape:
        return f"its shape is {their_shape}, and theirs is {shape}"
    if ours and theirs and not _has_corners(ours, shape, _corners(theirs, shape)):
        return f"its transform is {theirs.transform}, and theirs is {ours.transform}"
    return None


def is_same_crs(ours: Frame, theirs: Frame, shape: Shape) -> bool:
    """Each format spells a CRS its own way, so two are the same if the map stays in place from one to the other."""
    if ours.crs is None or theirs.crs is None or str(ours.crs).split() == str(theirs.crs).split():
        return True
    try:
        return _has_corners(ours, shape, reprojected(ours.crs, theirs.crs, *_corners(ours, shape)))
    except InputError:  # the map reaches beyond what their CRS covers
        return False


def _corners(frame: Frame, shape: Shape) -> Any:
    """The x and the y of a map's four corners."""
    return np.reshape(frame.transform, (2, 3)) @ [(0, shape[1], 0, shape[1]), (0, 0, shape[0], shape[0]), (1,) * 4]


def _has_corners(frame: Frame, shape: Shape, corners: Any) -> bool:
    cells_apart = np.linalg.solve(np.reshape(frame.transform, (2, 3))[:, :2], corners - _corners(frame, shape))
    return bool(np.abs(cells_apart).max() <= _DRIFT)
