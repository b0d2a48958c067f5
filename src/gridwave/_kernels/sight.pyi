import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.board import Board

def mean_costs(board: Board, starts: NDArray[np.int64], ends: NDArray[np.int64], out: NDArray[np.float64]) -> None: ...
