"""Sets up the kernel that fills an eikonal field in a volume."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.fields import CostBlocks, EikonalCubes, Schedule
from gridwave.grid.cells import Cell
from gridwave.search.fields.query import FieldQuery


def eikonal_cubes(
    schedule: Schedule, query: FieldQuery, field: NDArray[np.float64], goal: Cell | None
) -> Callable[[], CostBlocks]:
    """A `BlockMaker`. With a goal, the distances up to the goal's own are final."""
    seeds = query.seeds(np.float64, query.limit)
    return partial(EikonalCubes, schedule, query.compiled, seeds, query.limit, field, goal)
