"""The paper around a picture, and the legend of its colours."""

import math
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gridwave.render.images.badges import Badge, badges_in
from gridwave.render.images.canvas import Canvas, font_of, lay
from gridwave.render.model import colours
from gridwave.render.model.many_routes import ManyRoutes
from gridwave.render.model.overview import Overview
from gridwave.render.model.units import cost_unit
from gridwave.render.scene import Scene, number

MARGIN = 12
_LEGEND_HEIGHT, _LEGEND_WIDTH = 44, 260
_LINE_HEIGHT, _SWATCHES_ACROSS = 22, 2
_LONGEST_NAME, _MOST_REGIONS = 80, 5


def framed(
    image: Image.Image, canvas: Canvas, routes: ManyRoutes | None, caption: str = "", room: str = ""
) -> Image.Image:
    """The picture on white paper, over its caption and legends. There is room for a caption as long as `room`."""
    font, lines = font_of(14), [line for line in (caption, _contour_note(canvas.scene)) if line]
    ramps = list(_ramps(canvas.overview, routes))
    swatches = [(_shortened(legible(name)), swatch) for name, swatch in _swatches(canvas.overview, routes)]
    longest = max((16 + math.ceil(font.getlength(name)) for name, _ in swatches), default=0)
    across = _SWATCHES_ACROSS if longest <= _LEGEND_WIDTH // _SWATCHES_ACROSS else 1
    below = _LEGEND_HEIGHT * len(ramps) + _LINE_HEIGHT * (math.ceil(len(swatches) / across) + len(lines))
    width = max(image.width, _LEGEND_WIDTH, longest, *(math.ceil(font.getlength(line)) for line in (room, *lines)))
    size = (width, image.height + below) if below else image.size
    paper = Image.new("RGB", (size[0] + 2 * MARGIN, size[1] + 2 * MARGIN), colours.PAPER)
    pen, top = ImageDraw.Draw(paper), 2 * MARGIN + image.height
    paste_map(paper, image, canvas, MARGIN)
    for line in lines:
        pen.text((MARGIN, top + 6), line, colours.WALL, font, "lm")
        top += _LINE_HEIGHT
    for ramp, name, (least, most) in ramps:
        paper.paste(Image.fromarray(np.tile(ramp, (12, 1, 1))), (MARGIN, top))
        for share, anchor, text in ((0, "la", least), (0.5, "ma", name), (1, "ra", most)):
            pen.text((MARGIN + share * _LEGEND_WIDTH, top + 15), text, colours.WALL, font, anchor)
        top += _LEGEND_HEIGHT
    for at, (name, swatch) in enumerate(swatches):
        row, col = divmod(at, across)
        x, y = MARGIN + col * _LEGEND_WIDTH // across, top + row * _LINE_HEIGHT
        if isinstance(swatch, Badge):
            lay(paper, swatch.image(7), (x - 1, y - 1))
        else:
            pen.rectangle((x, y, x + 11, y + 11), swatch)
        pen.text((x + 16, y + 6), name, colours.WALL, font, "lm")
    return paper


def _measure(scene: Scene) -> tuple[str, str]:
    """What a field's numbers are called, and their unit."""
    unit = cost_unit(scene).replace("×", "x")  # which Pillow's own font lacks
    return "time" if (scene.noun, unit) == ("distance", "s") else scene.noun, unit


def _contour_note(scene: Scene) -> str:
    if scene.contours is None:
        return ""
    limits = ", ".join(f"{limit:.10g}" for limit in scene.contours.ravel())
    unit = _measure(scene)[1] if scene.traffic is None else ""
    return _shortened(f"Contours {'at' if scene.contours.ndim else 'every'} {limits} {unit}".rstrip())


def legible(text: str) -> str:
    """Pillow's own font has no accents."""
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 3] + "..."


def paste_map(paper: Image.Image, image: Image.Image, canvas: Canvas, margin: int) -> None:
    """The map, in its outer wall if it has one. An edge that wraps has none."""
    down, across = (0 if wraps else canvas.outer_wall for wraps in canvas.scene.grid.moves.wrap[-2:])
    corner = margin + image.width + across - 1, margin + image.height + down - 1
    ImageDraw.Draw(paper).rectangle((margin - across, margin - down, *corner), colours.WALL)
    paper.paste(image, (margin, margin))


def _swatches(overview: Overview, routes: ManyRoutes | None) -> list[tuple[str, colours.Colour | Badge]]:
    swatches: list[tuple[str, colours.Colour | Badge]] = [*badges_in(overview).items()]
    if routes and routes.busiest is None:
        names = overview.scene.path_names
        inks = zip(routes.ends[:, 0], colours.ROUTES, strict=False)
        swatches += [(names[index] if names else f"path {index}", ink) for index, ink in inks]
    if overview.scene.part == "nearest" and len(sites := overview.scene.site_names) <= len(colours.AREAS):
        swatches += zip((f"{label}: {name}" for label, name in sites.items()), colours.AREAS, strict=False)
    if overview.labels is not None:
        labels = np.unique(overview.labels[overview.labels > 0]).tolist()
        swatches += [
            (f"region {label}", colours.AREAS[(label - 1) % len(colours.AREAS)]) for label in labels[:_MOST_REGIONS]
        ]
        swatches += [("and more, each in a colour", colours.PAPER)] * (len(labels) > _MOST_REGIONS)
    if overview.no_data is not None:
        swatches.append(("no data", colours.NO_DATA))
        if ((overview.open < 1) & (overview.no_data < 1)).any():
            swatches.append(("wall", colours.WALL))
    if overview.unknown is not None:
        swatches.append(("occupied", colours.WALL))
        if overview.unknown[0].any():
            swatches.append(("unknown", colours.UNKNOWN))
        if overview.unknown[1].any():
            pale = colours.along([colours.FLOOR, colours.UNKNOWN], np.array(colours.UNKNOWN_SHARE))
            swatches.append(("unknown, open", tuple(pale.tolist())))
    return swatches


def _ramps(overview: Overview, routes: ManyRoutes | None) -> Iterator[tuple[NDArray[np.uint8], str, Iterable[str]]]:
    """The colours of each scale that the picture has, its name, and the figures at its two ends."""
    shares = np.linspace(0, 1, _LEGEND_WIDTH)
    if overview.labels is not None or overview.scene.part == "nearest":
        pass  # areas have no scale
    elif overview.turns is not None:
        yield colours.along(colours.RAMP, shares), "order of expansion", ("1", f"{overview.scene.last_turn:,}")
    elif overview.traffic is not None:
        yield colours.along(colours.RAMP, shares), "traffic, log scale", map(number, overview.traffic_span)
    elif overview.distance is not None:
        noun, unit = _measure(overview.scene)
        name = "least " * overview.is_projection + noun + f" ({unit})" * bool(unit)
        yield colours.along(colours.RAMP, shares), name, map(number, overview.span)
    elif overview.cost is not None:
        name = "mean cost" if overview.is_projection else "cost" if overview.heights is None else "friction"
        yield colours.along(colours.TERRAIN, colours.terrain_shares(shares)), name, map(number, overview.cost_span)
    elif overview.heights is not None:
        yield colours.along(colours.ALTITUDE, shares), "height", map(number, overview.height_span)
    if routes and (routes.busiest or 1) > 1:
        yield colours.along(colours.TRAFFIC, shares), "paths", ("1", str(routes.busiest))
