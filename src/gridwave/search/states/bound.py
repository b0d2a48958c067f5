"""A*'s bound under rules: the distance to the goals without them, times the least `scale` that they can answer.

A question not yet put might have any answer, so the rules are first asked all that could come up.
"""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import RangeError, TooLargeError
from gridwave.grid.moves import stagger
from gridwave.search.fields.query import FieldQuery
from gridwave.search.states.query import StateQuery

_LINK = -1  # in place of a move's number
_MOST_QUESTIONS = 20_000


def nodes_worth_bound(query: StateQuery) -> int:
    """A search that ends sooner than this is over before the bound would be found."""
    return 64 + query.rule_table.graph.cells // 32


def cost_to_come(query: StateQuery) -> tuple[NDArray[Any], float] | None:
    """A field toward the goals and what to multiply it by, or None if there is no such bound."""
    from gridwave.search import plan  # which lists this search among its kernels

    graph, goals = query.rule_table.graph, np.array(query.goals, np.int64)
    goals = goals[graph.data.are_open(goals)]
    if graph.may_overflow or not len(goals) or not (scale := _least_scale(query)):
        return None
    field = FieldQuery(graph, goals, toward=True)
    try:
        return np.ascontiguousarray(plan.solve(plan.Job.FIELD, field)), field.scale * scale
    except (RangeError, TooLargeError):
        return None


def _least_scale(query: StateQuery) -> float:
    """At most 1. It is 0 if a rule may break a wall, or if there are too many questions to put."""
    table, graph = query.rule_table, query.rule_table.graph
    codes = table.codes_in_use if table.reads_tiles else [0]
    lines = range(1 + any(stagger(graph.geometry.moves)))
    moves = range(_LINK if graph.data.links else 0, len(graph.geometry.offsets[0]))
    questions = 2 * len(codes) ** 2 * len(lines) * len(moves)  # in each state
    most_states = min(512 + graph.cells // 64, _MOST_QUESTIONS) // questions
    states = list(dict.fromkeys(map(table.start, query.sources)))
    least, seen = 1.0, set(states)
    for state in states:  # which grows
        if len(states) > most_states:
            return 0
        for into_wall, here, there, line, move in itertools.product((True, False), codes, codes, lines, moves):
            try:
                after, scale = table.answers.outcome(table, state, here, there, line, move, into_wall)
            except Exception:  # the move may be impossible. If it does come up, the search raises this.
                return 0
            if after < 0:
                continue
            if into_wall or not scale:
                return 0
            least = min(least, scale)
            if after not in seen:
                seen.add(after)
                states.append(after)
    return least
