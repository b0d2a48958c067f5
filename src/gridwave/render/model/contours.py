"""A field's contours, which run where the bands of a .geojson would meet."""

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.results.polygons import band_numbers, upper_limits
from gridwave.render.model.overview import Overview


def bands_of(overview: Overview) -> NDArray[np.intp] | None:
    """Each block's band, or -1 where it isn't reached. None if there are no contours."""
    values = overview.distance if overview.traffic is None else overview.traffic
    if overview.scene.contours is None or values is None:
        return None
    span = overview.span if overview.traffic is None else overview.traffic_span
    return np.where(overview.reached, band_numbers(values, upper_limits(overview.scene.contours, *span)), -1)
