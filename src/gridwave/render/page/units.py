"""Where a map lies in the world, and the units of what is measured on it. A unit that isn't known is ""."""

import math
from typing import Any

import numpy as np

from gridwave.errors import GridwaveError
from gridwave.grid import Grid, Moves
from gridwave.grid.frame import Spacing, is_geographic, metres_per_unit
from gridwave.grid.grid import data_of
from gridwave.grid.moves import goes_by_length, stagger
from gridwave.grid.nearest import spans
from gridwave.render.model.lines import lone_line, moves_of, query_of
from gridwave.render.model.ros_maps import FREE, OCCUPIED, UNKNOWN, occupancy_of
from gridwave.render.scene import Scene
from gridwave.rules.terrain import Keys, WallBreaks

_METRES_IN = {"m": 1, "km": 1000, "ft": 0.3048, "US ft": 1200 / 3937}


def world_of(grid: Grid) -> dict[str, Any] | None:
    """How to turn a cell into x and y, with enough decimals to tell it from the next."""
    frame = data_of(grid).frame
    if frame is None or isinstance(frame, Spacing):
        return None
    a, b, _, d, e, _ = frame.transform
    if not frame.measured and (a, b, d, e) == (1, 0, 0, 1):
        return None  # x and y would only count columns and rows
    decimals = min(max(1 - math.floor(math.log10(min(math.hypot(a, d), math.hypot(b, e)))), 0), 20)
    try:
        is_angle = is_geographic(frame)
    except GridwaveError:  # a CRS that can't be read here
        is_angle = False
    names, unit = (("longitude", "latitude"), "") if is_angle else (("x", "y"), length_unit(grid))
    return {"transform": frame.transform, "decimals": decimals, "names": names, "unit": unit}


def length_unit(grid: Grid) -> str:
    frame = data_of(grid).frame
    if frame is None or not frame.measured:
        return ""
    if frame.crs is None:
        return "m" if _is_ros_map(grid) else ""
    try:
        size = metres_per_unit(frame)
    except GridwaveError:
        return ""
    return next((name for name, metres in _METRES_IN.items() if math.isclose(size, metres, rel_tol=1e-7)), "")


def waypoints_length(scene: Scene) -> float:
    """How long the straight lines between the waypoints are. A link adds nothing."""
    line, shape, moves = lone_line(scene), np.array(scene.grid.shape), moves_of(scene)
    assert line is not None
    steps = np.diff(line.cells, axis=0)
    offsets = steps - np.rint(steps / shape) * shape * moves.wrap * line.is_seam[:, None]
    shifts = np.array([scene.shift(0), scene.shift(1)])[line.cells[:, :2] % 2] * stagger(moves)
    offsets[:, :2] += np.diff(shifts, axis=0)[:, ::-1]  # a hex's row shifts it across, and its column down
    offsets[line.is_hop] = 0
    return float(spans(data_of(scene.grid).frame, moves, line.cells[:-1], offsets).sum()) if len(offsets) else 0.0


def cost_unit(scene: Scene, moves: Moves) -> str:
    """Of distances and costs, as found with these moves."""
    data = data_of(scene.searched or scene.grid)
    if data.frame is None or not data.frame.measured or data.move_costs or _may_add_costs(scene):
        return ""
    if data.heights:
        return "s" if isinstance(data.heights.pace, str) else ""
    unit = length_unit(scene.grid) if goes_by_length(moves, True) else ""
    is_weighted = data.costs and (data.costs.least, data.costs.greatest) != (1, 1)
    return f"cost × {unit}" if unit and is_weighted else unit


def _may_add_costs(scene: Scene) -> bool:
    """Whether rules may have charged for more than travel. Only the command line says what they were."""
    if scene.rules:
        return not all(
            isinstance(rule, Keys) or (isinstance(rule, WallBreaks) and not rule.cost) for rule in scene.rules
        )
    return bool((scene.path and scene.path.states is not None) or (scene.field and query_of(scene.field) is None))


def _is_ros_map(grid: Grid) -> bool:
    """One with no unknown cell counts too."""
    tiles = data_of(grid).tiles
    if tiles is None or tiles.values.dtype != "int8":
        return False
    return set(tiles.legend) <= {UNKNOWN, FREE, OCCUPIED} or occupancy_of(grid) is not None
