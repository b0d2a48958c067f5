"""The paper around a picture, and the legend of its colours."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gridwave.render import colours
from gridwave.render.layers import Layers
from gridwave.render.scene import number

MARGIN = 12
_LEGEND_HEIGHT, _LEGEND_WIDTH = 44, 260


def framed(image: Image.Image, layers: Layers) -> Image.Image:
    """The picture on white paper, over its legends."""
    legend = _legend(layers)
    size = (max(image.width, _LEGEND_WIDTH), image.height + _LEGEND_HEIGHT) if legend else image.size
    paper = Image.new("RGB", (size[0] + 2 * MARGIN, size[1] + 2 * MARGIN), colours.PAPER)
    paper.paste(image, (MARGIN, MARGIN))
    if legend:
        pen, font, top = ImageDraw.Draw(paper), ImageFont.load_default(14), 2 * MARGIN + image.height
        paper.paste(Image.fromarray(np.tile(legend[0], (12, 1, 1))), (MARGIN, top))
        for share, anchor, text in zip((0, 0.5, 1), ("la", "ma", "ra"), legend[1], strict=True):
            pen.text((MARGIN + share * _LEGEND_WIDTH, top + 15), text, colours.WALL, font, anchor)
    return paper


def _legend(layers: Layers) -> tuple[NDArray[np.uint8], tuple[str, str, str]] | None:
    shares = np.linspace(0, 1, _LEGEND_WIDTH)
    if layers.labels is not None or layers.scene.part == "nearest":
        return None
    if layers.distance is not None:
        return colours.along(colours.RAMP, shares), (number(layers.span[0]), "distance", number(layers.span[1]))
    if layers.cost is not None:
        ramp = colours.along(colours.TERRAIN, colours.terrain_shares(shares))
        name = "cost" if layers.heights is None else "friction"
        return ramp, (number(layers.cost.min()), name, number(layers.cost.max()))
    if layers.heights is not None:
        lowest, highest = map(number, layers.height_span)
        return colours.along(colours.ALTITUDE, shares), (lowest, "height", highest)
    return None
