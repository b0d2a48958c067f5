"""The quick search under rules, which applies while every step costs the same (_kernels/states/bfs.pxi)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.states import StateBfs
from gridwave.grid.arrays import allocate
from gridwave.grid.cache import Cached, dropped
from gridwave.grid.planes import unpack_band
from gridwave.runtime.slices import bands
from gridwave.search.ends import each_cell
from gridwave.search.paths.result import Path
from gridwave.search.states.query import StateField, StateQuery
from gridwave.search.states.rule_table import RuleTable

_MOST_CELLS = 1 << 26
_MOST_TILES = 127
_CLASSES: Cached[tuple[NDArray[np.uint8], list[Any]]] = Cached(dropped)
_CLASSES_WITHOUT_TILES: Cached[tuple[NDArray[np.uint8], list[Any]]] = Cached(dropped)


class GaveWayError(Exception):
    """The rules turned out to need the general search."""


def fits(query: StateQuery) -> bool:
    graph = query.rule_table.graph
    tiles = None if query.rule_table.codes is None else graph.data.tiles
    is_small = graph.cells <= _MOST_CELLS and (tiles is None or len(tiles.distinct) <= _MOST_TILES)
    return is_small and graph.least_cost == 1  # which is what a broken wall costs


def path(query: StateQuery) -> Path | None:
    table, graph = query.rule_table, query.rule_table.graph
    search = _spread(query, None)
    if search.end < 0:
        return None
    places, numbers, keys = zip(*search.route(), strict=True)
    cells = np.stack(np.divmod(places, graph.shape[1] + 2), axis=1).astype(np.int64) - 1
    cost = search.steps if table.adds_integers else float(search.steps * graph.least_step)
    states = list(map(table.state, numbers, keys))
    return Path(cells, cost, "bfs", search.explored, graph.data.frame, states, graph.layout)


def field(query: StateQuery) -> StateField:
    table, (rows, cols) = query.rule_table, query.rule_table.graph.shape
    steps = allocate((rows + 2, cols + 2), np.int32, "This field", -1)
    _spread(query, steps)
    return StateField(steps[1:-1, 1:-1].copy(), table.graph.least_step, table.adds_integers, None)


def _spread(query: StateQuery, steps: NDArray[np.int32] | None) -> StateBfs:
    table, graph = query.rule_table, query.rule_table.graph
    key = _CLASSES_WITHOUT_TILES if table.codes is None else _CLASSES
    classes, codes = graph.data.cache.value(key, lambda: _classes(table))
    search = StateBfs(graph.forward, classes, codes, table, graph.steps_within(query.limit), steps)
    stride = classes.shape[1]
    if query.goals is not None:
        search.set_goals(query.goals)
    for row, col in each_cell(query.sources):
        search.add_source((row + 1) * stride + col + 1, table.start((row, col)))
    table.run(search, query.progress)
    if search.gave_way:
        raise GaveWayError
    return search


def _classes(table: RuleTable) -> tuple[NDArray[np.uint8], list[Any]]:
    """The array that the kernel reads, and the rule table's code for each of its tile numbers."""
    data = table.graph.data
    classes = allocate((data.shape[0] + 2, data.shape[1] + 2), np.uint8, "A search with rules", 0)
    codes = table.codes_in_use
    by_code = np.zeros(256, np.uint8)
    by_code[codes] = 2 * np.arange(1, len(codes) + 1)
    for rows in bands(data.shape):
        tiles = np.uint8(2) if table.codes is None else by_code.take(table.codes[rows])
        classes[1:-1, 1:-1][rows] = tiles + data.open_band(rows)
        if data.avoided is not None:  # like the border, these are no tile at all
            classes[1:-1, 1:-1][rows] *= ~unpack_band(data.avoided, rows, data.shape)
    return classes, [None, *codes]
