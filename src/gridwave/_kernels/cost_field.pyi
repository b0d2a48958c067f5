from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.board import Board
from gridwave._kernels.kernel import Kernel

@final
class CostField(Kernel):
    def __init__(
        self,
        board: Board,
        seeds: NDArray[np.float64],
        limit: float,
        queue: tuple[float, int, bool],
        field: NDArray[Any],
    ) -> None: ...
