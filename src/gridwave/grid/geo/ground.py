"""Lengths on the ground under a projected map, in the unit of its x and y."""

from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.cells import Shape
from gridwave.grid.geo.crs import as_crs, globe_of, transformer, unit_size

Transform = tuple[float, float, float, float, float, float]

_MOST_ERROR = 0.02  # of a projection whose own lengths will do
_ALIKE = 1e-3  # lengths along a row
_SAMPLES = 17  # along each side of a map
_PROBE = 10.0  # metres, over which a scale is measured


class Ground(NamedTuple):
    """How a projection that is too far off distorts one map."""

    varies_by: Literal["row", "cell"]
    least_scale: float  # no way on the ground is shorter than its length on the map times this


class Surface:
    """The globe under a map. Places are rows and columns from its top left corner, with their fractions."""

    def __init__(self, transform: Transform, crs: Any) -> None:
        self._transform, self._unit = transform, unit_size(crs)
        self._globe, self._inverse = _unprojecting(as_crs(crs).srs)

    def points(self, rows: Any, cols: Any) -> NDArray[np.float64]:
        """In space, with their three coordinates first. A place that is off the globe is NaN."""
        a, b, c, d, e, f = self._transform
        xs, ys = np.broadcast_arrays(a * cols + b * rows + c, d * cols + e * rows + f)
        # An array of one point would be taken for a number.
        angles = self._inverse.transform(np.append(xs, 0.0), np.append(ys, 0.0))
        east, north = (each[:-1].reshape(xs.shape) * self._globe.radians_per_unit for each in angles)
        with np.errstate(invalid="ignore"):
            sine, squared = np.sin(north), self._globe.eccentricity_squared
            normal = self._globe.radius / self._unit / np.sqrt(1 - squared * sine**2)
            from_axis = normal * np.cos(north)
            return np.stack([from_axis * np.cos(east), from_axis * np.sin(east), normal * (1 - squared) * sine])

    def between(self, points: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float64]:
        """The arcs between points, or inf."""
        apart, diameter = others - points, 2 * self._globe.radius / self._unit
        chords = np.sqrt(apart[0] ** 2 + apart[1] ** 2 + apart[2] ** 2)
        return np.where(np.isnan(chords), np.inf, diameter * np.arcsin(np.minimum(chords / diameter, 1)))

    def strides(self, rows: Any, cols: Any) -> NDArray[np.float64]:
        """What one row down and one column right amount to in space, at these places: shape (..., 3, 2)."""
        a, b, _, d, e, _ = self._transform
        down, right = _PROBE / self._unit / 2 / np.hypot((b, a), (e, d))
        along = (
            (self.points(rows + down, cols) - self.points(rows - down, cols)) / (2 * down),
            (self.points(rows, cols + right) - self.points(rows, cols - right)) / (2 * right),
        )
        return np.moveaxis(np.stack(along, axis=-1), 0, -2)

    def from_rows(self, rows: NDArray[Any], down: NDArray[Any], right: NDArray[Any]) -> NDArray[np.float64]:
        """Where only the row matters: the lengths of displacements from cells, at the scale of their middles."""
        middles = np.asarray(rows + 0.5 + down / 2)
        distinct, index = np.unique(middles, return_inverse=True)
        sizes = np.linalg.norm(self.strides(distinct, 0.5), axis=-2)[index.reshape(middles.shape)]
        # Only a step that leaves the map can leave the globe.
        sizes = np.where(np.isnan(sizes), np.abs([self._transform[4], self._transform[0]]), sizes)
        return np.asarray(np.hypot(sizes[..., 0] * down, sizes[..., 1] * right), np.float64)


@lru_cache(8)
def _unprojecting(crs: str) -> tuple[Any, Any]:
    geodetic = as_crs(crs).geodetic_crs
    return globe_of(geodetic), transformer(crs, geodetic.srs)


def survey(transform: Transform, crs: Any, shape: Shape) -> Ground | None:
    """None if lengths on the map are near enough to those on the ground, everywhere and in every direction."""
    if not as_crs(crs).is_projected:
        return None
    a, b, _, d, e, _ = transform
    rows, cols = (np.linspace(0.5, side - 0.5, _SAMPLES) for side in shape)
    strides = Surface(transform, crs).strides(rows[:, None], cols)
    is_on_globe = np.isfinite(strides).all(axis=(2, 3))
    scales = np.linalg.svd(strides[is_on_globe] @ np.linalg.inv([[b, a], [e, d]]), compute_uv=False)
    if not (np.abs(scales - 1) > _MOST_ERROR).any():
        return None
    sizes = np.linalg.norm(strides, axis=2)
    is_square = np.abs(strides.prod(axis=3).sum(axis=2)) <= _ALIKE * sizes.prod(axis=2)
    by_row = not (b or d) and is_square.all() and np.allclose(sizes, sizes[:, :1], rtol=_ALIKE, atol=0)
    return Ground("row" if by_row else "cell", float(scales.min()) / 2)  # it may be less between the samples
