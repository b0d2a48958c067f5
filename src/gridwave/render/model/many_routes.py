"""Many routes as lines. A few have a colour each; past that, a line's weight shows how many routes share it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.cells import CellArray
from gridwave.render.model import colours
from gridwave.render.model.layers import Layers
from gridwave.render.model.lines import line_of
from gridwave.render.model.links import MOST_ARCS

_LEVELS = 6  # of weight


@dataclass(frozen=True)
class Lines:
    """What is drawn in one colour. Places are blocks of the layers."""

    colour: colours.Colour
    weight: float  # as a share of a lone route's thickness
    lane: float  # how far aside, in thicknesses, so that routes which share a corridor all show
    steps: NDArray[np.int64]  # row, col, row, col


@dataclass(frozen=True)
class Traffic:
    lines: list[Lines]  # in the order of drawing
    hops: NDArray[np.int64]  # the steps that take a link
    ends: NDArray[np.int64]  # for each route: its place in the list, its start and its goal
    busiest: int | None  # the most routes on one step, or None if each route has its own colour


def traffic_of(layers: Layers) -> Traffic | None:
    routes = layers.scene.routes
    if not routes:
        return None
    steps, hops, ends = [], [], []
    for index, route in routes.items():
        line = line_of(layers.scene, route, by_layers=layers.blocks.has_panels)
        blocks = layers.blocks.of(line.cells)
        pairs = np.hstack([blocks[:-1], blocks[1:]])
        is_drawn = line.is_straight & (blocks[:-1] != blocks[1:]).any(axis=1)
        if layers.blocks.has_panels:
            is_drawn &= np.diff(blocks[:, 0] // layers.blocks.panel_shape[0]) == 0
        steps.append(pairs[is_drawn])
        hops.append(pairs[line.is_hop])
        ends.append([index, *blocks[0], *blocks[-1]])
    lines, busiest = (_in_lanes(steps), None) if len(steps) <= len(colours.ROUTES) else _by_weight(steps, layers)
    return Traffic(lines, np.unique(np.concatenate(hops), axis=0)[:MOST_ARCS], np.array(ends), busiest)


def _in_lanes(steps: list[CellArray]) -> list[Lines]:
    weight, middle = min(1, 1.5 / math.sqrt(len(steps))), (len(steps) - 1) / 2
    return [Lines(colours.ROUTES[at], weight, (at - middle) * weight * 0.8, own) for at, own in enumerate(steps)]


def _by_weight(steps: list[CellArray], layers: Layers) -> tuple[list[Lines], int]:
    size = math.prod(layers.shape)

    def keys(own: CellArray) -> NDArray[np.int64]:
        """One number for a step, whichever way it is taken."""
        places = own.reshape(-1, 2, 2) @ (layers.shape[1], 1)
        return np.unique(places.min(axis=1) * size + places.max(axis=1))

    shared, counts = np.unique(np.concatenate([keys(own) for own in steps]), return_counts=True)
    tails, heads = np.divmod(shared, size)
    pairs = np.column_stack([*np.divmod(tails, layers.shape[1]), *np.divmod(heads, layers.shape[1])])
    busiest = int(counts.max(initial=1))
    levels = np.rint(np.log(counts) / math.log(max(busiest, 2)) * (_LEVELS - 1))
    shares = np.linspace(0, 1, _LEVELS)
    inks = colours.along(colours.TRAFFIC, shares).tolist()
    lines = [Lines(tuple(inks[at]), 0.35 + 0.95 * share, 0, pairs[levels == at]) for at, share in enumerate(shares)]
    return lines, busiest
