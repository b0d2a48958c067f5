"""Many routes as lines. A few have a colour each; past that, a line's weight shows how many routes share it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.cells import CellArray
from gridwave.render.model import colours
from gridwave.render.model.lines import line_of, seam_stubs
from gridwave.render.model.links import MOST_ARCS
from gridwave.render.model.overview import Overview
from gridwave.search.paths.result import Path

_LEVELS = 6  # of weight


@dataclass(frozen=True)
class Lines:
    """What is drawn in one colour. Places are blocks of the overview."""

    colour: colours.Colour
    weight: float  # as a share of a lone route's thickness
    lane: float  # how far aside, in thicknesses, so that routes which share a corridor all show
    steps: NDArray[Any]  # row, col, row, col; with fractions on a line in any direction
    stubs: CellArray  # at wrapped edges, as `seam_stubs` gives them


@dataclass(frozen=True)
class ManyRoutes:
    lines: list[Lines]  # in the order of drawing
    hops: NDArray[np.int64]  # the steps that take a link
    ends: NDArray[np.int64]  # for each route: its place in the list, its start and its goal
    busiest: int | None  # the most routes on one step, or None if each route has its own colour


def many_routes_of(overview: Overview) -> ManyRoutes | None:
    routes = overview.scene.routes
    if not routes:
        return None
    steps, stubs, hops, ends = [], [], [], []
    for index, route in routes.items():
        line = line_of(overview.scene, route, by_layers=overview.blocks.has_panels)
        blocks = overview.blocks.of(line.cells)
        places = overview.blocks.along(line.cells, line.points)
        is_drawn = line.is_straight & (places[:-1] != places[1:]).any(axis=1)
        if overview.blocks.has_panels:
            is_drawn &= np.diff(blocks[:, 0] // overview.blocks.panel_shape[0]) == 0
        steps.append(np.hstack([places[:-1], places[1:]])[is_drawn])
        moves = route.space.moves if isinstance(route, Path) else overview.scene.space.moves
        stubs.append(seam_stubs(overview.blocks, line, moves.wrap))
        hops.append(np.hstack([blocks[:-1], blocks[1:]])[line.is_hop])
        ends.append([index, *blocks[0], *blocks[-1]])
    is_few = len(steps) <= len(colours.ROUTES)
    lines, busiest = (_in_lanes(steps, stubs), None) if is_few else _by_weight(steps, stubs, overview)
    return ManyRoutes(lines, np.unique(np.concatenate(hops), axis=0)[:MOST_ARCS], np.array(ends), busiest)


def _in_lanes(steps: list[NDArray[Any]], stubs: list[CellArray]) -> list[Lines]:
    weight, middle = min(1, 1.5 / math.sqrt(len(steps))), (len(steps) - 1) / 2
    return [
        Lines(colours.ROUTES[at], weight, (at - middle) * weight * 0.8, own, stubs[at]) for at, own in enumerate(steps)
    ]


def _shared_stretches(steps: list[NDArray[Any]]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """As `_shared_steps`, where the ends may have fractions."""
    pairs = np.concatenate(steps).round(3)
    is_backward = (pairs[:, :2] @ (1, 1j)) > (pairs[:, 2:] @ (1, 1j))  # by row, and then by column
    pairs[is_backward] = pairs[is_backward][:, [2, 3, 0, 1]]
    return np.unique(pairs, axis=0, return_counts=True)


def _shared_steps(steps: list[CellArray], overview: Overview) -> tuple[CellArray, NDArray[np.intp]]:
    """Each step once, and how many routes take it."""
    size = math.prod(overview.shape)

    def keys(own: CellArray) -> NDArray[np.int64]:
        """One number for a step, whichever way it is taken."""
        places = own.reshape(-1, 2, 2) @ (overview.shape[1], 1)
        return np.unique(places.min(axis=1) * size + places.max(axis=1))

    shared, counts = np.unique(np.concatenate([keys(own) for own in steps]), return_counts=True)
    tails, heads = np.divmod(shared, size)
    return np.column_stack([*np.divmod(tails, overview.shape[1]), *np.divmod(heads, overview.shape[1])]), counts


def _by_weight(steps: list[NDArray[Any]], stubs: list[CellArray], overview: Overview) -> tuple[list[Lines], int]:
    has_fractions = any(own.dtype.kind == "f" for own in steps)
    pairs, counts = _shared_stretches(steps) if has_fractions else _shared_steps(steps, overview)
    halves, crossings = np.unique(np.concatenate(stubs), axis=0, return_counts=True)
    busiest = int(max(counts.max(initial=1), crossings.max(initial=1)))
    levels, stub_levels = (
        np.rint(np.log(each) / math.log(max(busiest, 2)) * (_LEVELS - 1)) for each in (counts, crossings)
    )
    shares = np.linspace(0, 1, _LEVELS)
    inks = colours.along(colours.TRAFFIC, shares).tolist()
    lines = [
        Lines(tuple(inks[at]), 0.9 + 0.9 * share, 0, pairs[levels == at], halves[stub_levels == at])
        for at, share in enumerate(shares)
    ]
    return lines, busiest
