import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph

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
