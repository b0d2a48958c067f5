"""Lays a volume out in pixels: its layers side by side, or if they are many, a projection through each axis."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gridwave.grid.cells import AXIS_NAMES
from gridwave.render.images.canvas import LARGEST_CELL, Canvas, cell_size
from gridwave.render.model import colours
from gridwave.render.model.blocks import Blocks, is_projected
from gridwave.render.model.overview import Overview
from gridwave.render.scene import Scene

_LINE, _GAP = 18, 16  # a line of a heading, and the paper between panels, in pixels
_WIDER = 1.5  # than the picture of a map, as there is more to show


class Panels(Canvas):
    """Each panel of the blocks under a heading, `across` to a row."""

    def __init__(self, scene: Scene, blocks: Blocks, scale: int, across: int = 1) -> None:
        self.scene, self.overview, self.scale = scene, Overview(scene, blocks), scale
        self._cell = cell_size(scene.proportions[blocks.axes] * scale, blocks.panel_shape)
        self._panel = np.ceil(self._cell * blocks.panel_shape).astype(int)
        self._headings = _headings(blocks)
        heading = _LINE * (self._headings[0].count("\n") + 1) + 6
        pitch = np.array([self._panel[0] + heading, max(self._panel[1], 64 if blocks.has_panels else 200)]) + _GAP
        self._corners = np.column_stack(np.divmod(np.arange(blocks.panels), across)) * pitch + (heading, _GAP // 2)
        self.height, self.width = (self._corners.max(axis=0) + pitch - (heading + _GAP // 2, _GAP // 2)).tolist()
        self.cell_at = self._squares()

    def block_centres(self, blocks: NDArray[Any]) -> NDArray[np.float64]:
        panels, rows = np.divmod(blocks[:, 0], self.overview.blocks.panel_shape[0])
        places = self._corners[panels.astype(np.int64)] + (np.column_stack([rows, blocks[:, 1]]) + 0.5) * self._cell
        return np.asarray(places[:, ::-1])

    def _squares(self) -> NDArray[np.int32]:
        (rows, cols), (height, width) = self.overview.blocks.panel_shape, self._panel
        down, right = np.ogrid[:height, :width]
        own = (down // self._cell[0]).clip(0, rows - 1) * cols + (right // self._cell[1]).clip(0, cols - 1)
        cell_at = np.full((self.height, self.width), -1, np.int32)
        for panel, (top, left) in enumerate(self._corners):
            cell_at[top : top + height, left : left + width] = own + panel * rows * cols
        return cell_at

    def paint(self, cell_colours: NDArray[np.uint8], shown: NDArray[np.bool_] | None = None) -> Image.Image:
        image = super().paint(cell_colours, shown)
        pen, font, (height, width) = ImageDraw.Draw(image), ImageFont.load_default(14), self._panel.tolist()
        for (top, left), heading in zip(self._corners.tolist(), self._headings, strict=True):
            pen.rectangle((left - 1, top - 1, left + width, top + height), None, colours.UNKNOWN)
            for above, line in enumerate(reversed(heading.split("\n"))):
                pen.text((left, top - 6 - above * _LINE), line, colours.WALL, font, "ld")
        return image


def canvases_of(scene: Scene, size: int, most: int) -> list[Canvas]:
    """What a picture has side by side. It is about `size` pixels across, or up to `most` to keep each cell."""
    shape = scene.grid.shape
    if len(shape) == 2:
        return [Canvas(scene, size, most)]
    depth, height, width = scene.proportions * shape

    def fitted(longest: float) -> tuple[int, int]:
        factor = math.ceil(longest / most)
        return factor, max(1, min(LARGEST_CELL, round(_WIDER * size * factor / longest)))

    if is_projected(shape):
        factor, scale = fitted(max(2 * width + height, 1.5 * depth))
        return [Panels(scene, Blocks(shape, factor, through=axis), scale) for axis in range(3)]

    def extent(across: int) -> float:
        """The width of the picture, or if it would be too tall for a screen, the width of one that it fits."""
        return float(max(across * width, 1.6 * math.ceil(shape[0] / across) * height))

    across = min(range(shape[0], 0, -1), key=extent)
    if shape[0] * width * LARGEST_CELL <= _WIDER * size:
        across = shape[0]
    factor, scale = fitted(max(across * width, math.ceil(shape[0] / across) * height * _WIDER))
    return [Panels(scene, Blocks(shape, factor), scale, across)]


def joined(images: list[Image.Image]) -> Image.Image:
    size = sum(image.width for image in images), max(image.height for image in images)
    whole, left = Image.new("RGB", size, colours.PAPER), 0
    for image in images:
        whole.paste(image, (left, 0))
        left += image.width
    return whole


def _headings(blocks: Blocks) -> list[str]:
    if blocks.through is None:
        return [f"Layer {layer}" for layer in range(blocks.panels)]
    down, across = (AXIS_NAMES[axis] for axis in blocks.axes)
    return [f"Through all {blocks.cells[blocks.through]:,} {AXIS_NAMES[blocks.through]}\n{down} down, {across} across"]
