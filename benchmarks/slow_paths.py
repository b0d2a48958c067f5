"""Maps that are hard on a search's queue, beside SciPy's Dijkstra on a graph built beforehand."""

import functools
import math

import maps
import numpy as np
from harness import compare, growth
from scipy.sparse.csgraph import dijkstra

import gridwave as gw

CELLS = 1_000_000
LEVEL = 1 / 1.25  # at most 1.25 times SciPy's time


def square(share):
    return (math.isqrt(int(CELLS * share)) | 1,) * 2


def pillars(share):
    """A pillar every 8 cells, and a wall to go round before the last corner."""
    mask = np.ones(square(share), bool)
    mask[4:-1:8, 4::8] = mask[-10, 1:] = False
    return mask


def serpentine(share):
    return maps.serpentine(square(share))


def spiral(share):
    mask = np.zeros(square(share), bool)
    for near in range(0, len(mask) // 2, 2):
        far = len(mask) - near
        mask[near, max(near - 2, 0) : far] = mask[near:far, far - 1] = True
        mask[far - 1, near:far] = mask[near + 2 : far, near] = True
    return mask


def strip(share):
    return np.ones((1, int(CELLS * share / 2)), bool)


def priced(mask, least, greatest, moves=4):
    """Costs in a range, and one cell of cost 1."""
    cost = least + (greatest - least) * maps.noise(mask.shape)
    cost[0, 0] = 1
    return gw.Grid.from_cost(np.where(mask, cost, np.inf), moves=moves)


def against_scipy(name, grid_at, least, *, field=False, goal=None):
    """From the first corner: a field, or a path to `goal`, which is the farthest cell unless given."""

    @functools.cache
    def calls(share):
        grid = grid_at(share)
        theirs = functools.partial(dijkstra, maps.sparse_graph(grid), indices=0)
        expected = theirs().reshape(grid.shape)
        if field:
            ours = functools.partial(gw.distance_field, grid, (0, 0))
            assert np.allclose(ours().distance, expected, rtol=1e-9)
        else:
            farthest = np.where(expected < np.inf, expected, 0).argmax()
            end = goal(grid) if goal else divmod(int(farthest), grid.shape[1])
            ours = functools.partial(gw.shortest_path, grid, (0, 0), end)
            assert math.isclose(ours().cost, expected[end])
        return ours, theirs

    ours, theirs = calls(1)
    compare(name, ours, {"SciPy": theirs}, least=least, rounds=3)
    growth(lambda share: calls(share)[0])


def among_pillars():
    """An octile path among pillars"""
    against_scipy(
        "pillars, and a wall to go round",
        lambda share: gw.Grid(pillars(share), moves="octile"),
        2,
        goal=lambda grid: (grid.shape[0] - 1, grid.shape[1] - 1),
    )


def wide_costs():
    """Corridors whose costs leave most buckets empty"""
    for name, grid_at in {
        "serpentine of 4,000": lambda share: priced(serpentine(share), 4000, 4000),
        "strip of 1 to 4,000": lambda share: priced(strip(share), 1, 4000),
    }.items():
        against_scipy(f"{name}, field", grid_at, LEVEL, field=True)
        against_scipy(f"{name}, path", grid_at, LEVEL)


def corridor_paths():
    """Paths along corridors"""
    for mask_at in (serpentine, spiral, strip):
        for moves in (4, 8, "octile"):
            against_scipy(
                f"{mask_at.__name__}, {moves} moves", lambda share: gw.Grid(mask_at(share), moves=moves), LEVEL
            )
        against_scipy(
            f"{mask_at.__name__}, octile over costs", lambda share: priced(mask_at(share), 1, 1.4, "octile"), LEVEL
        )


def many_ends():
    """Jump points, from many starts to many goals behind a wall"""

    def call_at(share):
        mask = maps.noise(square(share)) > 0.1
        wall = len(mask) * 49 // 50
        mask[wall], mask[:, 0] = False, True
        grid, cells = gw.Grid(mask, moves="octile"), np.argwhere(mask)
        starts, goals = cells[len(mask) // 2 : len(mask) * 4 // 5], cells[-len(cells) // 100 :]
        call = functools.partial(gw.shortest_path, grid, starts, goals, method="jps")
        assert math.isclose(call().cost, gw.distance_field(grid, starts).distance[tuple(goals.T)].min())
        return call

    growth(call_at)


ROWS = [among_pillars, wide_costs, corridor_paths, many_ends]
