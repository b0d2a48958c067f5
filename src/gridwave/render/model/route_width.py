"""Finds whether a route runs down the middle of wide corridors, where a bolder line has room."""

import numpy as np

from gridwave.grid.grid import data_of
from gridwave.render.scene import Scene

_SAMPLES = 64  # of the route's cells
_NARROWEST, _WIDEST = 9, 200  # corridors, in cells
_BOLDNESS = 1 / 6  # of a corridor's width


def bold_width(scene: Scene) -> float:
    """How wide to draw the route, in cells, or 0 if most of it isn't midway between two walls."""
    route, data = scene.route, data_of(scene.grid)
    if route is None or len(route) < _SAMPLES or len(data.shape) == 3:
        return 0
    cells = route[np.linspace(0, len(route) - 1, _SAMPLES).astype(int)]
    ways = np.array([[(1, 0), (-1, 0)], [(0, 1), (0, -1)]])
    rays = cells[:, None, None, None] + ways[:, :, None] * np.arange(_WIDEST)[:, None]  # cell, axis, way, step
    on_map = np.ascontiguousarray(rays.clip(0, np.array(data.shape) - 1).reshape(-1, 2))
    is_wall = ~data.are_open(on_map).reshape(rays.shape[:-1])
    gaps = is_wall.argmax(axis=3)  # 0 if no wall is in reach
    widths = gaps.sum(axis=2)
    is_midway = (widths >= _NARROWEST) & (gaps.min(axis=2) >= 0.4 * widths)
    across = np.where(is_midway, widths, np.inf).min(axis=1)
    return float(np.median(across)) * _BOLDNESS if np.isfinite(across).mean() > 0.6 else 0
