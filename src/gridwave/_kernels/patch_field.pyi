from typing import final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.board import Board
from gridwave._kernels.kernel import Kernel

@final
class PatchField(Kernel):
    def __init__(
        self,
        board: Board,
        seeds: NDArray[np.float64],
        limit: float,
        lengths: tuple[float, float, float],
        field: NDArray[np.float64],
        goal: tuple[int, int] | None = None,
    ) -> None: ...
    def descend(self, row: int, col: int) -> NDArray[np.int64]: ...
