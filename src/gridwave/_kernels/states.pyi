from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph, Kernel

NODE_FIELDS: list[tuple[str, str]]
HOLDING_FIELDS: list[tuple[str, str]]

@final
class Answers:
    def __init__(
        self,
        rules: list[Any],
        legend: list[Any],
        offsets: list[Any],
        headings: list[Any],
        lock: object,
        move_type: type,
        step_type: type,
    ) -> None: ...
    def outcome(
        self, rule_table: object, state: int, here: int, there: int, line: int, move: int, into_wall: bool
    ) -> tuple[int, float]: ...

@final
class StateDijkstra(Kernel):
    def __init__(
        self,
        graph: Graph,
        codes: NDArray[Any] | None,
        rule_table: object,
        limit: float,
        best: NDArray[np.uint32] | None,
        prunes: bool,
    ) -> None: ...
    def node_bytes(self) -> memoryview: ...
    def mark_bytes(self) -> bytes: ...
    def holding_bytes(self) -> bytes: ...
    def give_way_after(self, explored: int) -> None: ...
    def set_bound(self, to_come: NDArray[Any], scale: float, is_exact: bool) -> None: ...
    @property
    def fractional(self) -> bool: ...
    @property
    def overflowed(self) -> bool: ...
    @property
    def end(self) -> int: ...
    @property
    def step_costs(self) -> list[float]: ...
    def add_source(self, cell: tuple[int, ...], state: int, cost: float, source: int) -> None: ...
    def set_goals(self, goals: list[tuple[int, ...]]) -> None: ...
    def list_transitions(self, first: int, last: int) -> list[int]: ...

def lineage(table: NDArray[Any], number: int) -> list[int]: ...

@final
class StateBfs(Kernel):
    def __init__(
        self,
        graph: Graph,
        classes: NDArray[np.uint8],
        codes: list[Any],
        rule_table: object,
        limit: int,
        field: NDArray[np.int32] | None,
    ) -> None: ...
    @property
    def steps(self) -> int: ...
    @property
    def end(self) -> int: ...
    def add_source(self, at: int, number: int) -> None: ...
    def set_goals(self, goals: list[int]) -> None: ...
    def route(self) -> list[tuple[int, int, int]]: ...

@final
class Backward(Kernel):
    def __init__(self, search: StateDijkstra, ends: list[int], remaining: NDArray[np.float64]) -> None: ...
