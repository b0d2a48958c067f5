"""How much memory a job takes, before it runs."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from gridwave.errors import InputError, brief
from gridwave.grid import Grid, Moves
from gridwave.grid.arrays import as_count, as_shape, shape_text
from gridwave.grid.cells import Shape, listed
from gridwave.grid.moves import MovesLike, axes_of, check_fit, goes_any_way, moves_or_default, refusal_of_any
from gridwave.pickling import Pickled
from gridwave.runtime.memory import format_size, guarded
from gridwave.search.choosing.choice import choose, general
from gridwave.search.choosing.footprints import Part, Sizes, exactly, landmark_count
from gridwave.search.choosing.kernel_table import Job, Kernel
from gridwave.search.fields.dtypes import as_dtype
from gridwave.search.fields.query import FieldQuery, float_kernel_dtype
from gridwave.search.graph import SearchGraph, graph_of
from gridwave.search.labels.solvers import LabelQuery
from gridwave.search.paths.query import PathQuery

JOBS = ("path", "field", "reachable", "label")


@dataclass(frozen=True)
class Estimate(Pickled, pickled_as="Estimate"):
    """Bytes needed beyond the input array. Print it for the size of each part."""

    shape: Shape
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
        lines = [(f"{self.job}, {shape_text(self.shape, ',')}", "typical", "worst")]
        for name, typical, worst in [*self.parts, ("total", self.typical, self.worst)]:
            lines.append((f"  {name}", format_size(typical), format_size(worst)))
        width = max(len(name) for name, _, _ in lines)
        return "\n".join(f"{name:<{width}}  {typical:>10}  {worst:>10}" for name, typical, worst in lines)


@guarded
def estimate(
    shape: Shape,
    job: str,
    *,
    moves: MovesLike | None = None,
    costs: bool = False,
    states: int = 1,
    dtype: DTypeLike | None = None,
    heights: bool = False,
    move_costs: bool = False,
    fences: bool = False,
    links: int = 0,
    prepared: bool = False,
) -> Estimate:
    """The memory for a "path", "field", "reachable" or "label" job, the grid included.

    `states` is the number of states that rules can be in, and `dtype` is a field's. `heights` is for a named
    pace; a pace of your own has `move_costs` too. `prepared` counts the landmarks that `prepare` adds.

    >>> estimate((20_000, 20_000), "field").typical // 10**6
    1931
    """
    shape, states, wanted = as_shape(shape), as_count(states, "states", 1), as_dtype(dtype)
    if not isinstance(job, str) or job not in JOBS:
        raise InputError(f"job must be one of {', '.join(JOBS)}; got {brief(job)}.")
    if wanted is not None and job != "field":
        raise InputError(f"dtype is the type of a field's distances; a {job} job has none.")
    if states > 2**64:
        raise InputError(f"states may be 2**64 at most; got {brief(states)}.")
    if states > 1 and job == "label":
        raise InputError("Labelling takes no rules, so it has no states.")
    if move_costs and costs and not heights:
        raise InputError("A grid of move costs has no costs for its cells. Estimate one or the other.")
    links = as_count(links, "links")
    if len(shape) == 3 and (heights or fences):
        raise InputError("A volume has no heights or fences.")
    moves = moves_or_default(moves, shape)
    check_fit(moves, (2,) * len(shape))
    if move_costs and goes_any_way(moves):
        raise refusal_of_any("a grid with move costs")
    if states > 1 and goes_any_way(moves):
        raise refusal_of_any("rules, so it has no states")
    graph = _small_graph_with(moves, bool(costs), bool(heights or move_costs), bool(fences), links > 0)
    field = FieldQuery(graph, np.zeros((1, len(shape)), np.int64), dtype=wanted)
    is_settled = field.counts_steps or graph.goes_any_way
    kernel_dtype = field.kernel_dtype if is_settled else float_kernel_dtype(field.dtype, math.prod(shape))
    sizes = Sizes(shape, graph.geometry.moves, states, field.dtype, kernel_dtype, bool(fences))
    grid_parts = {
        "walls": sizes.plane,
        "costs": 8 * sizes.cells * bool(costs),
        "heights": 8 * sizes.cells * bool(heights),
        "move costs": 8 * sizes.cells * sizes.moves * bool(move_costs),
        "fences": (4 + 8 + 4) * sizes.plane * bool(fences),  # with each move's exits, and what they are made from
        "links": (2 * sizes.plane + 400 * links) * bool(links),
    }
    parts = [exactly(name, size) for name, size in grid_parts.items() if size]
    if prepared and not graph.goes_any_way:  # other charges or links than those supposed may call for more landmarks
        count = landmark_count(graph.counts_steps, graph.is_symmetric)
        parts.append(Part("landmarks", 4 * count * sizes.cells, 64 * sizes.cells))
    parts += _kernel_for(job, field, states).memory(sizes)
    parts.append(Part("working space", min(16 * sizes.cells, 4e6), 48e6 + 48 * sizes.cells / shape[0]))
    return Estimate(shape, job, tuple((name, int(typical), int(worst)) for name, typical, worst in parts))


def _small_graph_with(moves: Moves, costs: bool, has_prices: bool, fences: bool, links: bool) -> SearchGraph:
    """A small open map with the same features, on which the table of kernels makes its usual choice."""
    axes = axes_of(moves)
    values = 1 + np.arange(16.0**axes).reshape((16,) * axes) % 256
    if has_prices and axes == 3:
        grid = Grid.from_move_costs(values[..., None].repeat(len(moves.offsets), axis=3), moves=moves)
    elif has_prices:
        grid = Grid.from_heights(values / 100, moves=moves)
    else:
        grid = Grid.from_cost(values, moves=moves) if costs else Grid(values > 0, moves=moves)
    grid = grid.with_fences((0, 0), (0, 1)) if fences else grid
    return graph_of(grid.with_links((0,) * axes, (9,) * axes) if links else grid, None)


def _kernel_for(job: str, field: FieldQuery, states: int) -> Kernel:
    if states > 1:
        return general(Job.STATE_PATH if job == "path" else Job.STATE_FIELD)  # which a rule can always call for
    if job == "path":
        return choose(Job.PATH, PathQuery(field.graph, listed(field.sources), listed(field.sources + 1)))
    if job == "label":
        return choose(Job.LABEL, LabelQuery(field.graph))
    return choose(Job.FIELD if job == "field" else Job.REACH, field)
