from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

MOST_MOVES: int

@disjoint_base
class MoveTable:
    def __init__(
        self,
        even: Sequence[tuple[int, int]],
        odd: Sequence[tuple[int, int]],
        stagger: tuple[bool, bool],
        wrap: tuple[bool, bool],
        sides_needed: int,
    ) -> None: ...

@disjoint_base
class Board:
    def __init__(
        self,
        words: NDArray[np.uint64],
        shape: tuple[int, int],
        table: MoveTable,
        lengths: NDArray[np.float64],
        cost: NDArray[Any] | None,
        share_here: float,
    ) -> None: ...
    @property
    def words(self) -> NDArray[np.uint64]: ...
