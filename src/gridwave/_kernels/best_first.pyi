from typing import final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.board import Board
from gridwave._kernels.kernel import Kernel

@final
class BestFirst(Kernel):
    def __init__(
        self,
        board: Board,
        row: int,
        col: int,
        goals: list[tuple[int, int]],
        limit: float,
        queue: tuple[float, int, bool],
        prices: tuple[float, ...] | None,
        most_bytes: int,
    ) -> None: ...
    @property
    def found(self) -> bool: ...
    @property
    def cost(self) -> float: ...
    def cells(self) -> NDArray[np.int64]: ...

@final
class TwoEnded(Kernel):
    def __init__(
        self,
        board: Board,
        reverse: Board,
        row: int,
        col: int,
        goals: list[tuple[int, int]],
        limit: float,
        queue: tuple[float, int, bool],
        free_steps: bool,
    ) -> None: ...
    @property
    def found(self) -> bool: ...
    @property
    def cost(self) -> float: ...
    def cells(self) -> NDArray[np.int64]: ...
