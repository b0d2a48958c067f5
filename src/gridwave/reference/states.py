"""Search under rules: Dijkstra again, with (cell, states) where it had a cell."""

import math
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import Any, TypeAlias

from gridwave.grid import Grid
from gridwave.grid.cells import Cell
from gridwave.reference.cheapest_first import Found
from gridwave.reference.moves import landings, line_of, step_cost
from gridwave.rules.protocol import Move, Rule, headings

Node: TypeAlias = tuple[Cell, tuple[Any, ...]]


def search_states(grid: Grid, start: Cell, goal: Cell | None, rules: Sequence[Rule]) -> Found:
    """The cheapest path that obeys all the rules. With no goal, it ends wherever they are done."""
    if not grid.passable[start]:
        return None
    rules = [rule.for_grid(grid) for rule in rules]
    first: Node = start, tuple(rule.start(_tile(grid, start)) for rule in rules)
    arrivals = count()  # states needn't be ordered, so the heap must never compare them
    frontier = [(0.0, 0.0, next(arrivals), first, [start])]
    seen = set()
    while frontier:
        cost, tiebreak, _, node, path = heappop(frontier)
        if node in seen:
            continue
        seen.add(node)
        if goal in (None, node[0]) and all(rule.done(state) for rule, state in zip(rules, node[1], strict=True)):
            return cost, path
        for after, step, tie in _successors(grid, rules, node):
            heappush(frontier, (cost + step, tiebreak + tie, next(arrivals), after, [*path, after[0]]))
    return None


def _successors(grid: Grid, rules: Sequence[Rule], node: Node) -> Iterator[tuple[Node, float, float]]:
    here, states = node
    compass = headings(grid.moves, line_of(grid, here))
    for offset, there in landings(grid, here):
        move = Move(_tile(grid, here), _tile(grid, there), offset, not grid.passable[there], compass)
        steps = [step for rule, state in zip(rules, states, strict=True) if (step := rule.step(state, move))]
        if len(steps) < len(rules) or (move.into_wall and not any(step.breaks_wall for step in steps)):
            continue
        cost = math.prod(step.scale for step in steps) * step_cost(grid, here, offset, there)
        after = there, tuple(step.state for step in steps)
        yield after, cost + sum(step.extra for step in steps), sum(step.tiebreak for step in steps)


def _tile(grid: Grid, cell: Cell) -> Any:
    return None if grid.tiles is None else grid.tiles.item(cell)
