from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

def vectors_enabled() -> bool: ...
def enable_vectors(wanted: bool) -> None: ...

@disjoint_base
class Kernel:
    @property
    def explored(self) -> int: ...
    @property
    def gave_way(self) -> bool: ...
    def advance(self, budget: int) -> bool: ...

def pack_rows(band: NDArray[Any], words: NDArray[np.uint64], top: int) -> None: ...
def unpack_rows(words: NDArray[np.uint64], top: int, band: NDArray[np.bool_]) -> None: ...
def get_bit(words: NDArray[np.uint64], row: int, col: int) -> bool: ...
def is_open_cell(words: NDArray[np.uint64], cols: int, cell: object) -> bool: ...
def get_bits(words: NDArray[np.uint64], cells: NDArray[np.int64]) -> NDArray[np.bool_]: ...
def list_cells(mask: NDArray[np.bool_], cells: NDArray[np.int64]) -> None: ...
def with_bits(
    words: NDArray[np.uint64], cells: NDArray[np.int64], value: bool, transposed: bool
) -> NDArray[np.uint64]: ...
def transpose_rows(words: NDArray[np.uint64], top: int, transposed: NDArray[np.uint64]) -> None: ...
def roominess(words: NDArray[np.uint64]) -> float: ...

FIRST_MOVE_MARK: int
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
class Graph:
    def __init__(
        self,
        words: NDArray[np.uint64],
        shape: tuple[int, int],
        table: MoveTable,
        lengths: NDArray[np.float64],
        cost: NDArray[Any] | None,
        share_here: float,
    ) -> None: ...
