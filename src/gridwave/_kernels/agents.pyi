from typing import Any, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from gridwave._kernels.core import Graph, Kernel

def list_arcs(
    graph: Graph,
    places: NDArray[np.int64],
    vertices: NDArray[np.int32],
    counts: NDArray[np.int64],
    arcs: NDArray[np.int64],
) -> int: ...

@disjoint_base
class Fleet:
    def __init__(self, network: object, goals: NDArray[np.int32], distances: NDArray[Any]) -> None: ...

@final
class Lacam(Kernel):
    def __init__(self, fleet: Fleet, starts: NDArray[np.int32], order: NDArray[np.int32], seed: int) -> None: ...
    @property
    def ticks(self) -> int: ...
    def write(self, plan: NDArray[np.int32]) -> None: ...

@final
class Lns(Kernel):
    def __init__(self, fleet: Fleet, plan: NDArray[np.int32], seed: int) -> None: ...
    @property
    def is_booked(self) -> bool: ...
    @property
    def makespan(self) -> int: ...
    def write(self, plan: NDArray[np.int32]) -> None: ...

FOREVER: int

@final
class TimedWave(Kernel):
    def __init__(
        self,
        graph: Graph,
        starts: NDArray[np.int64],
        goals: NDArray[np.int64],
        masks: NDArray[np.uint64],
        repeat: bool,
        depart: int,
        deadline: int,
    ) -> None: ...
    @property
    def found(self) -> bool: ...
    def arrivals(self) -> NDArray[np.int64]: ...

@final
class SafeIntervals(Kernel):
    def __init__(
        self,
        graph: Graph,
        starts: NDArray[np.int64],
        goals: NDArray[np.int64],
        masks: NDArray[np.uint64],
        repeat: bool,
        depart: int,
        deadline: int,
        ever_shut: NDArray[np.uint64],
        stays: NDArray[np.int64],
        stay: bool,
        prices: tuple[tuple[float, ...], ...],
        opens: NDArray[np.int64],
        closes: NDArray[np.int64],
        settled: int,
    ) -> None: ...
    @property
    def found(self) -> bool: ...
    def arrivals(self) -> NDArray[np.int64]: ...
