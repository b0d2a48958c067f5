"""The paper around a picture, and the legend of its colours."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gridwave.render.images.badges import Badge, badges_in
from gridwave.render.images.canvas import Canvas, lay
from gridwave.render.model import colours
from gridwave.render.model.layers import Layers
from gridwave.render.model.many_routes import Traffic
from gridwave.render.scene import number

MARGIN = 12
_LEGEND_HEIGHT, _LEGEND_WIDTH = 44, 260
_LINE_HEIGHT, _SWATCHES_ACROSS = 22, 2


def framed(
    image: Image.Image, canvas: Canvas, traffic: Traffic | None, caption: str = "", room: str = ""
) -> Image.Image:
    """The picture on white paper, over its caption and legends. There is room for a caption as long as `room`."""
    font = ImageFont.load_default(14)
    ramps = [ramp for ramp in (_legend(canvas.layers), _traffic_legend(traffic)) if ramp]
    swatches = _swatches(canvas.layers, traffic)
    below = _LEGEND_HEIGHT * len(ramps) + _LINE_HEIGHT * (math.ceil(len(swatches) / _SWATCHES_ACROSS) + bool(caption))
    width = max(image.width, _LEGEND_WIDTH, math.ceil(font.getlength(room or caption)))
    size = (width, image.height + below) if below else image.size
    paper = Image.new("RGB", (size[0] + 2 * MARGIN, size[1] + 2 * MARGIN), colours.PAPER)
    pen, top = ImageDraw.Draw(paper), 2 * MARGIN + image.height
    paste_map(paper, image, canvas, MARGIN)
    if caption:
        pen.text((MARGIN, top + 6), caption, colours.WALL, font, "lm")
        top += _LINE_HEIGHT
    for ramp, texts in ramps:
        paper.paste(Image.fromarray(np.tile(ramp, (12, 1, 1))), (MARGIN, top))
        for share, anchor, text in zip((0, 0.5, 1), ("la", "ma", "ra"), texts, strict=True):
            pen.text((MARGIN + share * _LEGEND_WIDTH, top + 15), text, colours.WALL, font, anchor)
        top += _LEGEND_HEIGHT
    for at, (name, swatch) in enumerate(swatches):
        row, col = divmod(at, _SWATCHES_ACROSS)
        x, y = MARGIN + col * _LEGEND_WIDTH // _SWATCHES_ACROSS, top + row * _LINE_HEIGHT
        if isinstance(swatch, Badge):
            lay(paper, swatch.image(7), (x - 1, y - 1))
        else:
            pen.rectangle((x, y, x + 11, y + 11), swatch)
        pen.text((x + 16, y + 6), name, colours.WALL, font, "lm")
    return paper


def paste_map(paper: Image.Image, image: Image.Image, canvas: Canvas, margin: int) -> None:
    """The map, in its outer wall if it has one. An edge that wraps has none."""
    down, across = (0 if wraps else canvas.outer_wall for wraps in canvas.scene.grid.moves.wrap[-2:])
    corner = margin + image.width + across - 1, margin + image.height + down - 1
    ImageDraw.Draw(paper).rectangle((margin - across, margin - down, *corner), colours.WALL)
    paper.paste(image, (margin, margin))


def _swatches(layers: Layers, traffic: Traffic | None) -> list[tuple[str, colours.Colour | Badge]]:
    swatches: list[tuple[str, colours.Colour | Badge]] = [*badges_in(layers).items()]
    if traffic and traffic.busiest is None:
        swatches += [(f"path {index}", ink) for index, ink in zip(traffic.ends[:, 0], colours.ROUTES, strict=False)]
    if layers.unknown is not None:
        swatches.append(("occupied", colours.WALL))
        if layers.unknown[0].any():
            swatches.append(("unknown", colours.UNKNOWN))
        if layers.unknown[1].any():
            pale = colours.along([colours.FLOOR, colours.UNKNOWN], np.array(colours.UNKNOWN_SHARE))
            swatches.append(("unknown, open", tuple(pale.tolist())))
    return swatches


def _traffic_legend(traffic: Traffic | None) -> tuple[NDArray[np.uint8], tuple[str, str, str]] | None:
    if traffic is None or (traffic.busiest or 1) == 1:
        return None
    return colours.along(colours.TRAFFIC, np.linspace(0, 1, _LEGEND_WIDTH)), ("1", "paths", str(traffic.busiest))


def _legend(layers: Layers) -> tuple[NDArray[np.uint8], tuple[str, str, str]] | None:
    shares = np.linspace(0, 1, _LEGEND_WIDTH)
    if layers.labels is not None or layers.scene.part == "nearest":
        return None
    if layers.turns is not None:
        return colours.along(colours.RAMP, shares), ("1", "order of expansion", f"{layers.scene.last_turn:,}")
    if layers.distance is not None:
        name = "least distance" if layers.is_projection else "distance"
        return colours.along(colours.RAMP, shares), (number(layers.span[0]), name, number(layers.span[1]))
    if layers.cost is not None:
        ramp = colours.along(colours.TERRAIN, colours.terrain_shares(shares))
        name = "mean cost" if layers.is_projection else "cost" if layers.heights is None else "friction"
        return ramp, (number(layers.cost_span[0]), name, number(layers.cost_span[1]))
    if layers.heights is not None:
        lowest, highest = map(number, layers.height_span)
        return colours.along(colours.ALTITUDE, shares), (lowest, "height", highest)
    return None
