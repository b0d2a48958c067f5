"""The coordinates that lines and polygons are written in: the map's own, or those of another CRS."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, option
from gridwave.grid.geo.crs import as_crs, globe_of, is_geographic, reprojected
from gridwave.grid.geo.frame import Frame, Spacing

Points = NDArray[np.float64]  # (n, 2), as x, y

_UNPLACED = Frame((1, 0, -0.5, 0, 1, -0.5), measured=False)  # a cell's centre is at its (col, row)


class Placement:
    """From a map's `frame` to `crs`, which is by default the frame's own."""

    def __init__(self, frame: Frame | None, crs: Any = None) -> None:
        self.is_placed = frame is not None and not isinstance(frame, Spacing)
        self.is_scaled = frame is not None  # a spacing gives shapes their size, though no place in the world
        self.frame = frame or _UNPLACED
        if crs is not None and self.frame.crs is None:
            raise InputError(f"This map has no CRS to reproject from. Leave out {option('crs')}, or give the map one.")
        self.reprojects = crs is not None and not as_crs(crs).equals(as_crs(self.frame.crs), ignore_axis_order=True)
        self.crs = crs if self.reprojects else self.frame.crs

    def antimeridian(self) -> float | None:
        """Its longitude, in the file's own unit. None if the file's x isn't a longitude."""
        return globe_of(self.crs).full_turn / 2 if is_geographic(self.crs) else None

    def centres(self, cells: NDArray[Any]) -> Points:
        """Of cells, or of a line's points, which lie between them."""
        return self.converted(self.frame.to_world(cells))

    def converted(self, points: Points) -> Points:
        """From the map's own coordinates."""
        if not self.reprojects:
            return points
        try:
            return np.column_stack(reprojected(self.frame.crs, self.crs, *points.T))
        except InputError:
            raise InputError(
                f"This map reaches outside the area that {brief(str(self.crs))} covers. "
                f"To keep its own coordinates, give its own CRS as {option('crs')}."
            ) from None
