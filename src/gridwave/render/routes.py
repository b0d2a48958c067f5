"""How a scene's routes run: a field's, as the page follows them when a cell is clicked, and a line's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, RangeError
from gridwave.grid import Moves
from gridwave.grid.cells import CellArray, cells_of
from gridwave.grid.grid import data_of
from gridwave.grid.moves import offsets_by_line, stagger, wrapped_steps
from gridwave.grid.nearest import spans
from gridwave.render.scene import Scene
from gridwave.runtime.slices import bands
from gridwave.search.fields.predecessors import CellPredecessors
from gridwave.search.fields.query import FieldQuery
from gridwave.search.fields.result import Field
from gridwave.search.states.predecessors import StatePredecessors


def parents_for_page(field: Field) -> tuple[list[Any], NDArray[Any] | None]:
    """Some offsets, and for each cell, which of them leads to the one before it. None if no one offset does."""
    try:
        steps = field._predecessors.parent_offsets(field.distance)
        if steps is not None:
            return _coded(steps)
        if isinstance(field._predecessors, StatePredecessors):  # a cell's parent may be in another state
            field._predecessors.check_direction("step", outward=False)
        cells = cells_of(np.ones(field.distance.shape, bool))
        parents = cells.copy()
        field._predecessors.move_to_parents(field.distance, parents)
        offsets = (parents - cells).astype(np.int32)
    except (InputError, RangeError):
        return [], None
    return _coded(offsets)


def _coded(offsets: NDArray[Any]) -> tuple[list[Any], NDArray[Any]]:
    offsets = offsets.reshape(-1, offsets.shape[-1])
    least = offsets.min(axis=0).astype(np.int64)
    box = tuple(offsets.max(axis=0) - least + 1)
    keys = np.concatenate(
        [np.ravel_multi_index(tuple((offsets[part] - least).T), box) for part in bands(offsets.shape)]
    )
    numbers = np.unique(keys)
    codes = numbers.searchsorted(keys)
    distinct = np.column_stack(np.unravel_index(numbers, box)) + least
    return distinct.tolist(), codes.astype(np.uint8 if len(distinct) <= 256 else np.int32)


def query_of(field: Field) -> FieldQuery | None:
    """What a field was asked for, unless it is under rules."""
    return field._predecessors._query if isinstance(field._predecessors, CellPredecessors) else None


def moves_of(scene: Scene) -> Moves:
    """Those that the scene's result was found with, which needn't be the grid's own."""
    if scene.path is not None and scene.path._layout:
        return scene.path._layout[0]
    query = query_of(scene.field) if scene.field else None
    return query.graph.geometry.moves if query else scene.grid.moves


def seam_steps(scene: Scene, line: CellArray) -> NDArray[np.bool_]:
    """For each step of the scene's line, whether it goes around a wrapped edge.

    A shortcut never does, though it may be longer than half the map. So it must be a single move.
    """
    moves, shape = moves_of(scene), scene.grid.shape
    is_seam = wrapped_steps(moves, shape, line)
    if scene.waypoints is None:
        return is_seam
    if scene.path is None:  # compare offsets
        steps = np.mod(np.diff(line, axis=0)[is_seam], np.array(shape))
        taken = np.mod(np.concatenate(offsets_by_line(moves)).astype(np.int64), np.array(shape))
    else:  # compare pairs of cells
        cells = scene.path.cells
        steps = np.hstack([line[:-1], line[1:]])[is_seam]
        taken = np.hstack([cells[:-1], cells[1:]])[wrapped_steps(moves, shape, cells)]
    known = set(map(tuple, taken.tolist()))
    is_seam[is_seam] = [tuple(step) in known for step in steps.tolist()]
    return is_seam


def waypoints_length(scene: Scene) -> float:
    """How long the straight lines between the waypoints are. A link adds nothing."""
    line, shape, moves = scene.waypoints, np.array(scene.grid.shape), moves_of(scene)
    assert line is not None
    steps, is_seam = np.diff(line, axis=0), seam_steps(scene, line)
    offsets = steps - np.rint(steps / shape) * shape * moves.wrap * is_seam[:, None]
    shifts = np.array([scene.shift(0), scene.shift(1)])[line[:, :2] % 2] * stagger(moves)
    offsets[:, :2] += np.diff(shifts, axis=0)[:, ::-1]  # a hex's row shifts it across, and its column down
    offsets[scene.hops] = 0
    return float(spans(data_of(scene.grid).frame, moves, line[:-1], offsets).sum()) if len(offsets) else 0.0
