"""How much memory a job takes, before it runs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from gridwave.errors import InputError, brief
from gridwave.grid.arrays import as_count, as_shape
from gridwave.grid.moves import MovesLike, as_moves
from gridwave.grid.planes import plane_shape
from gridwave.runtime.memory import format_size
from gridwave.search.dtypes import as_dtype
from gridwave.search.move_geometry import MoveGeometry, geometry_of
from gridwave.search.paths.solvers import ASTAR_BYTES

JOBS = ("path", "field", "reachable", "label")
# A name, and its typical and worst size in bytes.
_Part = tuple[str, float, float]


@dataclass(frozen=True)
class Estimate:
    """Bytes needed beyond the input array. Print it for the size of each part."""

    shape: tuple[int, int]
    job: str
    parts: tuple[tuple[str, int, int], ...]

    @property
    def typical(self) -> int:
        """On open ground, or with scattered walls."""
        return sum(typical for _, typical, _ in self.parts)

    @property
    def worst(self) -> int:
        """On the most awkward map of this shape."""
        return sum(worst for _, _, worst in self.parts)

    def __str__(self) -> str:
        lines = [(f"{self.job}, {self.shape[0]:,} × {self.shape[1]:,}", "typical", "worst")]
        for name, typical, worst in [*self.parts, ("total", self.typical, self.worst)]:
            lines.append((f"  {name}", format_size(typical), format_size(worst)))
        width = max(len(name) for name, _, _ in lines)
        return "\n".join(f"{name:<{width}}  {typical:>10}  {worst:>10}" for name, typical, worst in lines)


def estimate(
    shape: tuple[int, int],
    job: str,
    *,
    moves: MovesLike = 4,
    costs: bool = False,
    states: int = 1,
    dtype: DTypeLike | None = None,
) -> Estimate:
    """The memory for a "path", "field", "reachable" or "label" job, the grid included.

    `states` is the number of states that rules can be in, and `dtype` is a field's.

    >>> estimate((20_000, 20_000), "field").typical // 10**6
    1919
    """
    (rows, cols), states, wanted = as_shape(shape), as_count(states, "states", 1), as_dtype(dtype)
    if not isinstance(job, str) or job not in JOBS:
        raise InputError(f"job must be one of {', '.join(JOBS)}; got {brief(job)}.")
    if wanted is not None and job != "field":
        raise InputError(f"dtype is the type of a field's distances; a {job} job has none.")
    if states > 1 and job == "label":
        raise InputError("Labelling takes no rules, so it has no states.")
    sizes = _Sizes(rows, cols, geometry_of(as_moves(moves), None, 1), bool(costs))
    parts: list[_Part] = [
        ("walls", sizes.plane, sizes.plane),
        *[("costs", 8 * sizes.cells, 8 * sizes.cells)] * bool(costs),
    ]
    if states > 1:
        parts += sizes.under_rules(job, states)
    else:
        parts += sizes.field(wanted) if job == "field" else getattr(sizes, job)()
    parts.append(("working space", min(16 * sizes.cells, 4e6), 48e6 + 48 * cols))
    return Estimate((rows, cols), job, tuple((name, int(typical), int(worst)) for name, typical, worst in parts))


class _Sizes:
    def __init__(self, rows: int, cols: int, geometry: MoveGeometry, costs: bool) -> None:
        self.cells, self.sides, self.geometry, self.costs = rows * cols, rows + cols, geometry, costs
        self.plane = 8 * plane_shape((rows, cols))[0] * plane_shape((rows, cols))[1]
        self.turned = 8 * plane_shape((cols, rows))[0] * plane_shape((cols, rows))[1]
        self.tiles = ((rows + 15) // 16) * ((cols + 15) // 16)
        self.counts = geometry.is_even and not costs

    def queue(self, entries_per_cell: float) -> _Part:
        # A front is a line on most maps, but a branching maze can put a share of all its cells on it.
        return "queue", min(64 * self.sides, 16 * self.cells), 16 * entries_per_cell * self.cells

    def path(self) -> list[_Part]:
        route = ("path", min(16 * self.sides, 16 * self.cells), 16 * self.cells)
        if self.counts:
            marks = self.tiles * (16 + 128 * (1 + (len(self.geometry.moves.offsets) > 13)))
            return [("marks", marks, marks + 2 * min(ASTAR_BYTES, 2560 * self.tiles)), self.queue(1), route]
        if self.geometry.is_octile and not self.costs:
            points = ("jump points", min(self.cells, 400 * self.sides), 1040 * self.tiles + 96 * self.cells)
            return [("walls, transposed", self.turned, self.turned), points, route]
        return [("costs so far", 2576 * self.tiles, 2 * 2576 * self.tiles), self.queue(4), route]

    def field(self, dtype: np.dtype[np.generic] | None) -> list[_Part]:
        if dtype is None:
            dtype = np.dtype(np.int32 if self.counts and self.geometry.counts_steps else np.float64)
        native = (np.int16, np.int32) if self.counts else (np.float32, np.float64)
        parts: list[_Part] = [("distances", dtype.itemsize * self.cells, dtype.itemsize * self.cells)]
        if dtype not in native:
            size = np.dtype(native[1]).itemsize * self.cells
            parts.append(
                (
                    "distances, before conversion",
                    size * (np.dtype(native[1]).itemsize != dtype.itemsize),
                    size,
                )
            )
        if self.counts and self.geometry.neighbours:
            return [*parts, ("tiles", 168 * self.tiles, 168 * self.tiles + self.plane), self.queue(1)]
        return [*parts, ("marks", self.plane * self.counts, self.plane), self.queue(1 if self.counts else 4)]

    def reachable(self) -> list[_Part]:
        mask = ("mask", self.cells, self.cells)
        if self.geometry.neighbours:
            return [mask, *self.runs(), ("chosen regions", 0, 2 * self.cells + 4 * self.sides)]
        return [mask, ("marks", self.plane, self.plane), self.queue(1)]

    def label(self) -> list[_Part]:
        return [("labels", 4 * self.cells, 4 * self.cells), *self.runs()]

    def runs(self) -> list[_Part]:
        if self.geometry.neighbours:
            return [("runs", self.plane / 2 + 0.4 * self.cells, self.plane / 2 + 2 * self.cells + 2 * self.sides)]
        return [("runs", 1.5 * self.plane + self.cells, 1.5 * self.plane + 4 * self.cells)]

    def under_rules(self, job: str, states: int) -> list[_Part]:
        pairs, moves = self.cells * states, len(self.geometry.moves.offsets)
        nodes = ("cells in each state", 48 * pairs, (80 + 16 * moves) * pairs + min(200e6, (self.cells + 1e6) * states))
        return [nodes] if job == "path" else [nodes, ("distances", 16 * self.cells, 20 * self.cells)]
