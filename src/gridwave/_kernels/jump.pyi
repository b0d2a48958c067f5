from typing import final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.board import Board
from gridwave._kernels.kernel import Kernel

@final
class JumpSearch(Kernel):
    def __init__(
        self, board: Board, turned: NDArray[np.uint64], start: tuple[int, int], goal: tuple[int, int], limit: float
    ) -> None: ...
    @property
    def found(self) -> bool: ...
    @property
    def cost(self) -> float: ...
    def cells(self) -> NDArray[np.int64]: ...

@final
class JumpBatch(Kernel):
    def __init__(self, board: Board, turned: NDArray[np.uint64], ends: NDArray[np.int64], limit: float) -> None: ...
    def paths(self) -> list[tuple[NDArray[np.int64], float, int] | None]: ...
