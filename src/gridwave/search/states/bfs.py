"""The quick search under rules, which applies while every step costs the same (_kernels/states/bfs.pxi)."""

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.states import StateBfs
from gridwave.grid.arrays import allocate
from gridwave.grid.cache import Cached, dropped
from gridwave.grid.planes import unpack_band
from gridwave.runtime.slices import bands
from gridwave.search.choosing.giving_way import GaveWayError
from gridwave.search.ends import each_cell
from gridwave.search.paths.result import Path
from gridwave.search.states.query import StateField, StateQuery
from gridwave.search.states.rule_table import RuleTable

_MOST_CELLS = 1 << 26
_MOST_TILES = 127
_FEW_TILES = 4  # with so few, the tables by tile are cheap enough to build at once
_CLASSES: Cached[NDArray[np.uint8]] = Cached(dropped)
_CLASSES_WITHOUT_TILES: Cached[NDArray[np.uint8]] = Cached(dropped)


def fits(query: StateQuery) -> bool:
    graph = query.rule_table.graph
    return graph.cells <= _MOST_CELLS and graph.least_cost == 1  # which is what a broken wall costs


def path(query: StateQuery) -> Path | None:
    table, graph = query.rule_table, query.rule_table.graph
    search = _spread(query, None)
    if search.end < 0:
        return None
    places, numbers, keys = zip(*search.route(), strict=True)
    cells = np.stack(np.divmod(places, graph.shape[1] + 2), axis=1).astype(np.int64) - 1
    cost = search.steps if table.adds_integers else float(search.steps * graph.least_step)
    found = Path(graph.space, cells, cost, "bfs", search.explored)
    found.states, found.terms = list(map(table.state, numbers, keys)), table.terms
    return found


def field(query: StateQuery) -> StateField:
    table, (rows, cols) = query.rule_table, query.rule_table.graph.shape
    steps = allocate((rows + 2, cols + 2), np.int32, "This field", -1)
    _spread(query, steps)
    return StateField(steps[1:-1, 1:-1].copy(), table.graph.least_step, table.adds_integers, None)


def _spread(query: StateQuery, steps: NDArray[np.int32] | None) -> StateBfs:
    """The tables grow as the square of the tiles, so where those are many, first see if the rules do without them."""
    table, tiles = query.rule_table, query.rule_table.graph.data.tiles
    count = 0 if table.codes is None or tiles is None else len(tiles.distinct)
    search = None
    if not (table.keyring or 0 < count <= _FEW_TILES):
        search = _search(query, steps, by_tile=False)
    if (search is None or search.met_tiles) and count <= _MOST_TILES:
        if search is not None and steps is not None:
            steps.fill(-1)
        search = _search(query, steps, by_tile=True)
    if search is None or search.gave_way:
        raise GaveWayError
    return search


def _search(query: StateQuery, steps: NDArray[np.int32] | None, by_tile: bool) -> StateBfs:
    table, graph = query.rule_table, query.rule_table.graph
    classes = graph.data.cache.value(_CLASSES if by_tile else _CLASSES_WITHOUT_TILES, lambda: _classes(table, by_tile))
    codes = [None, *table.codes_in_use] if by_tile else None
    search = StateBfs(graph.forward, classes, codes, table, graph.steps_within(query.limit), steps)
    stride = classes.shape[1]
    if query.goals is not None:
        search.set_goals(query.goals)
    for row, col in each_cell(query.sources):
        search.add_source((row + 1) * stride + col + 1, table.start((row, col)))
    table.run(search, query.progress)
    return search


def _classes(table: RuleTable, by_tile: bool) -> NDArray[np.uint8]:
    """The array that the kernel reads. Its tile numbers count through the codes in use, from 1."""
    data = table.graph.data
    classes = allocate((data.shape[0] + 2, data.shape[1] + 2), np.uint8, "A search with rules", 0)
    codes = table.codes_in_use if by_tile else []
    by_code = np.zeros(256, np.uint8)
    by_code[codes] = 2 * np.arange(1, len(codes) + 1)
    for rows in bands(data.shape):
        tiles = by_code.take(table.codes[rows]) if by_tile and table.codes is not None else np.uint8(2)
        classes[1:-1, 1:-1][rows] = tiles + data.open_band(rows)
        if data.avoided is not None:  # like the border, these are no tile at all
            classes[1:-1, 1:-1][rows] *= ~unpack_band(data.avoided, rows, data.shape)
    return classes
