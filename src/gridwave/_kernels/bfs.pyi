from typing import final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from gridwave._kernels.board import Board
from gridwave._kernels.kernel import Kernel

@disjoint_base
class StepSearch(Kernel):
    @property
    def found(self) -> bool: ...
    def cells(self) -> NDArray[np.int64]: ...

@final
class BreadthFirst(StepSearch):
    def __init__(self, board: Board, row: int, col: int, goals: list[tuple[int, int]], limit: int) -> None: ...

@final
class StepAStar(StepSearch):
    def __init__(
        self,
        board: Board,
        row: int,
        col: int,
        goals: list[tuple[int, int]],
        limit: int,
        prices: tuple[float, ...],
        most_bytes: int,
    ) -> None: ...
