"""A*'s bound under rules: the distance to the goals without them, times the least `scale` that they can answer.

A question not yet put might have any answer, so the rules are first asked all that could come up.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.paths import fill_cost_to_come
from gridwave.errors import RangeError, TooLargeError
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import stack_shape
from gridwave.grid.moves import stagger
from gridwave.runtime.slices import bands
from gridwave.search.ends import each_cell
from gridwave.search.fields.query import FieldQuery
from gridwave.search.states.query import StateQuery

_LINK = -1  # in place of a move's number
_MOST_QUESTIONS = 20_000


class _Least(NamedTuple):
    scale: float  # above 0, and at most 1
    breaks_walls: bool


def nodes_worth_bound(query: StateQuery) -> int:
    """A search that ends sooner than this is over before the bound would be found."""
    return 64 + query.rule_table.graph.cells // 32


def cost_to_come(query: StateQuery) -> tuple[NDArray[Any], float] | None:
    """A field toward the goals and what to multiply it by, or None if there is no such bound."""
    from gridwave.search import plan  # which lists this search among its kernels

    graph, goals = query.rule_table.graph, np.asarray(query.goals, np.int64)
    goals = goals.compress(graph.data.are_open(goals), axis=0)
    if graph.may_overflow or not len(goals) or not (least := _least_scale(query, 512 + graph.cells // 64)):
        return None
    if least.breaks_walls:
        return None
    field = FieldQuery(graph, goals, toward=True)
    try:
        return np.ascontiguousarray(plan.solve(plan.Job.FIELD, field)), field.scale * least.scale
    except (RangeError, TooLargeError):
        return None


def cost_across_open_ground(query: StateQuery) -> tuple[NDArray[Any], float] | None:
    """As `cost_to_come`, but the textbook's bound, which is blind to walls."""
    graph = query.rule_table.graph
    if graph.may_overflow or query.goals is None or not (least := _least_scale(query, _MOST_QUESTIONS)):
        return None
    scale = least.scale * (graph.least_step if graph.counts_steps else 1)
    if least.breaks_walls:
        if graph.prices:  # which know nothing of the steps into walls
            return None
        scale /= max(graph.least_cost, 1)  # a broken wall costs 1
    to_come = allocate(graph.shape, np.float64, "This search")
    for rows in bands(stack_shape(graph.shape)):
        fill_cost_to_come(graph.forward, graph.bound, query.goals, to_come, rows.start, rows.stop)
    return to_come, scale


def _least_scale(query: StateQuery, most_questions: int) -> _Least | None:
    """None if a step may be free, or if there are too many questions to put."""
    table, graph = query.rule_table, query.rule_table.graph
    codes = table.codes_in_use if table.reads_tiles else [0]
    lines = range(1 + any(stagger(graph.geometry.moves)))
    moves = range(_LINK if graph.data.links else 0, len(graph.geometry.offsets[0]))
    questions = 2 * len(codes) ** 2 * len(lines) * len(moves)  # in each state
    most_states = min(most_questions, _MOST_QUESTIONS) // questions
    states = list(dict.fromkeys(map(table.start, each_cell(query.sources))))
    least, seen = _Least(1.0, False), set(states)
    for state in states:  # which grows
        if len(states) > most_states:
            return None
        for into_wall, here, there, line, move in itertools.product((True, False), codes, codes, lines, moves):
            try:
                after, scale = table.answers.outcome(table, state, here, there, line, move, into_wall)
            except Exception:  # the move may be impossible. If it does come up, the search raises this.
                return None
            if after < 0:
                continue
            if not scale:
                return None
            least = _Least(min(least.scale, scale), least.breaks_walls or into_wall)
            if after not in seen:
                seen.add(after)
                states.append(after)
    return least
