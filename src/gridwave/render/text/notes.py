"""The lines under a text picture, which say what its cells can't."""

from collections.abc import Iterable
from itertools import repeat

import numpy as np

from gridwave.errors import printable
from gridwave.grid.cells import CellArray, cells_of, listed
from gridwave.render.model.blocks import whole_blocks
from gridwave.render.model.lines import climbs
from gridwave.render.scene import Scene, number
from gridwave.search.paths.result import Path

MOST_LISTED = 12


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
        for cell in listed(hidden[:MOST_LISTED]):
            lines.append(f"Door {lock.name} at {cell}{opener}" if lock.is_door else f"Key {lock.name} at {cell}")
        count += len(hidden)
    return lines[:MOST_LISTED] + rest_note(count)


def path_notes(scene: Scene) -> list[str]:
    lines = []
    for index, route in enumerate(scene.paths[:MOST_LISTED]):
        if route is None:
            lines.append(f"Path {index}: none")
        else:
            start, goal = listed(np.asarray(route)[[0, -1]])
            cost = f", cost {number(route.cost)}" if isinstance(route, Path) else ""
            lines.append(f"Path {index}: {start} to {goal}{cost}")
    return lines + rest_note(len(scene.paths))


def wait_notes(scene: Scene) -> list[str]:
    waits = scene.waits
    lines = [f"Waits at {cell} from tick {first} to {last}" for cell, first, last in waits[:MOST_LISTED]]
    return lines + rest_note(len(waits))


def plan_notes(scene: Scene, tick: float) -> list[str]:
    """With no tick, which is infinite, the picture is of the whole plan."""
    if (plan := scene.plan) is None:
        return []
    if tick <= plan.makespan:
        return [f"Tick {tick} of {plan.makespan}"]
    starts, goals = (listed(plan.cells[end, :MOST_LISTED]) for end in (0, -1))
    lines = [
        f"Agent {agent}: {start} to {goal}, arrives at tick {plan.arrivals[agent]}"
        for agent, (start, goal) in enumerate(zip(starts, goals, strict=True))
    ]
    return lines + rest_note(len(plan.arrivals))


def climb_notes(route: CellArray) -> list[str]:
    """A line for each run of steps that change layer the same way."""
    ways = np.sign(climbs(route))
    firsts, lasts = (
        np.flatnonzero((ways != 0) & (ways != np.r_[0, ways, 0][beside])) for beside in (np.s_[:-2], np.s_[2:])
    )
    return pair_notes("Layer change", route[firsts], route[lasts + 1], repeat("{} -> {}"))


def rest_note(count: int) -> list[str]:
    return [f"and {count - MOST_LISTED:,} more"] * (count > MOST_LISTED)


def pair_notes(name: str, tails: CellArray, heads: CellArray, forms: Iterable[str]) -> list[str]:
    """Each of the `forms` has room for a tail and its head."""
    ends = zip(listed(tails[:MOST_LISTED]), listed(heads[:MOST_LISTED]), forms, strict=False)
    return [f"{name} {form.format(tail, head)}" for tail, head, form in ends] + rest_note(len(tails))
