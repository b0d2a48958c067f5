"""The table of kernels: what each answers, the features that it supports, when it pays, and its memory.

A kernel may take a problem only if it lists every feature that the problem has. The general kernels, which know
nothing but a cell's priced successors, take all the rest. Rows are in the order that they are tried. A solver that
can't finish raises `GaveWayError`, and leaves the choice of the next to the table.
"""

from collections.abc import Callable
from enum import StrEnum, auto
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple, Protocol

from gridwave._kernels.fields import has_no_wall
from gridwave.grid.moves import sides_needed
from gridwave.search.choosing import footprints
from gridwave.search.choosing.features import STEP_KINDS, Feature, Features
from gridwave.search.fields import solvers as fields
from gridwave.search.labels import solvers as labels
from gridwave.search.paths import solvers as paths
from gridwave.search.states import bfs as state_bfs
from gridwave.search.states import dijkstra as state_dijkstra


class Job(StrEnum):
    PATH = auto()
    FIELD = auto()
    REACH = auto()
    LABEL = auto()
    STATE_PATH = auto()
    STATE_FIELD = auto()
    BOTTLENECK = auto()  # a job of its own, since the general kernels of FIELD would answer with sums
    # What PATH and FIELD become with moves="any". The general kernels would answer with octile sums.
    ANY_PATH = auto()
    ANY_FIELD = auto()


class AnyQuery(Protocol):
    @property
    def features(self) -> Features: ...


class Kernel(NamedTuple):
    name: str
    answers: Job
    solve: Callable[[Any], Any]
    memory: Callable[[footprints.Sizes], list[footprints.Part]]
    supports: Features | None  # None for a general kernel
    fits: Callable[[Any], bool] | None = None  # if it has limits of size or range
    pays: Callable[[Any], bool] | None = None  # if it isn't always the best of those that follow
    method: str | None = None  # what a user calls it
    traced_as: str = "dijkstra"  # if it has no such name, the textbook search that it is a quick form of
    needs: str = ""  # for the message when that method is refused
    for_batches: Callable[[Any], paths.Pair] | None = None  # for a batch, if it can search without the GIL in between

    def lists(self, features: Features) -> bool:
        return self.supports is None or features <= self.supports


F = Feature
_SQUARES = frozenset({F.FOUR_MOVES, F.EIGHT_MOVES, F.SKEWED_LENGTHS})
_CUBES = frozenset({F.VOLUME, F.CUBE_MOVES})
_ANY_MOVES = _SQUARES | _CUBES | {F.SIXTEEN_MOVES, F.OTHER_MOVES, F.WRAP, F.FENCES}
_ANY_LINKS = frozenset({F.LINKS, F.FREE_LINKS, F.PRICED_LINKS})
_ANY_PRICES = STEP_KINDS | {F.HEIGHTS, F.MOVE_COSTS}
_MANY_ENDS = frozenset({F.MANY_STARTS, F.MANY_GOALS})
_BLOCK_COSTS = STEP_KINDS - {F.EVEN_STEPS} | _ANY_LINKS | {F.FOUR_MOVES, F.EIGHT_MOVES}
_BLOCK_TABLES = _BLOCK_COSTS | {F.SIXTEEN_MOVES, F.SKEWED_LENGTHS, F.HEIGHTS, F.MOVE_COSTS, F.FENCES}
_CUBE_COSTS = STEP_KINDS - {F.EVEN_STEPS} | _ANY_LINKS | _CUBES

# The least roominess at which each kernel that takes many cells at once beats the next.
_ROOM_FOR_LAYERS = 0.15
_ROOM_FOR_BLOCK_STEPS = 0.08
_ROOM_FOR_BLOCK_COSTS = 0.75
_ROOM_FOR_BLOCK_CORNERS = 0.95
_ROOM_FOR_RINGS = 0.05
_ROOM_FOR_LANDMARKS = 0.05


def _deferred(name: str) -> Callable[..., Any]:
    """A function of this package, named as "module:function". It is imported when first called."""
    module, function = name.split(":")
    return lambda *arguments: getattr(import_module(f"gridwave.search.{module}"), function)(*arguments)


def _has_exits_if_fenced(query: AnyQuery) -> bool:
    return not {F.FENCES, F.SIXTEEN_MOVES} <= query.features  # only one-cell moves have planes of exits


def _fits_bitboards(query: Any) -> bool:
    """They aim at one cell: the goal or, if every move can be undone, the start."""
    if F.FENCES in query.features and F.EIGHT_MOVES in query.features:
        return False
    return len(query.goals) <= 1 or (len(query.starts) <= 1 and query.graph.is_symmetric)


def _can_descend(query: Any) -> bool:
    return len(query.starts) <= 1 << 17  # the way back down a field makes a set of them, with no pause for Ctrl-C


