from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.board import Board
from gridwave._kernels.kernel import Kernel

@final
class StateWave(Kernel):
    def __init__(
        self,
        board: Board,
        classes: NDArray[np.uint8],
        codes: list[Any],
        book: object,
        limit: int,
        field: NDArray[np.int32] | None,
    ) -> None: ...
    @property
    def steps(self) -> int: ...
    @property
    def end(self) -> int: ...
    def add_source(self, at: int, number: int) -> None: ...
    def set_goals(self, goals: list[int]) -> None: ...
    def route(self) -> list[tuple[int, int]]: ...
