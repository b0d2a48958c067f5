from typing import Any, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from gridwave._kernels.core import Graph, Kernel, LinkTrail

@final
class Schedule:
    def __init__(self, has_districts: bool) -> None: ...

@disjoint_base
class BlockKernel(Kernel):
    @property
    def is_idle(self) -> bool: ...

@final
class BlockSteps(BlockKernel):
    def __init__(
        self,
        schedule: Schedule,
        graph: Graph,
        seeds: NDArray[np.int64],
        limit: int,
        field: NDArray[Any],
        exits: NDArray[np.uint64] | None,
        leader: BlockSteps | None,
    ) -> None: ...

@final
class OctileField(Kernel):
    def __init__(
        self,
        graph: Graph,
        sources: NDArray[np.int64],
        limit: float,
        unsettled: NDArray[np.uint64],
        field: NDArray[np.float64],
    ) -> None: ...

@final
class BrickSteps(Kernel):
    def __init__(self, graph: Graph, seeds: NDArray[np.int64], limit: int, field: NDArray[Any]) -> None: ...

@final
class LayerSteps(Kernel):
    def __init__(
        self, graph: Graph, row: int, col: int, field: NDArray[np.int32], exits: NDArray[np.uint64] | None
    ) -> None: ...

@final
class MazeSteps(Kernel):
    def __init__(
        self, unseen: NDArray[np.uint8], sources: NDArray[np.int64], limit: int, field: NDArray[np.int32]
    ) -> None: ...

@final
class QueueSteps(Kernel):
    def __init__(
        self, graph: Graph, seeds: NDArray[np.int64], limit: int, unseen: NDArray[np.uint64], field: NDArray[Any] | None
    ) -> None: ...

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
class BlockField(CostBlocks):
    def __init__(
        self,
        schedule: Schedule,
        graph: Graph,
        seeds: NDArray[np.float64],
        limit: float,
        field: NDArray[np.float64],
        goal: tuple[int, ...] | None,
        block_size: int,
    ) -> None: ...

@final
class BlockCosts(BlockField):
    def __init__(
        self,
        schedule: Schedule,
        graph: Graph,
        seeds: NDArray[np.float64],
        limit: float,
        field: NDArray[np.float64],
        goal: tuple[int, ...] | None,
        lengths: tuple[float, float, float],
    ) -> None: ...

@disjoint_base
class BlockTables(BlockField):
    def __init__(
        self,
        schedule: Schedule,
        graph: Graph,
        seeds: NDArray[np.float64],
        limit: float,
        field: NDArray[np.float64],
        goal: tuple[int, ...] | None,
        exits: NDArray[np.uint64] | None,
    ) -> None: ...

@final
class EikonalCosts(BlockField):
    def __init__(
        self,
        schedule: Schedule,
        graph: Graph,
        seeds: NDArray[np.float64],
        limit: float,
        field: NDArray[np.float64],
        goal: tuple[int, ...] | None,
        lengths: tuple[float, float, float],
    ) -> None: ...

@final
class EikonalTables(BlockTables):
    def __init__(
        self,
        schedule: Schedule,
        graph: Graph,
        seeds: NDArray[np.float64],
        limit: float,
        field: NDArray[np.float64],
        goal: tuple[int, ...] | None,
    ) -> None: ...

@disjoint_base
class CubeCosts(CostBlocks):
    def __init__(
        self,
        schedule: Schedule,
        graph: Graph,
        seeds: NDArray[np.float64],
        limit: float,
        field: NDArray[np.float64],
        goal: tuple[int, ...] | None,
    ) -> None: ...

@final
class EikonalCubes(CubeCosts): ...

@final
class DijkstraField(Kernel):
    def __init__(
        self,
        graph: Graph,
        seeds: NDArray[np.float64],
        limit: float,
        queue: tuple[float, int, bool],
        field: NDArray[Any],
    ) -> None: ...

@final
class PathTree(Kernel):
    def __init__(
        self,
        graph: Graph,
        field: NDArray[Any],
        roots: NDArray[np.int64],
        parents: NDArray[np.uint8],
        nearest: NDArray[np.int32] | None,
    ) -> None: ...

@final
class Downhill:
    def __init__(self, graph: Graph, opposite: Graph, field: NDArray[Any], source: tuple[int, ...]) -> None: ...
    def climb(self, cell: tuple[int, ...], outward: bool) -> NDArray[np.int64]: ...
    def step_cells(self, cells: NDArray[np.int64]) -> None: ...

@final
class DownhillTree(Kernel):
    def __init__(self, downhill: Downhill, parents: NDArray[np.uint8]) -> None: ...

def occupy(taken: NDArray[np.uint64], cells: NDArray[np.int64]) -> int: ...
def step_crowd(
    graph: Graph,
    field: NDArray[Any],
    taken: NDArray[np.uint64],
    cells: NDArray[np.int64],
    wanted: NDArray[np.int64],
    scratch: NDArray[np.uint64],
) -> None: ...
def climb(
    graph: Graph, parents: NDArray[np.uint8], links: LinkTrail | None, cell: tuple[int, ...], outward: bool
) -> NDArray[np.int64]: ...
def step_cells(graph: Graph, parents: NDArray[np.uint8], links: LinkTrail | None, cells: NDArray[np.int64]) -> None: ...
def descend(
    reverse: Graph,
    field: NDArray[np.float64],
    starts: list[tuple[int, ...]],
    goal: tuple[int, ...],
    most_free_cells: int,
) -> NDArray[np.int64] | None: ...
def has_no_wall(graph: Graph) -> bool: ...

@final
class RowSteps(Kernel):
    def __init__(
        self, graph: Graph, sources: NDArray[np.uint64], axes: int, limit: int | None, field: NDArray[np.int32]
    ) -> None: ...

@final
class ToTargets(Kernel):
    def __init__(
        self,
        graph: Graph,
        source: list[int],
        targets: NDArray[np.int64],
        limit: float,
        queue: tuple[float, int, bool],
        most_cells: int,
        costs: NDArray[np.float64],
    ) -> None: ...