def _has_sources_all_over(query: Any) -> bool:
    """Whether there are several, which within their limit could reach most of the map."""
    count = len(query.given_sources)
    return bool(count > 1 and count * (2 * query.kernel_limit + 1) ** len(query.graph.shape) >= query.graph.cells)


def _suits_layers(query: Any) -> bool:
    """It runs on one thread, and beats block_steps on up to three. In a strip, most of each word would be border."""
    graph = query.graph
    return bool(query.workers <= 3 and min(graph.shape) >= 8 and graph.roominess > _ROOM_FOR_LAYERS)


def _has_room_for_blocks(query: Any) -> bool:
    return bool(query.graph.roominess > _ROOM_FOR_BLOCK_COSTS)


def _suits_landmarks(query: Any) -> bool:
    """In a maze, Dijkstra runs along corridors without a queue. Scattered goals leave landmarks no bound."""
    graph = query.graph
    if graph.landmarks is None or len(query.goals) > 1 or F.ZERO_ONE_STEPS in graph.features:
        return False
    suits_blocks = graph.prices or graph.geometry.neighbours in (18, 26) or not graph.is_mostly_cheapest
    if suits_blocks and graph.features <= _BLOCK_TABLES | _CUBES and _has_room_for_blocks(query):
        return False  # a field by blocks follows the landmarks too, and is quicker
    return bool(graph.roominess > _ROOM_FOR_LANDMARKS)


def _suits_rings(query: Any) -> bool:
    """Dijkstra runs along corridors without a queue. Blocks suit open ground, but a corner rule slows them."""
    most = _ROOM_FOR_BLOCK_CORNERS if sides_needed(query.graph.geometry.moves) else _ROOM_FOR_BLOCK_COSTS
    return bool(_ROOM_FOR_RINGS < query.graph.roominess <= most)


def _has_room_for_cubes(query: Any) -> bool:
    return min(query.graph.shape) >= 4 and _has_room_for_blocks(query)


_PATHS = [
    Kernel(
        "bitboard_astar",
        Job.PATH,
        paths.bitboard_astar,
        footprints.bitboard_path,
        supports=_SQUARES | _MANY_ENDS | {F.EVEN_STEPS, F.FENCES},
        fits=_fits_bitboards,
        traced_as="astar",
        for_batches=paths.bitboard_pair,
    ),
    Kernel(
        "brick_astar",
        Job.PATH,
        paths.brick_astar,
        footprints.brick_path,
        supports=_CUBES | {F.EVEN_STEPS},
        fits=lambda query: query.graph.geometry.neighbours == 6,
        traced_as="astar",
        for_batches=paths.brick_pair,
    ),
    Kernel(
        "step_astar",
        Job.PATH,
        paths.step_astar,
        footprints.step_path,
        supports=_ANY_MOVES | {F.EVEN_STEPS, F.MANY_GOALS},
        method="astar",
    ),
    Kernel(
        "bfs",
        Job.PATH,
        paths.bfs,
        footprints.step_path,
        supports=_ANY_MOVES | _MANY_ENDS | {F.EVEN_STEPS, F.LINKS},
        pays=lambda query: F.LINKS not in query.features or not _suits_landmarks(query),
        method="bfs",
        needs="every step to cost the same",
    ),
    Kernel(
        "jump_points",
        Job.PATH,
        paths.jump_points,
        footprints.jump_path,
        supports=frozenset({F.EIGHT_MOVES, F.SKEWED_LENGTHS, F.OCTILE_STEPS}) | _MANY_ENDS,
        pays=lambda query: len(query.starts) <= 1 and len(query.goals) <= 1,
        method="jps",
        needs="octile moves on square cells of one cost, with no wrap",
        for_batches=paths.jump_pair,
    ),
    Kernel(
        "landmark_astar",
        Job.PATH,
        paths.landmark_astar,
        footprints.landmark_path,
        supports=_ANY_MOVES | _ANY_PRICES | _ANY_LINKS | _MANY_ENDS,
        fits=lambda query: query.graph.landmarks is not None,
        pays=_suits_landmarks,
        traced_as="astar",
    ),
    Kernel(
        "astar",
        Job.PATH,
        paths.astar,
        footprints.cost_path,
        supports=_ANY_MOVES | _ANY_PRICES | _ANY_LINKS | _MANY_ENDS,
        pays=lambda query: query.graph.is_mostly_cheapest,
        method="astar",
        needs="a lower bound on the cost to come",
    ),
    Kernel(
        "zero_one",
        Job.PATH,
        partial(paths.dijkstra, method="zero_one"),  # whose queue is then two buckets, which do a deque's work
        footprints.cost_path,
        supports=_ANY_MOVES | _MANY_ENDS | {F.EVEN_STEPS, F.ZERO_ONE_STEPS, F.LINKS, F.FREE_LINKS},
        method="zero_one",
        needs="every step to be free or cost one same amount",
    ),
    Kernel(
        "block_costs_path",
        Job.PATH,
        partial(paths.by_blocks, maker=fields.cost_blocks),
        footprints.cost_path,
        supports=_BLOCK_COSTS | {F.MANY_STARTS},
        fits=_can_descend,
        pays=_has_room_for_blocks,
    ),
    Kernel(
        "block_tables_path",
        Job.PATH,
        partial(paths.by_blocks, maker=fields.table_blocks),
        footprints.cost_path,
        supports=_BLOCK_TABLES | {F.MANY_STARTS},
        fits=lambda query: _can_descend(query) and _has_exits_if_fenced(query),
        # Where the row above gave way, so would this.
        pays=lambda query: _has_room_for_blocks(query) and not query.features <= _BLOCK_COSTS | {F.MANY_STARTS},
    ),
    Kernel(
        "cube_costs_path",
        Job.PATH,
        partial(paths.by_blocks, maker=fields.cost_cubes),
        footprints.cost_path,
        supports=_CUBE_COSTS | {F.MANY_STARTS},
        fits=_can_descend,
        pays=_has_room_for_cubes,
    ),
    Kernel("bidirectional", Job.PATH, paths.bidirectional, footprints.cost_path, None, method="bidirectional"),
    Kernel("dijkstra", Job.PATH, paths.dijkstra, footprints.cost_path, None, method="dijkstra"),
]

