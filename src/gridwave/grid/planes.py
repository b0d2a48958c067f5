"""Planes: one bit a cell, inside a border of zeros (see _kernels/core/bits.pxd). A volume's is of its stack."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels import core
from gridwave.grid.arrays import allocate, shape_text
from gridwave.grid.cells import CellArray, Shape, stack_shape, stacked
from gridwave.runtime.slices import bands

Plane: TypeAlias = NDArray[np.uint64]
Mask: TypeAlias = NDArray[np.bool_]


def plane_shape(shape: Shape) -> Shape:
    rows, cols = stack_shape(shape)
    return rows + 2, (cols + 63) // 64 + 2


def empty_plane(shape: Shape) -> Plane:
    return allocate(plane_shape(shape), np.uint64, f"A map of {shape_text(shape, ',')} cells", fill=0)


def pack(shape: Shape, mask_of: Callable[[slice], NDArray[Any]]) -> Plane:
    """Build a plane from a function that gives each band as booleans, or bytes."""
    plane = empty_plane(shape)
    for rows in bands(shape):
        core.pack_rows(np.ascontiguousarray(mask_of(rows)), plane, rows.start)
    return plane


def unpack_band(plane: Plane, rows: slice, shape: Shape) -> Mask:
    band = np.empty((rows.stop - rows.start, *shape[1:]), bool)
    core.unpack_rows(plane, rows.start, band)
    return band


def unpack(plane: Plane, shape: Shape) -> Mask:
    mask: Mask = allocate(shape, bool, "A mask of this map")
    for rows in bands(shape):
        core.unpack_rows(plane, rows.start, mask[rows])
    return mask


def count(plane: Plane) -> int:
    return sum(int(np.bitwise_count(plane[rows]).sum()) for rows in bands(plane.shape))


def transposed(plane: Plane, shape: Shape) -> Plane:
    turned = empty_plane((shape[1], shape[0]))
    for top in range(0, shape[0], 64):
        core.transpose_rows(plane, top, turned)
    return turned


def of_cells(shape: Shape, cells: CellArray) -> Plane:
    plane = allocate(plane_shape(shape), np.uint64, "A plane of these cells", fill=0)
    core.set_bits(plane, stacked(cells, shape), True)
    return plane


def shifted(plane: Plane, down: int, right: int) -> Plane:
    """Each cell gets the bit of its neighbour at an offset of one cell at most, or 0 from off the map."""
    moved = np.zeros_like(plane)
    rows = plane[1 + down : len(plane) - 1 + down]
    if right > 0:
        moved[1:-1, 1:-1] = rows[:, 1:-1] >> 1 | rows[:, 2:] << 63
    elif right < 0:
        moved[1:-1, 1:-1] = rows[:, 1:-1] << 1 | rows[:, :-2] >> 63
    else:
        moved[1:-1] = rows
    return moved
