"""Moving AI's voxel maps. The file lists each blocked cell as x y z, and a cell is (z, y, x)."""

import io
import math
import re
import warnings

import numpy as np

from gridwave.errors import InputError, brief
from gridwave.formats.request import Found, Request
from gridwave.grid import planes
from gridwave.grid.arrays import allocate, as_shape, shape_text
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import assemble
from gridwave.runtime import memory

_THREE = r"(\d{1,10})[ \t]+(\d{1,10})[ \t]+(\d{1,10})[ \t]*"


def read_voxels(request: Request) -> Found:
    text = request.source.text()
    header = re.match(rf"(?ai)\s*voxel[ \t]+{_THREE}$", text, re.MULTILINE)
    if header is None or not all(map(int, header.groups())):
        raise InputError("A voxel map opens with the line voxel X Y Z, its three sides, and has some cells.")
    shape = as_shape([int(side) for side in reversed(header.groups())])
    plane_bytes = 8 * math.prod(planes.plane_shape(shape))
    memory.require(2 * plane_bytes, f"A map of {shape_text(shape, ',')} cells")  # with the copy that takes its walls
    blocked = _blocked(text[header.end() :], shape[::-1], first_line=header[0].count("\n") + 1)
    plane = planes.pack(shape, lambda layers: allocate((layers.stop - layers.start, *shape[1:]), bool, "A layer", True))
    return Found(assemble(shape, plane, None).with_walls(blocked[:, ::-1]))


def _blocked(text: str, sides: tuple[int, ...], first_line: int) -> CellArray:
    if not text.strip():
        return np.empty((0, 3), np.int64)
    try:
        with warnings.catch_warnings(action="error"):  # or an older NumPy would round 1.5
            cells = np.loadtxt(io.StringIO(text), np.int64, comments=None, ndmin=2)
        if cells.shape[1] == 3 and ((cells >= 0) & (cells < sides)).all():
            return cells
    except (ValueError, OverflowError, Warning):
        pass
    for number, line in enumerate(text.split("\n"), first_line):
        cell = re.fullmatch(rf"(?a)[ \t]*{_THREE}", line)
        if cell is None and line.strip(" \t"):
            raise InputError(f"line {number}: expected a blocked cell, as x y z; got {brief(line)}.")
        if cell and any(int(part) >= side for part, side in zip(cell.groups(), sides, strict=True)):
            raise InputError(f"line {number}: {line.strip()} is off the map, which is {shape_text(sides)}.")
    raise InputError("The blocked cells must be listed as x y z, one to a line.")