_FIELDS = [
    Kernel(
        "row_steps",
        Job.FIELD,
        fields.row_steps,
        footprints.row_steps,
        supports=_SQUARES | _CUBES | {F.EVEN_STEPS, F.STEP_LIMIT},
        fits=lambda query: has_no_wall(query.graph.forward) and sum(query.graph.shape) < 2**29,
        pays=_has_sources_all_over,
    ),
    Kernel(
        "layer_steps",
        Job.FIELD,
        fields.layer_steps,
        footprints.layer_steps,
        supports=frozenset({F.FOUR_MOVES, F.EVEN_STEPS, F.FENCES}),
        fits=lambda query: len(query.given_sources) == 1 and query.graph.cells <= footprints.MOST_LAYERED_CELLS,
        pays=_suits_layers,
    ),
    Kernel(
        "block_steps",
        Job.FIELD,
        fields.block_steps,
        footprints.block_steps,
        supports=_SQUARES | _ANY_LINKS | {F.EVEN_STEPS, F.FENCES, F.INITIAL, F.INT16, F.STEP_LIMIT},
        pays=lambda query: query.kernel_limit < 100 or query.graph.roominess > _ROOM_FOR_BLOCK_STEPS,
    ),
    Kernel(
        "brick_steps",
        Job.FIELD,
        fields.brick_steps,
        footprints.brick_steps,
        supports=_CUBES | {F.EVEN_STEPS, F.LINKS, F.INITIAL, F.INT16, F.STEP_LIMIT},
        fits=lambda query: sides_needed(query.graph.geometry.moves) != 1,
        pays=lambda query: min(query.graph.shape) >= 3,  # in a thinner one, most bricks would be border
    ),
    Kernel(
        "maze_steps",
        Job.FIELD,
        fields.maze_steps,
        footprints.maze_steps,
        supports=frozenset({F.FOUR_MOVES, F.EVEN_STEPS, F.STEP_LIMIT}),
        fits=lambda query: query.graph.cells <= footprints.MOST_MAZE_CELLS,
    ),
    Kernel(
        "queue_steps",
        Job.FIELD,
        fields.queue_steps,
        footprints.queue_steps,
        supports=_ANY_MOVES | {F.EVEN_STEPS, F.LINKS, F.INITIAL, F.INT16, F.STEP_LIMIT},
    ),
    Kernel(
        "octile_field",
        Job.FIELD,
        fields.octile,
        footprints.cost_field,
        supports=frozenset({F.EIGHT_MOVES, F.OCTILE_STEPS, F.COST_LIMIT}),
        fits=lambda query: 1e-290 < query.graph.least_step < 1e290,
        pays=_suits_rings,
    ),
    Kernel(
        "block_costs",
        Job.FIELD,
        partial(fields.by_blocks, maker=fields.cost_blocks),
        footprints.cost_field,
        supports=_BLOCK_COSTS | {F.INITIAL, F.COST_LIMIT},  # not float32, which it would round at every seam
        pays=_has_room_for_blocks,
    ),
    Kernel(
        "block_tables",
        Job.FIELD,
        partial(fields.by_blocks, maker=fields.table_blocks),
        footprints.cost_field,
        supports=_BLOCK_TABLES | {F.INITIAL, F.COST_LIMIT},
        fits=_has_exits_if_fenced,
        pays=_has_room_for_blocks,
    ),
    Kernel(
        "cube_costs",
        Job.FIELD,
        partial(fields.by_blocks, maker=fields.cost_cubes),
        footprints.cost_field,
        supports=_CUBE_COSTS | {F.INITIAL, F.COST_LIMIT},
        pays=_has_room_for_cubes,
    ),
    Kernel("dijkstra_field", Job.FIELD, fields.dijkstra, footprints.cost_field, None),
    Kernel("reach_by_runs", Job.REACH, labels.reach, footprints.reach_by_runs, _SQUARES | _CUBES | STEP_KINDS),
    Kernel(
        "reach_by_queue",
        Job.REACH,
        fields.reach_by_queue,
        footprints.reach_by_queue,
        supports=_ANY_MOVES | _ANY_PRICES | _ANY_LINKS | {F.STEP_LIMIT},
        fits=lambda query: not query.limits_sums,
    ),
    Kernel("reach_by_costs", Job.REACH, fields.reach_by_costs, footprints.cost_field, None),
]

