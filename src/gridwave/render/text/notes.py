"""The lines under a text picture, which say what its cells can't."""

import numpy as np

from gridwave.errors import printable
from gridwave.grid import Grid
from gridwave.grid.cells import CellArray, cells_of, listed
from gridwave.render.model.blocks import whole_blocks
from gridwave.render.model.lines import climbs
from gridwave.render.model.links import Arcs
from gridwave.render.model.marks import Mark
from gridwave.render.scene import Scene, number
from gridwave.search.paths.result import Path

_MOST_LISTED = 12


def link_notes(arcs: Arcs) -> list[str]:
    return _pairs("Link", arcs, "{} <-> {}", "{} -> {}")


def fence_notes(grid: Grid) -> list[str]:
    """For hexes, whose sides have no place in text."""
    from gridwave.render.model.fences import BOTH, LEAVING, each_fence_once

    tails, heads, kinds = [], [], []
    for side, stops in each_fence_once(grid, seams_twice=False):
        cells, kind = cells_of(stops > 0), stops[stops > 0]
        beside: CellArray = (cells + side) % grid.shape
        tails.append(np.where(kind[:, None] == LEAVING, beside, cells))
        heads.append(np.where(kind[:, None] == LEAVING, cells, beside))
        kinds.append(kind)
    fences = Arcs(np.concatenate(tails), np.concatenate(heads), np.concatenate(kinds) != BOTH)
    return _pairs("Fence", fences, "{} | {}", "{} > {}, open that way only")


def mark_notes(marks: list[Mark]) -> list[str]:
    lines = []
    for mark in marks[:_MOST_LISTED]:
        extent = f", among its {len(mark.cells):,} cells" * (len(mark.cells) > 1)
        lines.append(f"Mark {mark.label} at {mark.pin}{extent}")
    return lines + _rest(len(marks))


def lock_notes(scene: Scene, texts: list[list[str]]) -> list[str]:
    """For the keys and doors whose cells don't show their tiles, as under a field's numbers."""
    if not scene.rules:
        return []
    from gridwave.render.model.keys_and_walls import lock_tiles

    lines, count, blocks = [], 0, whole_blocks(scene.grid.shape)
    shown = np.array(texts, object)
    for lock in lock_tiles(scene):
        cells = cells_of(lock.band(slice(0, scene.grid.shape[0])))
        hidden = cells[shown[tuple(blocks.of(cells).T)] != lock.name]
        opener = f", opened by key {printable(lock.key)}" if lock.has_key else ", whose key isn't on the map"
        for cell in listed(hidden[:_MOST_LISTED]):
            lines.append(f"Door {lock.name} at {cell}{opener}" if lock.is_door else f"Key {lock.name} at {cell}")
        count += len(hidden)
    return lines[:_MOST_LISTED] + _rest(count)


def path_notes(scene: Scene) -> list[str]:
    lines = []
    for index, route in enumerate(scene.paths[:_MOST_LISTED]):
        if route is None:
            lines.append(f"Path {index}: none")
        else:
            start, goal = listed(np.asarray(route)[[0, -1]])
            cost = f", cost {number(route.cost)}" if isinstance(route, Path) else ""
            lines.append(f"Path {index}: {start} to {goal}{cost}")
    return lines + _rest(len(scene.paths))


def wait_notes(scene: Scene) -> list[str]:
    waits = scene.waits
    lines = [f"Waits at {cell} from tick {first} to {last}" for cell, first, last in waits[:_MOST_LISTED]]
    return lines + _rest(len(waits))


def plan_notes(scene: Scene, tick: float) -> list[str]:
    """With no tick, which is infinite, the picture is of the whole plan."""
    if (plan := scene.plan) is None:
        return []
    if tick <= plan.makespan:
        return [f"Tick {tick} of {plan.makespan}"]
    starts, goals = (listed(plan.cells[end, :_MOST_LISTED]) for end in (0, -1))
    lines = [
        f"Agent {agent}: {start} to {goal}, arrives at tick {plan.arrivals[agent]}"
        for agent, (start, goal) in enumerate(zip(starts, goals, strict=True))
    ]
    return lines + _rest(len(plan.arrivals))


def climb_notes(route: CellArray) -> list[str]:
    """A line for each run of steps that change layer the same way."""
    ways = np.sign(climbs(route))
    firsts, lasts = (
        np.flatnonzero((ways != 0) & (ways != np.r_[0, ways, 0][beside])) for beside in (np.s_[:-2], np.s_[2:])
    )
    return _pairs("Layer change", Arcs(route[firsts], route[lasts + 1], np.ones(len(firsts), bool)), "", "{} -> {}")


def _rest(count: int) -> list[str]:
    return [f"and {count - _MOST_LISTED:,} more"] * (count > _MOST_LISTED)


def _pairs(name: str, pairs: Arcs, both_ways: str, one_way: str) -> list[str]:
    ends = zip(listed(pairs.tails[:_MOST_LISTED]), listed(pairs.heads[:_MOST_LISTED]), pairs.is_one_way, strict=False)
    lines = [f"{name} {(one_way if is_one_way else both_ways).format(tail, head)}" for tail, head, is_one_way in ends]
    return lines + _rest(len(pairs))
