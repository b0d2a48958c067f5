from typing import Any, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from gridwave._kernels.core import Graph, Kernel

@final
class Schedule:
    def __init__(self, has_districts: bool) -> None: ...

@disjoint_base
class BlockKernel(Kernel):
    @property
    def is_idle(self) -> bool: ...

@disjoint_base
class CostBlocks(BlockKernel):
    def __init__(
        self,
        schedule: Schedule,
        graph: Graph,
        seeds: NDArray[np.float64],
        limit: float,
        field: NDArray[np.float64],
        goal: tuple[int, ...] | None,
        side: int,
    ) -> None: ...
    def aim(self, landmarks: object) -> None: ...

@disjoint_base
class BlockField(CostBlocks): ...

@final
class BlockLevels(BlockField):
    def __init__(
        self,
        schedule: Schedule,
        graph: Graph,
        values: NDArray[Any],
        sign: float,
        seeds: NDArray[np.float64],
        field: NDArray[np.float64],
    ) -> None: ...

@final
class PriorityFlood(Kernel):
    def __init__(
        self,
        graph: Graph,
        values: NDArray[Any] | None,
        sign: float,
        roots: NDArray[np.int64],
        field: NDArray[np.float64],
        parents: NDArray[np.uint8] | None,
        nearest: NDArray[np.int32] | None,
    ) -> None: ...
