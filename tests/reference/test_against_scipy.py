"""The reference is the oracle of every other test, so it answers to a graph built without any of our code."""

import itertools
import math

import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse import csgraph
from support import as_float, open_cells, pick, random_grid, random_mask, random_sides, replay, seeds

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


def cells_along(start, offset):
    """The cells whose squares the line from a centre passes through, found by walking it."""
    points = np.add(start, np.outer(np.linspace(0, 1, 98), offset))
    return list(dict.fromkeys(map(tuple, np.rint(points).astype(int).tolist())))


def scipy_steps(moves, is_open, fenced, price, links):
    """Every distance, from a set of the moves that fences stop, and a function that prices a list of cells."""
    shape, graph = is_open.shape, np.full((is_open.size,) * 2, math.inf)

    def is_free(way):
        return not any(pair in fenced for pair in itertools.pairwise(way))

    edges = list(links)
    for start, (move, offset) in itertools.product(np.ndindex(shape), enumerate(moves.offsets)):
        end = tuple(np.add(start, offset).tolist())
        if not (moves.wrap[0] or (0 <= end[0] < shape[0] and 0 <= end[1] < shape[1])):
            continue
        line = [(row % shape[0], col % shape[1]) for row, col in cells_along(start, offset)]
        end = line[-1]
        if abs(offset[0] * offset[1]) == 1:
            ways = [side for side in ((start[0], end[1]), (end[0], start[1])) if is_free([start, side, end])]
            is_legal = ways and sum(int(is_open[side]) for side in ways) >= ["allow", "one", "forbid"].index(
                moves.corners
            )
        else:
            is_legal = is_free(line)
        if is_legal and all(is_open[cell] for cell in line):
            edges.append((start, end, price(line, move, math.hypot(*offset))))
    for start, end, cost in edges:
        edge = np.ravel_multi_index(start, shape), np.ravel_multi_index(end, shape)
        graph[edge] = min(graph[edge], cost if is_open[start] and is_open[end] else math.inf)
    return csgraph.dijkstra(csgraph.csgraph_from_dense(graph, null_value=math.inf))


@seeds(60)
def test_steps_that_differ_equal_csgraph(seed):
    rng, shape = np.random.default_rng(seed), (5, 7)
    is_open, wrap = random_mask(rng, shape), seed % 4 == 0
    moves = gw.Moves(pick(rng, [4, "octile", 16]), corners=pick(rng, ["forbid", "one", "allow"]), wrap=wrap)
    cost, heights = rng.integers(0, 4, shape), rng.normal(0, 0.3, shape)
    table = np.where(rng.random((*shape, len(moves.offsets))) < 0.1, math.inf, rng.integers(0, 4, len(moves.offsets)))

    def walking_time(line, move, length):
        levels = [heights[cell] for cell in line]
        rises = np.diff([levels[0], np.mean(levels[1:3]), levels[3]] if len(line) == 4 else levels)
        slopes = rises / (length / len(rises))
        friction = np.mean([cost[cell] for cell in line])
        pace = np.mean(0.6 * np.exp(3.5 * abs(slopes + 0.05)))
        return length * pace * friction if abs(slopes).max() <= 0.5 else math.inf

    grid, price = [
        (gw.Grid.from_cost(cost, moves=moves), lambda line, _, length: length * np.mean([cost[c] for c in line[1:]])),
        (gw.Grid.from_move_costs(table, moves=moves), lambda line, move, _: table[(*line[0], move)]),
        (gw.Grid.from_heights(heights, friction=cost, max_slope=0.5, moves=moves), walking_time),
    ][seed % 3]
    grid, fenced, links = grid.with_walls(~is_open), set(), []
    for one_way in (False, True):
        a, b = random_sides(rng, grid, 0.1)
        grid = grid.with_fences(a, b, one_way=one_way)
        for tail, head in [(a, b), (b, a)][: 2 - one_way]:
            fenced |= set(zip(map(tuple, tail.tolist()), map(tuple, head.tolist()), strict=True))
        (a, b), toll = open_cells(rng, grid, 2), pick(rng, [0, 1, 2.5])
        grid = grid.with_links(a, b, toll, one_way=one_way)
        links += [(a, b, toll), (b, a, toll)][: 2 - one_way]
    expected = scipy_steps(moves, is_open, fenced, price, links)
    for start in open_cells(rng, grid, 3):
        found = np.ravel(reference.dijkstra_field(grid, {start: 0}))
        np.testing.assert_allclose(found, expected[start[0] * 7 + start[1]], rtol=1e-12)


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
