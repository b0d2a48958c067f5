from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Board, Kernel

@final
class TileField(Kernel):
    def __init__(self, board: Board, seeds: NDArray[np.int64], limit: int, field: NDArray[Any]) -> None: ...

@final
class MazeField(Kernel):
    def __init__(
        self, unseen: NDArray[np.uint8], sources: NDArray[np.int64], limit: int, field: NDArray[np.int32]
    ) -> None: ...

@final
class QueueField(Kernel):
    def __init__(
        self, board: Board, seeds: NDArray[np.int64], limit: int, unseen: NDArray[np.uint64], field: NDArray[Any] | None
    ) -> None: ...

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
