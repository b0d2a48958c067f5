"""A grid's links as they are drawn: each once, as an arc."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Grid
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of

MOST_ARCS = 300  # more would hide the map, so only their ends are drawn
BEND = 0.2  # of an arc's length, so that it isn't taken for a walk


@dataclass(frozen=True)
class Arcs:
    tails: CellArray
    heads: CellArray
    is_one_way: NDArray[np.bool_]


def arcs_of(grid: Grid) -> Arcs | None:
    """In row order. Two links that join the same cells in opposite directions are one arc."""
    links = data_of(grid).links
    if not links:
        return None
    tails, heads = (np.ravel_multi_index(tuple(ends.T), grid.shape) for ends in (links.tails, links.heads))
    tails, heads = np.unique([tails, heads], axis=1)
    _, first, ways = np.unique(np.sort([tails, heads], axis=0), axis=1, return_index=True, return_counts=True)
    tails, heads = (np.stack(np.unravel_index(ends[first], grid.shape), axis=1) for ends in (tails, heads))
    return Arcs(tails, heads, ways == 1)


def curve(tail: complex, head: complex, count: int) -> NDArray[np.complex128]:
    """Points along an arc, as x + yj."""
    return along_arc(tail, head, np.linspace(0, 1, count))


def along_arc(tail: complex, head: complex, shares: NDArray[np.float64] | float) -> NDArray[np.complex128]:
    """The points at shares of the way along an arc. It bows the same way from either end."""
    bow = (head - tail) * (-1j if (tail.real, tail.imag) < (head.real, head.imag) else 1j) * 2 * BEND
    return np.asarray(tail + (head - tail) * shares + bow * shares * (1 - shares), np.complex128)
