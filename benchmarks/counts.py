"""Chokepoints, beside NetworkX, and counts of routes, beside plain Python."""

import math
from collections import deque

import maps
import networkx as nx
import numpy as np
from harness import compare
from scipy import ndimage

import gridwave as gw

SHAPE = (400, 400)


def chokepoints():
    """Chokepoints, with NetworkX's graph built first"""
    smooth = ndimage.gaussian_filter(maps.noise(SHAPE), 4)
    cases = [("caves", smooth > np.quantile(smooth, 1 / 3), 100), ("40% walls", maps.noise(SHAPE) > 0.4, None)]
    for name, mask, least in cases:
        graph = nx.grid_2d_graph(*SHAPE)
        graph.remove_nodes_from(map(tuple, np.argwhere(~mask).tolist()))
        assert set(map(tuple, np.argwhere(gw.chokepoints(mask)).tolist())) == set(nx.articulation_points(graph))
        peers = {"NetworkX": lambda: list(nx.articulation_points(graph))}
        compare(name, lambda: gw.chokepoints(mask), peers, least=least)


def plain_count(rows, start, goal):
    steps, routes, queue = {start: 0}, {start: 1}, deque([start])
    while (here := queue.popleft()) != goal:
        row, col = here
        for there in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
            if 0 <= there[0] < len(rows) and 0 <= there[1] < len(rows[0]) and rows[there[0]][there[1]]:
                if there not in steps:
                    steps[there], routes[there] = steps[here] + 1, routes[here]
                    queue.append(there)
                elif steps[there] == steps[here] + 1:
                    routes[there] += routes[here]
    return routes[goal]


def count_paths():
    """Counting routes. An open map is the worst, since every cell is on one and the numbers are longest."""
    assert plain_count(np.ones((9, 7)).tolist(), (0, 0), (8, 6)) == math.comb(14, 6)
    for name, mask, least in (("open", np.ones(SHAPE, bool), 5), ("25% walls", maps.noise(SHAPE) > 0.25, 10)):
        rows, (start, goal) = mask.tolist(), map(tuple, maps.mainland(mask)[[0, -1]].tolist())
        assert gw.count_paths(mask, start, goal) == plain_count(rows, start, goal)
        peers = {"plain Python": lambda: plain_count(rows, start, goal)}
        compare(name, lambda: gw.count_paths(mask, start, goal), peers, least=least)
