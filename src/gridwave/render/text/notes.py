"""The lines under a text picture, which say what its cells can't."""

from collections.abc import Iterable
from itertools import islice, repeat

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
    return first_few(lines, count)


def path_notes(scene: Scene) -> list[str]:
    def told(route: Path | CellArray) -> str:
        start, goal = listed(np.asarray(route)[[0, -1]])
        return f"{start} to {goal}" + (f", cost {number(route.cost)}" if isinstance(route, Path) else "")

    names = scene.path_names or (f"Path {index}" for index in range(len(scene.paths)))
    routes = zip(names, scene.paths, strict=True)
    lines = (f"{name}: {'none' if route is None else told(route)}" for name, route in routes)
    return first_few(lines, len(scene.paths))


def site_notes(scene: Scene) -> list[str]:
    names = scene.site_names if scene.part == "nearest" else {}
    return first_few((f"{label}: {name}" for label, name in names.items()), len(names))


def wait_notes(scene: Scene) -> list[str]:
    waits = scene.waits
    return first_few((f"Waits at {cell} from tick {first} to {last}" for cell, first, last in waits), len(waits))


def plan_notes(scene: Scene, tick: float) -> list[str]:
    """A `tick` of inf stands for the whole plan."""
    if (plan := scene.plan) is None:
        return []
    if tick <= plan.makespan:
        return [f"Tick {tick} of {plan.makespan}"]
    forms = (f"{agent}: {{}} to {{}}, arrives at tick {arrival}" for agent, arrival in enumerate(plan.arrivals))
    return pair_notes("Agent", plan.cells[0], plan.cells[-1], forms)


def climb_notes(route: CellArray) -> list[str]:
    """A line for each run of steps that change layer the same way."""
    ways = np.sign(climbs(route))
    firsts, lasts = (
        np.flatnonzero((ways != 0) & (ways != np.r_[0, ways, 0][beside])) for beside in (np.s_[:-2], np.s_[2:])
    )
    return pair_notes("Layer change", route[firsts], route[lasts + 1], repeat("{} -> {}"))


def first_few(lines: Iterable[str], count: int) -> list[str]:
    """The first of `count` lines, and how many are left out."""
    return [*islice(lines, MOST_LISTED)] + [f"and {count - MOST_LISTED:,} more"] * (count > MOST_LISTED)


def pair_notes(name: str, tails: CellArray, heads: CellArray, forms: Iterable[str]) -> list[str]:
    """Each of the `forms` has room for a tail and its head."""
    ends = zip(listed(tails[:MOST_LISTED]), listed(heads[:MOST_LISTED]), forms, strict=False)
    return first_few((f"{name} {form.format(tail, head)}" for tail, head, form in ends), len(tails))
