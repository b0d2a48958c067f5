from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.board import Board
from gridwave._kernels.kernel import Kernel

@final
class Tree(Kernel):
    def __init__(
        self,
        board: Board,
        field: NDArray[Any],
        roots: NDArray[np.int64],
        parents: NDArray[np.uint8],
        nearest: NDArray[np.int32] | None,
    ) -> None: ...

def climb(board: Board, parents: NDArray[np.uint8], row: int, col: int) -> NDArray[np.int64]: ...
