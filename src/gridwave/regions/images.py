"""Reads what the region functions are given: which cells count, and what joins them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.grid import Frame, Grid, Moves, planes
from gridwave.grid.arrays import as_table, is_masked
from gridwave.grid.cells import Shape, is_integer
from gridwave.grid.costs import equals
from gridwave.grid.grid import open_band
from gridwave.grid.moves import as_wrap, check_fit
from gridwave.grid.tiles import Tiles, read_tiles
from gridwave.runtime.slices import bands


@dataclass(frozen=True)
class Image:
    plane: planes.Plane  # the foreground
    shape: Shape
    moves: Moves
    values: NDArray[Any] | None = None  # where only equal values join
    frame: Frame | None = None

    def inverted(self) -> "Image":
        # Past the last column and all around, a plane must stay zero.
        cols = self.shape[1]
        inside = planes.pack((1, cols), lambda _: np.ones((1, cols), bool))[1]
        plane = planes.empty_plane(self.shape)
        for rows in bands(self.shape):
            np.bitwise_xor(self.plane[1:][rows], inside, out=plane[1:][rows])
        return Image(plane, self.shape, self.moves)


def read_image(
    image: Any, connectivity: int | None, by_value: bool = False, background: Any = 0, wrap: Any = None
) -> Image:
    moves = joining(connectivity, wrap, image.moves if isinstance(image, Grid) else None)
    if background is None and not by_value:
        raise InputError("background=None labels every cell, which needs by_value=True.")
    if isinstance(image, Grid):
        check_fit(moves, image.shape)
        return _of_grid(image, moves, by_value, background)
    is_text = isinstance(image, list | tuple) and bool(image) and all(isinstance(row, str) for row in image)
    array = None if is_text else as_table(image, "image", may_be_empty=True)
    if array is not None and array.dtype.kind in "biuf":
        tiles = Tiles(np.asarray(array))
    elif by_value:
        tiles = read_tiles(image)
    else:
        raise InputError(
            'image must hold numbers or booleans, since the character "0" isn\'t zero. '
            'Compare first, as in np.array(rows) == "1", or pass by_value=True.'
        )
    values = tiles.values

    def foreground(rows: slice) -> NDArray[Any]:
        band = values[rows]
        if background is None:
            found = np.ones(band.shape, bool)
        elif band.itemsize == 1 and not tiles.is_text and background == 0:
            found = band  # packing tests each byte against zero
        else:
            stored = tiles.stored(background)
            found = np.ones(band.shape, bool) if stored is None else ~equals(band, stored)
            if band.dtype.kind == "f":
                found &= ~np.isnan(band)
        return np.logical_and(found, ~np.ma.getmaskarray(image[rows])) if is_masked(image) else found

    return Image(planes.pack(tiles.shape, foreground), tiles.shape, moves, values if by_value else None)


def joining(connectivity: int | None, wrap: Any = None, own: Moves | None = None) -> Moves:
    """The moves that join cells: a connectivity's, or else a grid's `own`."""
    wraps = as_wrap(wrap) if wrap is not None else own.wrap if own else (False, False)
    if connectivity is None and own is not None:
        return Moves(own.kind or own.offsets, corners=own.corners, wrap=wraps)
    if connectivity is not None and not (is_integer(connectivity) and connectivity in (4, 8)):
        raise InputError(f"connectivity must be 4 or 8, the number of a cell's neighbours; got {brief(connectivity)}.")
    return Moves(connectivity or 4, corners="allow", wrap=wraps)


def _of_grid(grid: Grid, moves: Moves, by_value: bool, background: Any) -> Image:
    tiles = grid._tiles
    if not by_value:
        if background != 0:
            raise InputError("A grid's background is its walls. To name a tile instead, add by_value=True.")
        return Image(grid._plane, grid.shape, moves, None, grid.frame)
    if tiles is None:
        raise InputError("by_value reads a grid's tiles, and this grid has none. Pass an array of values.")

    def foreground(rows: slice) -> planes.Mask:
        if background is None:
            return np.ones(tiles.values[rows].shape, bool)
        # The default background stands for the walls, which the grid has already named.
        return open_band(grid, rows) & ~tiles.mask([background] if background != 0 else [], rows)

    return Image(planes.pack(grid.shape, foreground), grid.shape, moves, tiles.values, grid.frame)
