from typing import TypeAlias, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from gridwave._kernels.core import Graph, Kernel

_Ends: TypeAlias = list[tuple[int, ...]] | NDArray[np.int64]

@disjoint_base
class StepSearch(Kernel):
    @property
    def found(self) -> bool: ...
    @property
    def cost(self) -> float: ...
    def cells(self) -> NDArray[np.int64]: ...

@final
class BreadthFirst(StepSearch):
    def __init__(self, graph: Graph, starts: _Ends, goals: _Ends, limit: int) -> None: ...

@final
class StepAStar(StepSearch):
    def __init__(
        self,
        graph: Graph,
        starts: _Ends,
        goals: _Ends,
        limit: int,
        prices: tuple[tuple[float, ...], ...],
        most_bytes: int,
    ) -> None: ...

@final
class BestFirst(Kernel):
    def __init__(
        self,
        graph: Graph,
        starts: _Ends,
        goals: _Ends,
        limit: float,
        queue: tuple[float, int, bool],
        prices: tuple[tuple[float, ...], ...] | None,
        most_bytes: int,
    ) -> None: ...
    @property
    def found(self) -> bool: ...
    @property
    def cost(self) -> float: ...
    def cells(self) -> NDArray[np.int64]: ...

@final
class LandmarkAStar(Kernel):
    def __init__(
        self,
        graph: Graph,
        starts: _Ends,
        goals: _Ends,
        limit: float,
        width: float,
        prices: tuple[tuple[float, ...], ...] | None,
        landmarks: object,
        unit: float,
        spare: int,
    ) -> None: ...
    @property
    def found(self) -> bool: ...
    @property
    def cost(self) -> float: ...
    def cells(self) -> NDArray[np.int64]: ...

@final
class Bidirectional(Kernel):
    def __init__(
        self,
        graph: Graph,
        reverse: Graph,
        starts: _Ends,
        goals: _Ends,
        limit: float,
        queue: tuple[float, int, bool],
        free_steps: bool,
    ) -> None: ...
    @property
    def found(self) -> bool: ...
    @property
    def cost(self) -> float: ...
    def cells(self) -> NDArray[np.int64]: ...

@disjoint_base
class PairSearch(Kernel):
    @property
    def found(self) -> bool: ...
    @property
    def cost(self) -> float: ...
    def cells(self) -> NDArray[np.int64]: ...

@final
class PathBatch(Kernel):
    def __init__(self, search: PairSearch, ends: NDArray[np.int64]) -> None: ...
    def paths(self) -> list[tuple[NDArray[np.int64], float, int] | None]: ...

@final
class BitboardAStar(PairSearch):
    def __init__(self, graph: Graph, sources: _Ends, target: tuple[int, ...], limit: int, reversed: bool) -> None: ...

@final
class BrickAStar(PairSearch):
    def __init__(self, graph: Graph, start: tuple[int, ...], goal: tuple[int, ...], limit: int) -> None: ...

@final
class JumpSearch(PairSearch):
    def __init__(
        self,
        graph: Graph,
        transposed: NDArray[np.uint64],
        starts: _Ends,
        goals: _Ends,
        lines: tuple[NDArray[np.int64], NDArray[np.int64]] | None,
        limit: float,
        landmarks: object,
        unit: float,
    ) -> None: ...

@disjoint_base
class Textbook(Kernel):
    def __init__(self, graph: Graph, starts: _Ends, goals: _Ends, limit: float) -> None: ...
    def use_deque(self) -> None: ...
    def use_bound(self, prices: tuple[tuple[float, ...], ...], weight: float = 1) -> None: ...
    def use_both_ends(self, reverse: Graph) -> None: ...
    def begin(self) -> None: ...
    @property
    def found(self) -> bool: ...
    @property
    def cost(self) -> float: ...
    def cells(self) -> NDArray[np.int64]: ...
    def trace(self) -> NDArray[np.int64]: ...

@final
class TextbookJumps(Textbook): ...

def fill_cost_to_come(
    graph: Graph,
    prices: tuple[tuple[float, ...], ...],
    goals: _Ends,
    values: NDArray[np.float64],
    top: int,
    bottom: int,
) -> None: ...
