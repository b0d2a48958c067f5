"""Lays a scene's cells out in pixels, and paints the map."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont

from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of
from gridwave.grid.moves import stagger
from gridwave.grid.nearest import HEX_SPACING
from gridwave.render.images import strokes
from gridwave.render.model import colours
from gridwave.render.model.blocks import Blocks
from gridwave.render.model.contours import bands_of
from gridwave.render.model.links import arcs_of
from gridwave.render.model.overview import Overview
from gridwave.render.scene import Scene, ends_of
from gridwave.runtime.cached import cached_property

LARGEST_CELL = 48
_THINNEST = 16  # a map, in pixels, so that a strip of one row has room for its route
_FINE = 3  # lines are drawn this much larger and then shrunk, to smooth them
font_of = functools.cache(ImageFont.load_default)


class Canvas:
    """About `size` pixels across, or up to `most` where that keeps a pixel for each cell.

    The shortest side of a cell is `scale` pixels.
    """

    _by_rows = _by_cols = False  # whether the cells are hexes

    def __init__(self, scene: Scene, size: int, most: int) -> None:
        shape, proportions = scene.grid.shape, scene.proportions
        self.scene, self.overview = scene, Overview(scene, Blocks(shape, math.ceil(max(proportions * shape) / most)))
        self._origin, window = self._window()
        self.scale = max(1, min(LARGEST_CELL, round(size / max(proportions * window))))
        self._by_rows, self._by_cols = stagger(scene.grid.moves) if self.scale >= 4 else (False, False)
        is_hex, (rows, cols) = self._by_rows or self._by_cols, window
        self._cell = proportions * self.scale if is_hex else cell_size(proportions * self.scale, window)
        across = cols * HEX_SPACING + 0.3 if self._by_cols else cols + self._by_rows / 2
        down = rows * HEX_SPACING + 0.3 if self._by_rows else rows + self._by_cols / 2
        self.height, self.width = np.ceil(self._cell * (down, across)).astype(int).tolist()
        self.cell_at = self._hexes() if is_hex else self._squares()

    def _window(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The corner and size of what is drawn: all, unless a large map is mostly margin, as a robot's often is."""
        shape, used = np.array(self.overview.shape), self.overview.open > 0
        if self.overview.mask is not None:
            used |= self.overview.mask
        fleet = None if self.scene.plan is None else self.scene.plan.cells
        ends = ends_of(self.scene.failure) if self.scene.failure else ()
        for cells in (
            *ends,
            self.scene.route,
            self.scene.points,
            fleet,
            *self.scene.paths,
            *self.scene.grid.marks.values(),
        ):
            if cells is not None:
                used[tuple(np.asarray(cells).T // self.overview.factor)] = True
        if shape.min() > 100 and used.any() and not any(stagger(self.scene.grid.moves)):
            lines = np.flatnonzero(used.any(axis=1)), np.flatnonzero(used.any(axis=0))
            first = np.maximum([line[0] - 8 for line in lines], 0)
            size = np.minimum([line[-1] + 9 for line in lines], shape) - first
            if size.prod() < shape.prod() / 4 and self.scene.regions is None:
                return first, size
        return np.zeros(2, np.int64), shape

    def centres(self, cells: CellArray) -> NDArray[np.float64]:
        """The x and y of cells' centres."""
        return self.block_centres(self.overview.blocks.of(cells))

    def points(self, cells: CellArray) -> NDArray[np.complex128]:
        """Cells' centres as x + yj."""
        return np.asarray(self.centres(cells) @ np.array([1, 1j]))

    def block_centres(self, blocks: NDArray[Any]) -> NDArray[np.float64]:
        down, right = (blocks - self._origin).T.astype(float)
        shifts = self.scene.shifts[blocks.astype(np.int64) % 2]
        if self._by_rows:
            down, right = down * HEX_SPACING + 0.08, right + shifts[:, 0]
        elif self._by_cols:
            down, right = down + shifts[:, 1], right * HEX_SPACING + 0.08
        return np.asarray((np.stack([right, down], axis=1) + 0.5) * self._cell[::-1])

    def stubs(self, stubs: CellArray) -> NDArray[np.float64]:
        """For rows of a block and a move from it, the x and y of its centre, and of halfway along the move."""
        blocks, moves = stubs[:, :2], stubs[:, 2:]
        centres = self.block_centres(blocks)
        is_hex = self._by_rows or self._by_cols
        ways = self.block_centres(blocks + moves) - centres if is_hex else (moves * self._cell)[:, ::-1]
        return np.hstack([centres, centres + ways / 2])

    def _squares(self) -> NDArray[Any]:
        down, right = np.ogrid[: self.height, : self.width]
        row, col = down // self._cell[0] + self._origin[0], right // self._cell[1] + self._origin[1]
        return np.asarray(row.astype(np.int32) * np.int32(self.overview.shape[1]) + col.astype(np.int32))

    def _hexes(self) -> NDArray[Any]:
        """A hex is the pixels nearest its centre. Those nearest a centre off the map get -1."""
        y, x = (np.mgrid[: self.height, : self.width] + 0.5) / self.scale - 0.5
        across, along = (y - 0.08, x) if self._by_rows else (x - 0.08, y)
        line = np.floor(across / HEX_SPACING).astype(int) + np.array([0, 1])[:, None, None]
        shift = self.scene.shifts[line % 2]
        place = np.round(along - shift).astype(int)
        nearer = np.hypot(across - line * HEX_SPACING, along - shift - place).argmin(axis=0)[None]
        line, place = (np.take_along_axis(values, nearer, 0)[0] for values in (line, place))
        (row, col), (rows, cols) = (line, place) if self._by_rows else (place, line), self.overview.shape
        return np.where((row >= 0) & (row < rows) & (col >= 0) & (col < cols), row * cols + col, -1)

    def paint(self, cell_colours: NDArray[np.uint8], shown: NDArray[np.bool_] | None = None) -> Image.Image:
        """The cells, with their outlines and numbers if there is room. Only the `shown` ones have numbers."""
        if not self._has_fence_lines and self.overview.fenced is not None:
            share = colours.FENCE_SHARE * self.overview.fenced[..., None]
            cell_colours = (cell_colours * (1 - share) + colours.WALL * share).astype(np.uint8)
        pixels = np.vstack([cell_colours.reshape(-1, 3), [colours.PAPER]]).astype(np.uint8)[self.cell_at]
        if self.scale >= 12:
            outline = _changes(self.cell_at) & (self.cell_at >= 0)
            pixels[outline] = pixels[outline] * 0.88
        if self.overview.turns is not None and self.scale >= 4:  # a trace's first colours are pale, so it has a rim
            is_shaded = np.append(self.overview.turns > 0 if shown is None else shown, False)[self.cell_at]
            rim = is_shaded & (_changes(is_shaded) | _changes(is_shaded[::-1, ::-1])[::-1, ::-1])
            pixels[rim] = pixels[rim] * 0.7
        if (bands := self._bands) is not None:
            bands = np.append(bands if shown is None else np.where(shown, bands, -1), -1)[self.cell_at]
            line = _changes(bands, among=bands >= 0)
            if self.scale >= 12:  # to stand out from the cells' outlines
                line |= _changes(bands[::-1, ::-1], among=bands[::-1, ::-1] >= 0)[::-1, ::-1]
            pixels[line] = pixels[line] + (np.array(colours.WALL) - pixels[line]) * colours.CONTOUR_SHARE
        owners, field, labels = self.overview.nearest, self.scene.field, self.overview.source_labels
        if owners is not None and field is not None and len(field.sources if labels is None else labels) <= 200:
            owners = np.append(owners if shown is None else np.where(shown, owners, -1), -1)[self.cell_at]
            pixels[_changes(owners, among=owners >= 0)] = colours.PAPER
        image = Image.fromarray(pixels)
        lay(image, self._fences_and_links)
        return image

    @cached_property
    def _bands(self) -> NDArray[np.intp] | None:
        return bands_of(self.overview)

    @property
    def _has_fence_lines(self) -> bool:
        return self.overview.factor == 1 and self.scale >= (4 if any(stagger(self.scene.grid.moves)) else 2)

    @property
    def outer_wall(self) -> int:
        """How thick a wall goes round the map. As in text, a maze of fences on squares has one."""
        grid = self.scene.grid
        is_maze = data_of(grid).fences and self._has_fence_lines and not any(stagger(grid.moves))
        return max(1, round(self.scale / 9)) if is_maze else 0

    @property
    def fine(self) -> int:
        return _FINE if self.width * self.height < 1.5e6 else 1

    def sheet(self) -> Image.Image:
        """A clear sheet to draw lines on, `fine` times the size."""
        return Image.new("RGBA", (self.width * self.fine, self.height * self.fine), (*colours.PAPER, 0))

    @cached_property
    def _fences_and_links(self) -> Image.Image | None:
        """A clear sheet with the fences and links on it, drawn once for all of an animation's frames."""
        grid, fine = self.scene.grid, self.fine
        arcs, has_fences = arcs_of(grid), data_of(grid).fences and self._has_fence_lines
        if not (arcs or has_fences):
            return None
        sheet = self.sheet()
        pen, cell = ImageDraw.Draw(sheet), self.scale * fine
        if has_fences:
            width = max(1, round(self.scale / 9))
            nudge = (width % 2 * fine / 2 + 0.01) * (1 + 1j)  # onto whole pixels, to keep lines sharp
            strokes.draw_fences(pen, grid, lambda cells: self.points(cells) * fine - nudge, cell, width * fine)
        if arcs:
            strokes.draw_links(pen, arcs, lambda cells: self.points(cells) * fine, cell, fine)
        return sheet.reduce(fine)

    @property
    def has_numbers(self) -> bool:
        return self.scale >= 22 and self.overview.factor == 1 and not self.overview.is_projection


def cell_size(true_size: NDArray[np.float64], shape: ArrayLike) -> NDArray[np.float64]:
    """A block's height and width in pixels, stretched if a table of this shape would be too thin to see."""
    return np.asarray(np.maximum(true_size, np.ceil(_THINNEST / np.asarray(shape))))


def lay(image: Image.Image, sheet: Image.Image | None, corner: tuple[int, int] = (0, 0)) -> None:
    """Lay a clear sheet, and what is drawn on it, over a picture."""
    if sheet is not None:
        image.paste(sheet, corner, sheet)


def _changes(values: NDArray[Any], among: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
    """The pixels that differ from the one above or to the left, when both are `among` those that count."""
    changes, among = np.zeros(values.shape, bool), np.ones(values.shape, bool) if among is None else among
    changes[1:] = (values[1:] != values[:-1]) & among[1:] & among[:-1]
    changes[:, 1:] |= (values[:, 1:] != values[:, :-1]) & among[:, 1:] & among[:, :-1]
    return changes
