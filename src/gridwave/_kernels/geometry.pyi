from collections.abc import Callable
from typing import final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph, Kernel

def sweep_first_axis(
    is_open: NDArray[np.uint8], gaps: NDArray[np.float64], out: NDArray[np.float64], backward: bool
) -> None: ...
def sweep_other_axes(
    out: NDArray[np.float64], sizes: tuple[float, ...], wrap: tuple[bool, ...], far: float, edge: bool
) -> None: ...
def sweep_to_faces(squares: NDArray[np.float64], height: float, wraps: bool, edge: bool) -> None: ...
def mean_costs(
    graph: Graph, rows: int, starts: NDArray[np.int64], ends: NDArray[np.int64], out: NDArray[np.float64]
) -> None: ...
def waypoints(
    graph: Graph,
    layer_rows: int,
    cells: NDArray[np.int64],
    kept_steps: NDArray[np.bool_] | None,
    lengths: NDArray[np.float64] | None,
    measure: Callable[[int, int], float] | None,
    tolerance: float,
) -> NDArray[np.int64]: ...

@final
class Shadowcast(Kernel):
    def __init__(
        self,
        plane: NDArray[np.uint64],
        transposed: NDArray[np.uint64],
        seen: NDArray[np.bool_],
        eye: tuple[int, ...],
        box: tuple[int, int],
        ellipse: tuple[float, float, float],
    ) -> None: ...
