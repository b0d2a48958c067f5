"""Lays a scene's cells out in pixels, and draws on them."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of
from gridwave.grid.moves import stagger, wrapped_steps
from gridwave.grid.nearest import HEX_SPACING
from gridwave.render import colours, strokes
from gridwave.render.layers import Layers
from gridwave.render.links import arcs_of
from gridwave.render.scene import Scene, number
from gridwave.search.dtypes import reached_in

_LARGEST_CELL = 48
_FINE = 3  # lines are drawn this much larger and then shrunk, to smooth them

_font = functools.cache(ImageFont.load_default)


class Canvas:
    """About `size` pixels across, or up to `most` where that keeps a pixel for each cell."""

    def __init__(self, scene: Scene, size: int, most: int) -> None:
        self.scene, self.layers = scene, Layers(scene, most)
        self._origin, (rows, cols) = self._window()
        self.scale = max(1, min(_LARGEST_CELL, round(size / max(rows, cols))))
        self._by_rows, self._by_cols = stagger(scene.grid.moves) if self.scale >= 4 else (False, False)
        across = cols * HEX_SPACING + 0.3 if self._by_cols else cols + self._by_rows / 2
        down = rows * HEX_SPACING + 0.3 if self._by_rows else rows + self._by_cols / 2
        self.width, self.height = math.ceil(across * self.scale), math.ceil(down * self.scale)
        self._cell_at = self._hexes() if self._by_rows or self._by_cols else self._squares()

    def _window(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The corner and size of what is drawn: all, unless a large map is mostly margin, as a robot's often is."""
        shape, used = np.array(self.layers.shape), self.layers.open > 0
        if self.layers.mask is not None:
            used |= self.layers.mask
        if self.scene.route is not None:
            used[tuple(self.scene.route.T // self.layers.factor)] = True
        if shape.min() > 100 and used.any() and not any(stagger(self.scene.grid.moves)):
            lines = np.flatnonzero(used.any(axis=1)), np.flatnonzero(used.any(axis=0))
            first = np.maximum([line[0] - 8 for line in lines], 0)
            size = np.minimum([line[-1] + 9 for line in lines], shape) - first
            if size.prod() < shape.prod() / 4 and self.scene.regions is None:
                return first, size
        return np.zeros(2, np.int64), shape

    def centres(self, cells: CellArray) -> NDArray[np.float64]:
        """The x and y of cells' centres."""
        down, right = (cells // self.layers.factor - self._origin).T.astype(float)
        shifts = np.array([self.scene.shift(0), self.scene.shift(1)])[cells % 2]
        if self._by_rows:
            down, right = down * HEX_SPACING + 0.08, right + shifts[:, 0]
        elif self._by_cols:
            down, right = down + shifts[:, 1], right * HEX_SPACING + 0.08
        return np.asarray((np.stack([right, down], axis=1) + 0.5) * self.scale)

    def _squares(self) -> NDArray[Any]:
        down, right = np.ogrid[: self.height, : self.width]
        row, col = down // self.scale + self._origin[0], right // self.scale + self._origin[1]
        return np.asarray(row * self.layers.shape[1] + col, np.int32)

    def _hexes(self) -> NDArray[Any]:
        """A hex is the pixels nearest its centre. Those nearest a centre off the map get -1."""
        y, x = (np.mgrid[: self.height, : self.width] + 0.5) / self.scale - 0.5
        across, along = (y - 0.08, x) if self._by_rows else (x - 0.08, y)
        line = np.floor(across / HEX_SPACING).astype(int) + np.array([0, 1])[:, None, None]
        shift = np.array([self.scene.shift(0), self.scene.shift(1)])[line % 2]
        place = np.round(along - shift).astype(int)
        nearer = np.hypot(across - line * HEX_SPACING, along - shift - place).argmin(axis=0)[None]
        line, place = (np.take_along_axis(values, nearer, 0)[0] for values in (line, place))
        (row, col), (rows, cols) = (line, place) if self._by_rows else (place, line), self.layers.shape
        return np.where((row >= 0) & (row < rows) & (col >= 0) & (col < cols), row * cols + col, -1)

    def paint(self, cell_colours: NDArray[np.uint8], shown: NDArray[np.bool_] | None = None) -> Image.Image:
        """The cells, with their outlines and numbers if there is room. Only the `shown` ones have numbers."""
        if not self._has_fence_lines and self.layers.fenced is not None:
            share = colours.FENCE_SHARE * self.layers.fenced[..., None]
            cell_colours = (cell_colours * (1 - share) + colours.WALL * share).astype(np.uint8)
        pixels = np.vstack([cell_colours.reshape(-1, 3), [colours.PAPER]]).astype(np.uint8)[self._cell_at]
        if self.scale >= 12:
            outline = _changes(self._cell_at) & (self._cell_at >= 0)
            pixels[outline] = pixels[outline] * 0.88
        owners, field, labels = self.layers.nearest, self.scene.field, self.layers.source_labels
        if owners is not None and field is not None and len(field.sources if labels is None else labels) <= 200:
            owners = np.append(owners if shown is None else np.where(shown, owners, -1), -1)[self._cell_at]
            pixels[_changes(owners, among=owners >= 0)] = colours.PAPER
        image = Image.fromarray(pixels)
        if self._fences_and_links:
            image.paste(self._fences_and_links, mask=self._fences_and_links)
        return image

    @property
    def _has_fence_lines(self) -> bool:
        return self.layers.factor == 1 and self.scale >= (4 if any(stagger(self.scene.grid.moves)) else 2)

    @property
    def _fine(self) -> int:
        return _FINE if self.width * self.height < 1.5e6 else 1

    @functools.cached_property
    def _fences_and_links(self) -> Image.Image | None:
        """A clear sheet with these on it, drawn once for all of an animation's frames."""
        grid, fine = self.scene.grid, self._fine
        arcs, has_fences = arcs_of(grid), data_of(grid).fences and self._has_fence_lines
        if not (arcs or has_fences):
            return None
        sheet = Image.new("RGBA", (self.width * fine, self.height * fine), (*colours.PAPER, 0))
        pen, cell = ImageDraw.Draw(sheet), self.scale * fine

        def locate(cells: CellArray) -> NDArray[np.complex128]:
            return np.asarray(self.centres(cells) @ np.array([fine, fine * 1j]))

        if has_fences:
            width = max(1, round(self.scale / 9))
            nudge = (width % 2 * fine / 2 + 0.01) * (1 + 1j)  # onto whole pixels, to keep lines sharp
            is_hex = self._by_rows or self._by_cols
            strokes.draw_fences(pen, grid, lambda cells: locate(cells) - nudge, cell, width * fine, is_hex)
        if arcs:
            strokes.draw_links(pen, arcs, locate, cell, fine)
        return sheet.reduce(fine)

    def mark(self, image: Image.Image, route: CellArray | None, ends: CellArray | None) -> None:
        """The sources, and a route or the last part of it, with a ring at its start and a dot at its end."""
        field, fine = self.scene.field, self._fine
        skipped = 0 if route is None or ends is None else len(ends) - len(route)
        hops = [] if route is None else [step - skipped for step in self.scene.hops if step >= skipped]
        sheet = Image.new("RGBA", (self.width * fine, self.height * fine), (*colours.PAPER, 0))
        pen, thickness = ImageDraw.Draw(sheet), fine * max(3, min(7, self.scale // 4), self.width // 400)

        def spot(centre: Any, radius: float, fill: colours.Colour, rim: colours.Colour) -> None:
            pen.circle(tuple(centre * fine), radius, fill, rim, max(fine, round(radius / 3)))

        if field is not None and len(field.sources) <= 200 and not self._has_numbers:
            for centre in self.centres(field.sources):
                spot(centre, 1.7 * thickness, colours.WALL, colours.PAPER)
        for step in hops:
            assert route is not None
            tail, head = (complex(*centre) for centre in self.centres(route[step : step + 2]) * fine)
            strokes.draw_hop(pen, tail, head, thickness)
        for colour, width in ((colours.PAPER, thickness + 2 * fine), (colours.ROUTE, thickness)):
            for stretch in [] if route is None else self._stretches(route, hops):
                pen.line((stretch * fine).ravel().tolist(), colour, width, "curve" if len(stretch) < 5000 else None)
        if ends is not None:
            radius = max(2.2 * thickness, 0.3 * self.scale * fine)
            spot(self.centres(ends)[0], radius, colours.PAPER, colours.ROUTE)
            spot(self.centres(ends)[-1], radius, colours.ROUTE, colours.PAPER)
        sheet = sheet.reduce(fine)
        image.paste(sheet, mask=sheet)

    def _stretches(self, route: CellArray, hops: list[int]) -> list[NDArray[np.float64]]:
        """The route's corners, split wherever it takes a link or goes around a wrapped edge."""
        grid = self.scene.grid
        breaks = wrapped_steps(grid.moves, grid.shape, route)
        breaks[hops] = True
        stretches = []
        for points in np.split(self.centres(route), np.flatnonzero(breaks) + 1):
            turns = np.abs(np.diff(points, 2, axis=0)).max(axis=1, initial=0) > 1e-6
            stretches.append(np.vstack([points[:1], points[1:-1][turns], points[-1:]]))
        return stretches

    @property
    def _has_numbers(self) -> bool:
        return self.scale >= 22

    def write(self, image: Image.Image, cell_colours: NDArray[np.uint8], shown: NDArray[np.bool_] | None) -> None:
        """Each cell's arrow, number or letter, where there is room."""
        field, pen = self.scene.field, ImageDraw.Draw(image)
        flow = field.flow if field is not None and self.scene.part == "flow" else None
        if flow is None and not self._has_numbers:
            return
        # Where cells are too small for an arrow each, every few get one.
        every = 1 if self.scale >= 10 else math.ceil(20 / self.scale)
        cells = np.stack(np.divmod(np.unique(self._cell_at[self._cell_at >= 0]), self.layers.shape[1]), axis=1)
        cells = cells[(cells % every == every // 2).all(axis=1)]
        for (row, col), centre in zip(cells.tolist(), self.centres(cells * self.layers.factor), strict=True):
            back = tuple(cell_colours[row, col].tolist())
            if flow is not None and field is not None:
                cell = row * self.layers.factor, col * self.layers.factor
                if reached_in(field.distance[cell]) and (shown is None or shown[row, col]):
                    self._arrow(pen, centre, every * self.scale, cell, flow[cell], colours.ink_on(back))
            elif text := self._letter(row, col) if (value := self._value(row, col, shown)) is None else number(value):
                font = _font(round(self.scale * min(0.4, 1.45 / len(text))))
                pen.text(tuple(centre), text, colours.ink_on(back), font, "mm", stroke_width=2, stroke_fill=back)

    def _value(self, row: int, col: int, shown: NDArray[np.bool_] | None) -> Any:
        layers, field = self.layers, self.scene.field
        if shown is not None and not shown[row, col]:
            return None
        if layers.labels is not None:
            return layers.labels[row, col] or None
        if field is None or not field.reached[row, col]:
            return None
        return getattr(field, "nearest" if self.scene.part == "nearest" else "distance")[row, col]

    def _letter(self, row: int, col: int) -> str:
        tiles, path = data_of(self.scene.grid).tiles, self.scene.path
        is_end = path is not None and (row, col) in (path[0], path[-1])
        tile = str(tiles.at(row, col)) if tiles and tiles.characters and self.layers.open[row, col] else ""
        return tile.strip(". ") if tile.isascii() and tile.isprintable() and not is_end else ""

    def _arrow(
        self, pen: ImageDraw.ImageDraw, centre: Any, size: int, cell: Any, move: Any, ink: colours.Colour
    ) -> None:
        if not move.any():
            pen.circle(tuple(centre), size / 6, ink)
            return
        way = complex(*(self.centres(np.array([cell]) + move.astype(int) * self.layers.factor)[0] - centre))
        outline = [0.3, -0.05 + 0.2j, 0.05j, -0.3 + 0.05j, -0.3 - 0.05j, -0.05j, -0.05 - 0.2j]
        points = [complex(*centre) + point * way / abs(way) * size for point in outline]
        pen.polygon([(point.real, point.imag) for point in points], ink)


def _changes(values: NDArray[Any], among: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
    """The pixels that differ from the one above or to the left, when both are `among` those that count."""
    changes, among = np.zeros(values.shape, bool), np.ones(values.shape, bool) if among is None else among
    changes[1:] = (values[1:] != values[:-1]) & among[1:] & among[:-1]
    changes[:, 1:] |= (values[:, 1:] != values[:, :-1]) & among[:, 1:] & among[:, :-1]
    return changes
