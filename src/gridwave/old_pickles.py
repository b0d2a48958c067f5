"""All that opens the pickles of earlier releases, by turning them into today's parts.

Version 1 named each class by its module, and called it or set its attributes. Version 2 still did so for rules and
for grids in chunks, and a lazy Dask array names the functions of its tasks. If one of those moves, list it in `_NAMES`,
and its old module in `pickling.GONE`.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from gridwave.errors import InputError
from gridwave.grid import Frame, Moves, planes
from gridwave.grid.cells import CellArray
from gridwave.grid.conventions import FREE, OCCUPIED, UNKNOWN, Conventions
from gridwave.grid.grid import data_of
from gridwave.grid.space import Space
from gridwave.pickling import Parts, Pickled, restore
from gridwave.rules.terrain import Locks
from gridwave.search.choosing.estimates import Estimate
from gridwave.search.paths.result import Path
from gridwave.search.states.predecessors import StatePredecessors

_of_version_2 = partial(restore, 2)


class _UnsureSpace(Space, pickled_as="UnsureSpace"):
    """Its moves weren't stored, and can't be told from the steps."""

    def length_of(self, tails: CellArray, heads: CellArray) -> float:
        if (np.abs(heads - tails).sum(axis=1) > 1).any():
            raise InputError("This path doesn't know what moves it was made of, so it has no length. Find it again.")
        return super().length_of(tails, heads)


def _guessed_space(shape: Any, frame: Frame | None, steps: CellArray, cost: float) -> Space:
    """From some steps, and what they cost together."""
    shape, steps = tuple(map(int, shape)), np.abs(steps)
    if (steps.sum(axis=1) <= 1).all():
        return Space(shape, Moves(2 * len(shape)), frame)
    # On hexes, a step that looks diagonal is no longer than the others.
    if steps.max() == 1 and ((frame and frame.measured) or np.isclose(np.linalg.norm(steps, axis=1).sum(), cost, 1e-9)):
        return Space(shape, Moves(3 ** len(shape) - 1, metric="length"), frame)
    return _UnsureSpace(shape, Moves(3 ** len(shape) - 1, wrap=tuple(bool(axis.max() > 2) for axis in steps.T)), frame)


def _path_with_space(parts: Parts) -> Parts:
    cells, frame, layout = parts["cells"], parts.pop("frame"), parts.pop("_layout", None)
    if layout:
        parts["space"] = Space(layout[1], layout[0], frame)
    else:
        parts["space"] = _guessed_space(cells.max(axis=0) + 1, frame, np.diff(cells, axis=0), parts["cost"])
    parts["link_steps"] = parts.pop("_links", ())
    return parts


def _tree_with_space(parts: Parts) -> Parts:
    nodes, frame, layout = parts["nodes"], parts.pop("frame"), parts.pop("layout", None)
    if layout:
        return parts | {"space": Space(layout[1], layout[0], frame)}
    heads = nodes[nodes["parent"] > 0]
    tails = nodes[heads["parent"]]
    steps = np.column_stack([heads[axis].astype(np.int64) - tails[axis] for axis in ("row", "col")])
    return parts | {"space": _guessed_space(parts["best"].shape, frame, steps, (heads["cost"] - tails["cost"]).sum())}


def _field_with_space(parts: Parts) -> Parts:
    del parts["frame"]
    routes, parts["given_sources"], parts["source_labels"] = (
        parts["predecessors"],
        parts.pop("sources"),
        parts.pop("labels", None),
    )
    return parts | {"space": routes.tree.space if isinstance(routes, StatePredecessors) else routes.query.graph.space}


def _regions_with_space(parts: Parts) -> Parts:
    shape = parts["labels"].shape
    space = Space(shape, Moves(2 * len(shape), wrap=parts.pop("wrap")), parts.pop("frame"))
    return parts | {"space": space}


def _plan_with_space(parts: Parts) -> Parts:
    cells, frame = parts["cells"], parts.pop("frame")
    steps = np.diff(cells, axis=0).reshape(-1, cells.shape[2])
    return parts | {"space": _guessed_space(cells.max(axis=(0, 1), initial=0) + 1, frame, steps, 0)}


def _data_with_conventions(parts: Parts) -> Parts:
    """A ROS map is known by its int8 occupancies, in a frame with no CRS."""
    tiles, frame = parts["tiles"], parts["frame"]
    if not (tiles and tiles.values.dtype == "int8" and frame and frame.measured and frame.crs is None):
        return parts
    values, named = set(tiles.legend), {UNKNOWN, FREE, OCCUPIED}
    is_scaled = values > named and (min(values), max(values)) == (UNKNOWN, OCCUPIED)
    # In a raster of percentages with -1 for no data, the 100s are open.
    is_scaled = is_scaled and not planes.unpack(parts["plane"], parts["shape"])[tiles.values == OCCUPIED].all()
    return parts | {"conventions": Conventions(is_occupancy=values <= named or is_scaled)}


# From each version to the next: for each class that changed, its new parts from its old.
_STEPS: dict[int, dict[str, Callable[[Parts], Parts]]] = {
    2: {
        "GridData": _data_with_conventions,
        "Path": _path_with_space,
        "StateTree": _tree_with_space,
        "Field": _field_with_space,
        "Regions": _regions_with_space,
        "Plan": _plan_with_space,
    },
}


def upgraded(version: int, name: str, parts: Parts) -> Parts:
    for since, steps in _STEPS.items():
        if since >= version and name in steps:
            parts = steps[name](parts)
    return parts


def _called_with(name: str, parts: str) -> Callable[..., Any]:
    return lambda *values: _of_version_2(name, dict(zip(parts.split(), values, strict=True)))


def _grid(*values: Any) -> Any:
    return _of_version_2("Grid", {"data": _called_with("GridData", "shape plane costs tiles moves frame")(*values)})


def _plain_routes(grid: Any, *values: Any) -> Any:
    return _called_with("CellPredecessors", "data moves sources indices initial limit toward")(data_of(grid), *values)


class _Explored(NamedTuple):
    nodes: Any
    best: Any
    states: Any
    has_integer_costs: Any
    frame: Any


class _Collection(Locks):
    def __setstate__(self, state: Parts) -> None:
        vars(self).update(state, wants_all=True)
        object.__setattr__(self, "__class__", Locks)


_NAMES = {
    "_restore": _grid,
    "Estimate": Estimate,
    "Frame": Frame,
    "Path": Path,
    "Field": _called_with("Field", "distance sources predecessors frame"),
    "Regions": _called_with("Regions", "labels count wrap frame"),
    "PlainRoutes": _plain_routes,
    "RuleRoutes": StatePredecessors,
    "_Explored": _Explored,
    "_Locks": Locks,
    "_Collection": _Collection,
}


def named(name: str) -> object:
    """What a name in an old pickle stands for, where its module no longer has it."""
    if name == "CostGrid":
        return import_module("gridwave.distributed.grids").CostGrid
    if name not in _NAMES:
        raise AttributeError(name)
    return _NAMES[name]


def set_attributes(thing: Pickled, state: Any) -> None:
    """Fill an empty object from the attributes that version 1 stored, by way of a whole one."""
    stored = state[1] if isinstance(state, tuple) else state  # a class with slots has a pair
    parts = _parts_of(thing, {name.lstrip("_"): value for name, value in stored.items()})
    whole: Any = object.__getstate__(_of_version_2(thing._pickled_as, parts))
    for name, value in (whole[1] if isinstance(whole, tuple) else whole).items():
        object.__setattr__(thing, name, value)


def _parts_of(thing: Any, old: Parts) -> Parts:
    match thing._pickled_as:
        case "Moves":
            kind, offsets = old.pop("kind"), old.pop("offsets")
            return old | {"kind_or_offsets": kind or offsets}
        case "Tiles":
            return {"values": thing.values, "characters": old["characters"]}
        case "Islands":
            connectivity, count = len(old["offsets"]), old["count"][0]
            return {"shape": old["shape"], "connectivity": connectivity, "parents": old["links"], "count": count}
        case "StatePredecessors":
            return {"tree": _of_version_2("StateTree", old["explored"]._asdict())}
        case "Picture":
            return dict(vars(old["scene"]))
    return old
