import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph

def sweep_columns(
    is_open: NDArray[np.uint8], gaps: NDArray[np.float64], out: NDArray[np.float64], upward: bool
) -> None: ...
def sweep_rows(out: NDArray[np.float64], height: float, width: float, far: float, edge: bool) -> None: ...
def mean_costs(graph: Graph, starts: NDArray[np.int64], ends: NDArray[np.int64], out: NDArray[np.float64]) -> None: ...
