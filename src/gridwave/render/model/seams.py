"""Which steps of a line go around a wrapped edge, under the moves that it was found with."""

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Moves
from gridwave.grid.cells import CellArray
from gridwave.grid.moves import offsets_by_line, wrapped_steps
from gridwave.render.scene import Scene
from gridwave.search.fields.predecessors import CellPredecessors
from gridwave.search.fields.query import FieldQuery
from gridwave.search.fields.result import Field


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
