"""The starts or goals of a search. A few are a list of tuples, which is quickest. Many stay in an array."""

from collections.abc import Iterator
from typing import TypeAlias

from gridwave._kernels.core import open_among
from gridwave.grid.cells import Cell, CellArray, listed
from gridwave.grid.data import GridData
from gridwave.runtime.slices import bands

Ends: TypeAlias = list[Cell] | CellArray  # an array only if there are more than `_FEW`

_FEW = 256


def as_ends(cells: CellArray) -> Ends:
    return listed(cells) if len(cells) <= _FEW else cells


def open_ends(data: GridData, ends: Ends) -> Ends:
    if isinstance(ends, list):
        return open_among(data.plane, data.shape, ends)
    is_open = data.are_open(ends)
    return ends if is_open.all() else as_ends(ends.compress(is_open, axis=0))


def each_cell(ends: Ends) -> Iterator[Cell]:
    if isinstance(ends, list):
        return iter(ends)
    return (cell for part in bands((len(ends), 16)) for cell in listed(ends[part]))
