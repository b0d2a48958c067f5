"""Search under rules: Dijkstra again, with (cell, states) where it had a cell."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import Any, TypeAlias

from gridwave.grid import Grid
from gridwave.grid.arrays import TOLERANCE
from gridwave.grid.cells import Cell
from gridwave.reference.cheapest_first import Found
from gridwave.reference.moves import Visit, as_rows, ignore, line_of, refuse_any_direction, rounded, steps
from gridwave.rules.protocol import Move, Rule, headings
from gridwave.rules.terrain import rules_on

Node: TypeAlias = tuple[Cell, tuple[Any, ...]]


def search_states(
    grid: Grid,
    start: Cell,
    goal: Cell | None,
    rules: Sequence[Rule],
    heuristic: Callable[[Cell], float] | None = None,
    visit: Visit = ignore,
) -> Found:
    """The cheapest path that obeys all the rules. With no goal, it ends wherever they are done.

    A `heuristic` makes it A*. No step may cost less than it gains on that.
    """
    if not grid.passable[start]:
        return None
    rules = rules_on(grid, rules)
    first = _first(grid, rules, start)
    arrivals = count()  # states needn't be ordered, so the heap must never compare them
    frontier = [(0.0, 0.0, 0.0, next(arrivals), 0.0, first, [start])]
    seen = set()
    while frontier:
        _, tiebreak, _, _, so_far, node, path = heappop(frontier)
        if node in seen:
            continue
        seen.add(node)
        visit(node[0])
        if goal in (None, node[0]) and _is_done(rules, node[1]):
            return so_far, path
        for after, step, tie in _successors(grid, rules, node):
            cost, to_come = so_far + step, heuristic(after[0]) if heuristic else 0
            key = rounded(cost + to_come)
            heappush(frontier, (key, tiebreak + tie, to_come, next(arrivals), cost, after, [*path, after[0]]))
    return None


def state_field(grid: Grid, source: Cell, rules: Sequence[Rule]) -> list[Any]:
    """Each cell's cheapest cost in a state in which a path may end, or inf."""
    rules = rules_on(grid, rules)
    field: dict[Cell, float] = {}
    costs = _costs_from([_first(grid, rules, source)], lambda node: _successors(grid, rules, node))
    for (cell, states), cost in costs.items():
        if _is_done(rules, states):
            field[cell] = min(field.get(cell, math.inf), cost)
    return as_rows(grid, field, math.inf)


def corridor(grid: Grid, start: Cell, goal: Cell, slack: float, rules: Sequence[Rule] = ()) -> set[Cell]:
    """The cells of the nodes whose cost so far plus cost to come is within `slack` of the best."""
    rules = rules_on(grid, rules)
    so_far = _costs_from([_first(grid, rules, start)], lambda node: _successors(grid, rules, node))
    leading_to = defaultdict(list)
    for node in so_far:
        for after, step, tie in _successors(grid, rules, node):
            leading_to[after].append((node, step, tie))
    ends = [node for node in so_far if node[0] == goal and _is_done(rules, node[1])]
    to_come = _costs_from(ends, leading_to.__getitem__)
    limit = (min((so_far[end] for end in ends), default=0) + slack) * (1 + TOLERANCE)
    return {node[0] for node in to_come if so_far[node] + to_come[node] <= limit}


def _costs_from(firsts: list[Node], onward: Callable[[Node], Iterable[tuple[Node, float, float]]]) -> dict[Node, float]:
    arrivals = count()
    frontier = [(0.0, next(arrivals), node) for node in firsts]
    costs: dict[Node, float] = {}
    while frontier:
        cost, _, node = heappop(frontier)
        if node not in costs:
            costs[node] = cost
            for after, step, _tie in onward(node):
                heappush(frontier, (cost + step, next(arrivals), after))
    return costs


def _first(grid: Grid, rules: Sequence[Rule], start: Cell) -> Node:
    refuse_any_direction(grid)
    return start, tuple(rule.start(_tile(grid, start)) for rule in rules)


def _is_done(rules: Sequence[Rule], states: tuple[Any, ...]) -> bool:
    return all(rule.done(state) for rule, state in zip(rules, states, strict=True))


def _successors(grid: Grid, rules: Sequence[Rule], node: Node) -> Iterator[tuple[Node, float, float]]:
    here, states = node
    compass = headings(grid.moves, line_of(grid, here))
    for offset, there, ordinary in steps(grid, here):
        move = Move(_tile(grid, here), _tile(grid, there), offset, not grid.passable[there], compass)
        answers = [step for rule, state in zip(rules, states, strict=True) if (step := rule.step(state, move))]
        if len(answers) < len(rules) or (move.into_wall and not any(step.breaks_wall for step in answers)):
            continue
        cost = math.prod(step.scale for step in answers) * ordinary
        after = there, tuple(step.state for step in answers)
        yield after, cost + sum(step.extra for step in answers), sum(step.tiebreak for step in answers)


def _tile(grid: Grid, cell: Cell) -> Any:
    return None if grid.tiles is None else grid.tiles.item(cell)
