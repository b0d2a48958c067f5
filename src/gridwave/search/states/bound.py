"""A*'s bound under rules: the distance to the goals without them, times the least `scale` that they can answer.

A question not yet put might have any answer, so the rules are first asked all that could come up.
The same answers show where one state can stand in for another, at a price: its handicap.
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
from gridwave.search.states.rule_table import RuleTable

_LINK = -1  # in place of a move's number
_MOST_QUESTIONS = 20_000
_MOST_HANDICAPPED = 64  # states, each of which is compared with every other


class Guide(NamedTuple):
    to_come: NDArray[Any]  # a field toward the goals
    scale: float  # what to multiply it by
    handicaps: NDArray[np.float64] | None


class _Survey(NamedTuple):
    scale: float  # the least: above 0, and at most 1
    breaks_walls: bool
    outcomes: dict[int, list[tuple[int, float, float, float, bool]]]  # in each state, as from `Answers.outcome`


def nodes_worth_bound(query: StateQuery) -> int:
    """A search that ends sooner than this is over before the bound would be found."""
    return 64 + query.rule_table.graph.cells // 32


def guide(query: StateQuery) -> Guide | None:
    """None if there is no such bound."""
    graph, goals = query.rule_table.graph, np.asarray(query.goals, np.int64)
    goals = goals.compress(graph.data.are_open(goals), axis=0)
    if graph.may_overflow or not len(goals) or not (survey := _survey(query, 512 + graph.cells // 64)):
        return None
    if survey.breaks_walls or query.plain_field is None:
        return None
    field = FieldQuery(graph, goals, toward=True)
    try:
        to_come = np.ascontiguousarray(query.plain_field(field))
    except (RangeError, TooLargeError):
        return None
    return Guide(to_come, field.scale * survey.scale, _handicaps(query.rule_table, survey))


def cost_across_open_ground(query: StateQuery) -> tuple[NDArray[Any], float] | None:
    """The textbook's bound, which is blind to walls, and what to multiply it by."""
    graph = query.rule_table.graph
    if graph.may_overflow or query.goals is None or not (survey := _survey(query, _MOST_QUESTIONS)):
        return None
    scale = survey.scale * (graph.least_step if graph.counts_steps else 1)
    if survey.breaks_walls:
        if graph.prices:  # which know nothing of the steps into walls
            return None
        scale /= max(graph.least_cost, 1)  # a broken wall costs 1
    to_come = allocate(graph.shape, np.float64, "This search")
    for rows in bands(stack_shape(graph.shape)):
        fill_cost_to_come(graph.forward, graph.bound, query.goals, to_come, rows.start, rows.stop)
    return to_come, scale


def _survey(query: StateQuery, most_questions: int) -> _Survey | None:
    """None if a step may be free, or if there are too many questions to put."""
    table, graph = query.rule_table, query.rule_table.graph
    codes = table.codes_in_use
    lines = range(1 + any(stagger(graph.geometry.moves)))
    moves = range(_LINK if graph.data.links else 0, len(graph.geometry.offsets[0]))
    questions = list(itertools.product(lines, moves, (True, False)))  # in each state, before tiles count
    spare = min(most_questions, _MOST_QUESTIONS)
    states = list(dict.fromkeys(map(table.start, each_cell(query.sources))))
    least, breaks_walls = 1.0, False
    outcomes: dict[int, list[Any]] = {state: [] for state in states}
    for state, (line, move, into_wall) in ((state, each) for state in states for each in questions):  # states grows
        for pair, (here, there) in enumerate((here, there) for here in codes for there in codes):
            try:
                outcome = table.answers.outcome(table, state, here, there, line, move, into_wall)
            except Exception:  # the move may be impossible. If it does come up, the search raises this.
                return None
            after, scale, _, _, reads_tiles = outcome
            outcomes[state].append(outcome)
            if after >= 0:
                least, breaks_walls = min(least, scale), breaks_walls or into_wall
                if after not in outcomes:
                    outcomes[after] = []
                    states.append(after)
            if reads_tiles and not pair:
                spare -= len(codes) ** 2 - 1
            if not least or len(states) * len(questions) > spare:
                return None
            if not reads_tiles:
                break
    return _Survey(least, breaks_walls, outcomes)


def _handicaps(table: RuleTable, survey: _Survey) -> NDArray[np.float64] | None:
    """At [a, b], the most that any way on from a cell costs more in state a than in b, or inf. None if all are inf.

    It is finite where each move open to b takes a to the same state. For turns it is the cost of turning from a to b.
    """
    states, side = list(survey.outcomes), max(survey.outcomes) + 1
    has_detail = any(tiebreak or reads_tiles for row in survey.outcomes.values() for *_, tiebreak, reads_tiles in row)
    if has_detail or table.keyring or side > _MOST_HANDICAPPED:
        return None
    try:
        done = np.array([table.traits(state)[1] for state in states])
    except Exception:  # the state may be impossible, as a move may
        return None
    after, scale, extra, *_ = np.array(list(survey.outcomes.values()), np.float64).transpose(2, 0, 1)
    follows = (after[:, None] == after) & (scale[:, None] <= scale) & np.isfinite(extra[:, None])
    more = np.subtract(extra[:, None], extra, out=np.full(follows.shape, np.inf), where=follows)
    most = more.max(axis=2, initial=0, where=after >= 0)
    most[done[:, None] < done] = np.inf
    handicaps = np.full((side, side), np.inf)
    handicaps[np.ix_(states, states)] = most
    return handicaps if np.isfinite(most).sum() > len(states) else None
