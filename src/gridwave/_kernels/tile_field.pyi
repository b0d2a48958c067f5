from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.board import Board
from gridwave._kernels.kernel import Kernel

@final
class TileField(Kernel):
    def __init__(self, board: Board, seeds: NDArray[np.int64], limit: int, field: NDArray[Any]) -> None: ...
