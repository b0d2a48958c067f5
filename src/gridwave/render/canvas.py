"""Lays a scene's cells out in pixels, and draws on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gridwave.grid.cells import CellArray
from gridwave.grid.moves import stagger
from gridwave.grid.nearest import HEX_SPACING
from gridwave.render import colours
from gridwave.render.scene import Layers, Scene, number

MARGIN = 12
_LARGEST_CELL = 48
_LEGEND_HEIGHT, _LEGEND_WIDTH = 44, 260
_FINE = 3  # lines are drawn this much larger and then shrunk, to smooth them


class Canvas:
    """About `size` pixels across, or up to `most` where that keeps a pixel for each cell."""

    def __init__(self, scene: Scene, size: int, most: int) -> None:
        self.scene, self.layers = scene, Layers(scene, most)
        rows, cols = self.layers.shape
        self.scale = max(1, min(_LARGEST_CELL, round(size / max(rows, cols))))
        self._by_rows, self._by_cols = stagger(scene.grid.moves) if self.scale >= 4 else (False, False)
        corner = self.centres(np.array([[rows - 1, cols - 1]]) * self.layers.factor, shifted=False)[0]
        spill = self.scale * (
            0.5
            + 0.5 * np.array([self._by_rows, self._by_cols])
            + 0.08 * np.array([self._by_cols, self._by_rows])
        )
        self.width, self.height = np.ceil(corner + spill - 1e-6).astype(int).tolist()
        self._cell_at = self._hexes() if self._by_rows or self._by_cols else self._squares()

    def centres(self, cells: CellArray, shifted: bool = True) -> NDArray[np.float64]:
        """The x and y of cells' centres."""
        down, right = (cells // self.layers.factor).T.astype(float)
        shifts = np.array([self.scene.shift(0), self.scene.shift(1)])[cells % 2] * shifted
        if self._by_rows:
            down, right = down * HEX_SPACING + 0.08, right + shifts[:, 0]
        elif self._by_cols:
            down, right = down + shifts[:, 1], right * HEX_SPACING + 0.08
        return (np.stack([right, down], axis=1) + 0.5) * self.scale

    def _squares(self) -> NDArray[Any]:
        down, right = np.ogrid[: self.height, : self.width]
        return np.asarray(down // self.scale * self.layers.shape[1] + right // self.scale, np.int32)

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
        pixels = np.vstack([cell_colours.reshape(-1, 3), [colours.PAPER]]).astype(np.uint8)[self._cell_at]
        if self.scale >= 12:
            outline = _changes(self._cell_at) & (self._cell_at >= 0)
            pixels[outline] = pixels[outline] * 0.88
        owners = self.layers.nearest
        if owners is not None and self.scene.field is not None and len(self.scene.field.sources) <= 200:
            owners = np.append(owners if shown is None else np.where(shown, owners, -1), -1)[self._cell_at]
            pixels[_changes(owners, among=owners >= 0)] = colours.PAPER
        return Image.fromarray(pixels)

    def mark(self, image: Image.Image, route: CellArray | None, ends: CellArray | None) -> None:
        """The sources, and a route with a ring at its start and a dot at its end."""
        field, fine = self.scene.field, _FINE if self.width * self.height < 1.5e6 else 1
        sheet = Image.new("RGBA", (self.width * fine, self.height * fine), (*colours.PAPER, 0))
        pen, thickness = ImageDraw.Draw(sheet), fine * max(3, min(7, self.scale // 4), self.width // 400)

        def spot(centre: Any, radius: float, fill: colours.Colour, rim: colours.Colour) -> None:
            pen.circle(tuple(centre * fine), radius, fill, rim, max(fine, round(radius / 3)))

        if field is not None and len(field.sources) <= 200 and not self._has_numbers:
            for centre in self.centres(field.sources):
                spot(centre, 1.7 * thickness, colours.WALL, colours.PAPER)
        for colour, width in ((colours.PAPER, thickness + 2 * fine), (colours.ROUTE, thickness)):
            for stretch in [] if route is None else self._stretches(route):
                pen.line(
                    (stretch * fine).ravel().tolist(), colour, width, "curve" if len(stretch) < 5000 else None
                )
        if ends is not None:
            radius = max(2.2 * thickness, 0.3 * self.scale * fine)
            spot(self.centres(ends)[0], radius, colours.PAPER, colours.ROUTE)
            spot(self.centres(ends)[-1], radius, colours.ROUTE, colours.PAPER)
        sheet = sheet.reduce(fine)
        image.paste(sheet, mask=sheet)

    def _stretches(self, route: CellArray) -> list[NDArray[np.float64]]:
        """The route's corners, split wherever it goes around a wrapped edge."""
        grid = self.scene.grid
        wraps = ((2 * np.abs(np.diff(route, axis=0)) > grid.shape) & grid.moves.wrap).any(axis=1)
        stretches = []
        for points in np.split(self.centres(route), np.flatnonzero(wraps) + 1):
            turns = np.abs(np.diff(points, 2, axis=0)).max(axis=1, initial=0) > 1e-6
            stretches.append(np.vstack([points[:1], points[1:-1][turns], points[-1:]]))
        return stretches

    @property
    def _has_numbers(self) -> bool:
        return self.scale >= 22

    def write(
        self, image: Image.Image, cell_colours: NDArray[np.uint8], shown: NDArray[np.bool_] | None
    ) -> None:
        """Each cell's number, arrow or letter."""
        layers, field, tiles = self.layers, self.scene.field, self.scene.grid._tiles
        pen, flows = (
            ImageDraw.Draw(image),
            field is not None and self.scene.part == "flow" and self.scale >= 10,
        )
        values = layers.labels if layers.labels is not None else layers.distance
        values = (
            field.nearest
            if field is not None and self.scene.part == "nearest" and self._has_numbers
            else values
        )
        for cell in np.ndindex(layers.shape) if flows or self._has_numbers else ():
            centre, back = self.centres(np.array([cell]))[0], tuple(cell_colours[cell].tolist())
            has_value = (
                values is not None
                and values[cell] >= (layers.labels is not None)
                and (shown is None or shown[cell])
            )
            if flows and field is not None:
                if has_value:
                    self._arrow(pen, centre, cell, field.flow[cell], colours.ink_on(back))
                continue
            tile = (
                str(tiles.at(*cell)) if tiles is not None and tiles.characters and layers.open[cell] else ""
            )
            text = (
                number(values[cell])
                if values is not None and has_value
                else tile.strip(".") * tile.isprintable()
            )
            font = ImageFont.load_default(round(self.scale * min(0.4, 1.45 / max(len(text), 1))))
            pen.text(tuple(centre), text, colours.ink_on(back), font, "mm", stroke_width=2, stroke_fill=back)

    def _arrow(
        self, pen: ImageDraw.ImageDraw, centre: Any, cell: Any, move: Any, ink: colours.Colour
    ) -> None:
        if not move.any():
            pen.circle(tuple(centre), self.scale / 6, ink)
            return
        way = complex(*(self.centres(np.array([cell]) + move)[0] - centre))
        outline = [0.3, -0.05 + 0.2j, 0.05j, -0.3 + 0.05j, -0.3 - 0.05j, -0.05j, -0.05 - 0.2j]
        points = [complex(*centre) + point * way / abs(way) * self.scale for point in outline]
        pen.polygon([(point.real, point.imag) for point in points], ink)

    def framed(self, image: Image.Image) -> Image.Image:
        """The picture on white paper, over its legends."""
        legend = self._legend()
        size = (max(self.width, _LEGEND_WIDTH), self.height + _LEGEND_HEIGHT) if legend else image.size
        paper = Image.new("RGB", (size[0] + 2 * MARGIN, size[1] + 2 * MARGIN), colours.PAPER)
        paper.paste(image, (MARGIN, MARGIN))
        if legend:
            pen, font, top = ImageDraw.Draw(paper), ImageFont.load_default(14), 2 * MARGIN + self.height
            paper.paste(Image.fromarray(np.tile(legend[0], (12, 1, 1))), (MARGIN, top))
            for share, anchor, text in zip((0, 0.5, 1), ("la", "ma", "ra"), legend[1], strict=True):
                pen.text((MARGIN + share * _LEGEND_WIDTH, top + 15), text, colours.WALL, font, anchor)
        return paper

    def _legend(self) -> tuple[NDArray[np.uint8], tuple[str, str, str]] | None:
        layers, shares = self.layers, np.linspace(0, 1, _LEGEND_WIDTH)
        if layers.labels is not None or self.scene.part == "nearest":
            return None
        if layers.distance is not None:
            return colours.along(colours.RAMP, shares), (
                "0",
                "distance",
                number(max(layers.distance.max(), 0)),
            )
        if layers.cost is not None:
            ramp = colours.along(colours.TERRAIN, colours.terrain_shares(shares))
            return ramp, (number(layers.cost.min()), "cost", number(layers.cost.max()))
        return None


def _changes(values: NDArray[Any], among: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
    """The pixels that differ from the one above or to the left, when both are `among` those that count."""
    changes, among = np.zeros(values.shape, bool), np.ones(values.shape, bool) if among is None else among
    changes[1:] = (values[1:] != values[:-1]) & among[1:] & among[:-1]
    changes[:, 1:] |= (values[:, 1:] != values[:, :-1]) & among[:, 1:] & among[:, :-1]
    return changes
