"""The earliest arrival of one traveller, among others and among cells that shut and open."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave._kernels.agents import FOREVER, SafeIntervals, TimedWave
from gridwave._kernels.core import links_taken
from gridwave.agents.obstacles import Masks, as_tick, places_of, sorted_rows, stays_of
from gridwave.agents.openings import Openings
from gridwave.agents.result import Plan
from gridwave.agents.ticks import tick_graph
from gridwave.grid.arrays import as_flag
from gridwave.grid.cells import CellsLike, as_cells, stacked
from gridwave.grid.grid import GridLike
from gridwave.grid.moves import MovesLike
from gridwave.runtime.memory import guarded
from gridwave.runtime.slices import Progress, Reporter, bands, run
from gridwave.search.graph import SearchGraph, as_limit
from gridwave.search.paths.result import Path, Stops, path_in_time


class Trip(NamedTuple):
    """A checked query. Its ends are open places."""

    graph: SearchGraph
    starts: NDArray[np.int64]
    goals: NDArray[np.int64]
    masks: Masks
    openings: Openings
    stays: NDArray[np.int64]
    depart: int
    deadline: int
    stay: bool


@guarded
def timed_path(
    grid: GridLike,
    start: CellsLike,
    goal: CellsLike,
    *,
    others: Iterable[Path | CellsLike] | Path | Plan = (),
    blocked: ArrayLike | None = None,
    repeat: bool = False,
    opens: ArrayLike | None = None,
    closes: ArrayLike | None = None,
    depart: int = 0,
    stay: bool = False,
    moves: MovesLike | None = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> Path | None:
    """The path that leaves `start` at tick `depart`, and reaches `goal` as early as it can. None if there is none.

    Every move, link or wait takes one tick. `blocked[t]` masks the cells that are shut at tick t: the last mask holds
    for ever, or with `repeat` they cycle. Each of `others` is a path, a cell a tick from tick 0, and stays at its end.
    The traveller never shares a cell with one, swaps with one, or crosses one on a diagonal.
    With `stay`, it must also be able to remain at the goal for ever.

    `opens` and `closes` are arrays of the grid's shape: a cell may be stood on from tick `opens` up to, but not at,
    tick `closes`. Either may be inf. A long wait costs nothing until the path's `cells` is read.

    >>> from gridwave import Grid
    >>> grid = Grid.from_tiles(["...", "#.#"])
    >>> list(timed_path(grid, (0, 0), (0, 2), others=[[(0, 2), (0, 1), (1, 1)]]))
    [(0, 0), (0, 0), (0, 1), (0, 2)]
    >>> timed_path(grid, (0, 0), (0, 2), opens=[[0, 10**9, 0], [0, 0, 0]]).cost
    1000000001
    """
    graph = tick_graph(grid, moves, "timed_path")
    depart = as_tick(depart, "depart")
    deadline = min(depart + math.floor(as_limit(max_cost)), FOREVER - 1)
    trip = Trip(
        graph,
        starts=_open_places(graph, start, "start"),
        goals=_open_places(graph, goal, "goal"),
        masks=Masks(blocked, graph.shape, as_flag(repeat, "repeat")),
        openings=Openings(opens, closes, graph.data, deadline),
        stays=stays_of(() if others is None else others, graph.shape, depart),
        depart=depart,
        deadline=deadline,
        stay=as_flag(stay, "stay"),
    )
    if trip.masks.repeat:
        trip.openings.check_for_cycling_masks(depart)
    if stay:
        trip = trip._replace(goals=_lasting_goals(trip))
    if len(trip.starts) == 0 or len(trip.goals) == 0:
        Reporter(progress, graph.cells).finish()
        return None
    # Masks alone cost a bit for each cell and tick anyway, and the wave takes them 64 at a time.
    is_wave = len(trip.masks) > 0 and len(trip.stays) == 0 and not trip.openings
    search = _wave(trip) if is_wave else _safe_intervals(trip)
    run(search, graph.cells * max(len(trip.masks), 1) + len(trip.stays), progress)
    if not search.found:
        return None
    path = _path(graph, search.arrivals(), "bfs" if is_wave else "astar", search.explored)
    path.terms = replace(graph.terms, has_traffic=len(trip.masks) + len(trip.stays) > 0 or bool(trip.openings))
    return path


def _open_places(graph: SearchGraph, cells: CellsLike, name: str) -> NDArray[np.int64]:
    checked = as_cells(cells, graph.shape, name)
    return places_of(checked, graph.shape)[graph.data.are_open(checked)]


def _lasting_goals(trip: Trip) -> NDArray[np.int64]:
    """The goals that are free for ever, sooner or later. A search for any other would have to try everything."""
    places, _, lasts, _ = trip.stays.T
    parked = np.append(places[lasts == FOREVER], trip.graph.cells)  # in order, up to one that is beyond every place
    is_lasting = (trip.masks.open_from(trip.goals) < FOREVER) & trip.openings.never_close(trip.goals)
    for part in bands(trip.goals.shape):
        is_lasting[part] &= parked[parked.searchsorted(trip.goals[part])] != trip.goals[part]
    goals: NDArray[np.int64] = trip.goals[is_lasting]
    return goals


def _wave(trip: Trip) -> TimedWave:
    masks = trip.masks
    counts_from = masks.open_from(trip.goals) if trip.stay else np.zeros_like(trip.goals)
    goals = sorted_rows(np.column_stack([trip.goals, counts_from]), by=[1])
    return TimedWave(trip.graph.forward, trip.starts, goals, masks.words, masks.repeat, trip.depart, trip.deadline)


def _safe_intervals(trip: Trip) -> SafeIntervals:
    graph, masks = trip.graph, trip.masks
    return SafeIntervals(
        graph.forward,
        trip.starts,
        trip.goals,
        masks.words,
        masks.repeat,
        trip.depart,
        trip.deadline,
        ever_shut=masks.ever_shut,
        stays=trip.stays,
        stay=trip.stay,
        prices=graph.geometry.step_bound,
        opens=trip.openings.opens,
        closes=trip.openings.closes,
        settled=trip.openings.last_change,
    )


def _path(graph: SearchGraph, arrivals: NDArray[np.int64], method: str, explored: int) -> Path:
    places, ticks = arrivals[np.diff(arrivals[:, 0], prepend=-1) != 0].T  # the wave lists its waits too
    stops = np.column_stack(np.unravel_index(places, graph.shape)).astype(np.int64, order="C")
    linked = links_taken(graph.forward, stacked(stops, graph.shape)) if graph.data.links else ()
    path = path_in_time(graph.space, Stops(stops, ticks - ticks[0]), method, explored)
    path.depart, path.link_steps = int(ticks[0]), tuple(int(ticks[stop + 1] - ticks[0]) - 1 for stop in linked)
    return path