_LABELS = [
    Kernel("row_runs", Job.LABEL, labels.row_runs, footprints.row_runs, _SQUARES | STEP_KINDS | _ANY_LINKS | {F.WRAP}),
    Kernel("layer_runs", Job.LABEL, labels.row_runs, footprints.row_runs, _CUBES | STEP_KINDS | _ANY_LINKS),
    Kernel(
        "offset_runs",
        Job.LABEL,
        labels.offset_runs,
        footprints.offset_runs,
        supports=_SQUARES | _CUBES | STEP_KINDS | {F.OTHER_MOVES, F.WRAP, F.BY_VALUE},
        fits=labels.has_plain_offsets,
    ),
    Kernel("joined_edges", Job.LABEL, labels.joined_edges, footprints.joined_edges, None),
]

_STATE_BFS = _SQUARES | {F.EVEN_STEPS, F.AVOID}
_STATES = [
    Kernel("state_bfs", Job.STATE_PATH, state_bfs.path, footprints.state_path, _STATE_BFS, state_bfs.fits),
    Kernel("state_dijkstra", Job.STATE_PATH, state_dijkstra.path, footprints.state_path, None),
    Kernel("state_bfs_field", Job.STATE_FIELD, state_bfs.field, footprints.state_field, _STATE_BFS, state_bfs.fits),
    Kernel("state_dijkstra_field", Job.STATE_FIELD, state_dijkstra.field, footprints.state_field, None),
]

_BOTTLENECKS = [
    Kernel(
        "block_levels",
        Job.BOTTLENECK,
        _deferred("bottlenecks.solvers:block_levels"),
        footprints.cost_field,
        supports=_SQUARES | STEP_KINDS,
        fits=lambda query: query.values is not None,
        pays=_has_room_for_blocks,
    ),
    Kernel(
        "priority_flood", Job.BOTTLENECK, _deferred("bottlenecks.solvers:priority_flood"), footprints.cost_field, None
    ),
]

# These two jobs have no general kernel: a problem that no row lists is refused.
_ANY_PATHS = [
    Kernel(
        "corner_search",
        Job.ANY_PATH,
        _deferred("any_direction.exact:exact_path"),
        footprints.corner_path,
        supports=_MANY_ENDS | {F.EIGHT_MOVES, F.OCTILE_STEPS, F.VARIED_STEPS},
        fits=_deferred("any_direction.exact:can_be_exact"),
    ),
    Kernel(
        "eikonal_path",
        Job.ANY_PATH,
        _deferred("any_direction.by_field:path_by_field"),
        footprints.cost_field,
        supports=STEP_KINDS - {F.EVEN_STEPS} | _CUBES | _MANY_ENDS | {F.EIGHT_MOVES, F.SKEWED_LENGTHS, F.HEIGHTS},
    ),
]

_ANY_FIELDS = [
    Kernel(
        "eikonal_blocks",
        Job.ANY_FIELD,
        partial(fields.by_blocks, maker=_deferred("any_direction.eikonal:eikonal_blocks")),
        footprints.cost_field,
        supports=STEP_KINDS - {F.EVEN_STEPS} | {F.EIGHT_MOVES, F.SKEWED_LENGTHS, F.HEIGHTS, F.INITIAL, F.COST_LIMIT},
    ),
    Kernel(
        "eikonal_cubes",
        Job.ANY_FIELD,
        partial(fields.by_blocks, maker=_deferred("any_direction.eikonal:eikonal_cubes")),
        footprints.cost_field,
        supports=_CUBES | STEP_KINDS | {F.INITIAL, F.COST_LIMIT},
    ),
]

KERNELS = [*_PATHS, *_FIELDS, *_LABELS, *_STATES, *_BOTTLENECKS, *_ANY_PATHS, *_ANY_FIELDS]
