"""The reference is the oracle of every other test, so it answers to a graph built without any of our code."""

import itertools
import math

import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse import csgraph
from support import as_float, open_cells, pick, random_grid, random_mask, replay, seeds

import gridwave as gw
from gridwave import reference


def scipy_costs(cost, offsets, by_length, corners, wrap, charge):
    rows, cols = cost.shape
    graph = np.full((cost.size, cost.size), math.inf)
    for row, col, (down, right) in itertools.product(range(rows), range(cols), offsets):
        y, x = row + down, col + right
        if wrap or (0 <= y < rows and 0 <= x < cols):
            y, x = y % rows, x % cols
            sides = np.isfinite([cost[row, x], cost[y, col]]).sum()
            if abs(down * right) == 1 and sides < ["allow", "one", "forbid"].index(corners):
                continue
            if np.isfinite(cost[row, col]):
                step = cost[y, x] if charge == "enter" else (cost[y, x] + cost[row, col]) / 2
                edge = row * cols + col, y * cols + x
                graph[edge] = min(graph[edge], step * (math.hypot(down, right) if by_length else 1))
    return csgraph.dijkstra(csgraph.csgraph_from_dense(graph, null_value=math.inf))


@seeds(40)
def test_fields_equal_csgraph(seed):
    rng = np.random.default_rng(seed)
    mask = random_mask(rng, (5, 7))
    kind, corners = pick(rng, [4, 8, "octile", "knight"]), pick(rng, ["forbid", "one", "allow"])
    moves, charge = gw.Moves(kind, corners=corners, wrap=seed % 3 == 0), pick(rng, ["enter", "mean"])
    cost = np.where(mask, rng.integers(0, 5, mask.shape), math.inf)
    grid = gw.Grid.from_cost(cost, moves=moves, charge=charge)
    (start,) = open_cells(rng, grid, 1)
    first = start[0] * 7 + start[1]

    priced = scipy_costs(cost, moves.offsets, kind == "octile", corners, seed % 3 == 0, charge)
    np.testing.assert_allclose(np.ravel(reference.dijkstra_field(grid, {start: 0})), priced[first])
    counted = scipy_costs(np.where(mask, 1, math.inf), moves.offsets, False, corners, seed % 3 == 0, charge)
    np.testing.assert_array_equal(as_float(reference.bfs_field(grid, [start])).ravel(), counted[first])


@pytest.mark.parametrize("kind", ["hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"])
def test_hex_neighbours_are_the_centres_one_apart(kind):
    def centre(row, col):
        line, along = (row, col) if kind.endswith("r") else (col, row)
        return line * math.sqrt(3) / 2, along + 0.5 * (line % 2 == ("odd" in kind))

    grid, cells = gw.Grid(np.ones((5, 5), bool), moves=kind), list(np.ndindex(5, 5))
    for cell in cells:
        touching = {other for other in cells if math.isclose(math.dist(centre(*cell), centre(*other)), 1)}
        assert {there for there, _ in reference.neighbours(grid, cell)} == touching


@seeds(40)
def test_each_plain_path_search_agrees_with_the_field(seed):
    rng = np.random.default_rng(seed)
    grid = random_grid(rng)
    free = gw.Grid.from_cost(np.where(grid.passable, rng.integers(0, 2, grid.shape), math.inf))
    octile = gw.Grid(grid.passable, moves="octile")
    start, goal = open_cells(rng, grid, 2)
    for on, found in [
        (grid, reference.dijkstra(grid, start, goal)),
        (grid, reference.bidirectional(grid, start, goal)),
        (free, reference.zero_one(free, start, goal)),
        (octile, reference.astar(octile, start, goal, lambda cell: math.dist(cell, goal))),
    ]:
        best = reference.dijkstra_field(on, {start: 0})[goal[0]][goal[1]]
        assert (found[0] if found else math.inf) == pytest.approx(best)
        assert not found or replay(on, found[1]) == pytest.approx(best)
    jumped = reference.jps(octile, start, goal)
    assert (jumped[0] if jumped else math.inf) == pytest.approx(best)


@seeds(10)
def test_labels_equal_ndimage(seed):
    grid = gw.Grid(random_mask(np.random.default_rng(seed)))
    expected = ndimage.label(grid.passable)[0].tolist()
    assert reference.label_bfs(grid) == reference.label_dfs(grid) == expected
