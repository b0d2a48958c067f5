"""The quick search under rules, which applies while every step costs the same (_kernels/state_wave.pyx)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.states import StateBfs
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Cell
from gridwave.grid.grid import open_band
from gridwave.runtime.slices import Progress, bands
from gridwave.search.paths.result import Path
from gridwave.search.states.rule_table import RuleTable

_MOST_CELLS, _MOST_TILES = 1 << 26, 127


def applies(rule_table: RuleTable) -> bool:
    graph, tiles = rule_table.graph, rule_table.grid._tiles
    fits = graph.cells <= _MOST_CELLS and (tiles is None or len(tiles.distinct) <= _MOST_TILES)
    return fits and graph.is_even and graph.geometry.neighbours > 0 and graph.least_cost == 1


def solver(
    rule_table: RuleTable,
    sources: list[Cell],
    goals: list[Cell] | None,
    limit: float,
    field: NDArray[np.int32] | None,
    progress: Progress | None,
) -> StateBfs | None:
    """The finished wave, or None if the rules turned out to need the general search."""
    classes, codes = rule_table.grid._cache.get("classes") or rule_table.grid._cache.setdefault(
        "classes", _classes(rule_table)
    )
    wave = StateBfs(rule_table.graph.forward, classes, codes, rule_table, rule_table.graph.steps_within(limit), field)
    stride = classes.shape[1]
    if goals is not None:
        wave.set_goals([(row + 1) * stride + col + 1 for row, col in goals])
    for row, col in sources:
        wave.add_source((row + 1) * stride + col + 1, rule_table.start((row, col)))
    rule_table.run(wave, progress)
    return None if wave.gave_way else wave


def path_of(wave: StateBfs, rule_table: RuleTable, method: str) -> Path | None:
    if wave.end < 0:
        return None
    places, numbers = zip(*wave.route(), strict=True)
    cells = np.stack(np.divmod(places, rule_table.graph.shape[1] + 2), axis=1).astype(np.int64) - 1
    cost, states = (
        wave.steps if rule_table.may_be_whole else float(wave.steps * rule_table.graph.least_step),
        rule_table.states,
    )
    return Path(cells, cost, method, wave.explored, rule_table.grid.frame, [states[number] for number in numbers])


def steps_from(
    rule_table: RuleTable, sources: list[Cell], limit: float, progress: Progress | None
) -> NDArray[np.int32] | None:
    rows, cols = rule_table.graph.shape
    field = allocate((rows + 2, cols + 2), np.int32, "This field", -1)
    return field[1:-1, 1:-1].copy() if solver(rule_table, sources, None, limit, field, progress) else None


def _classes(rule_table: RuleTable) -> tuple[NDArray[np.uint8], list[Any]]:
    """The array that the kernel reads, and the book's code for each of its tile numbers."""
    grid = rule_table.grid
    classes = allocate((grid.shape[0] + 2, grid.shape[1] + 2), np.uint8, "A search with rules", 0)
    codes = rule_table.codes_in_use
    by_code = np.zeros(256, np.uint8)
    by_code[codes] = 2 * np.arange(1, len(codes) + 1)
    for rows in bands(grid.shape):
        tiles = np.uint8(2) if rule_table.codes is None else by_code.take(rule_table.codes[rows])
        classes[1:-1, 1:-1][rows] = tiles + open_band(grid, rows)
    return classes, [None, *codes]
