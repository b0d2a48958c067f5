"""A scene as one web page that works offline. map.html, map.css and the scripts are its parts."""

import math
from typing import Any, BinaryIO

from gridwave.errors import warn
from gridwave.render.model.blocks import Blocks
from gridwave.render.model.overview import Overview
from gridwave.render.page.document import write_document
from gridwave.render.page.map_data import contents_of, size_of
from gridwave.render.scene import Scene

LONGEST_SIDE = 1500  # of a map that is never reduced
_ROOM = 4_800_000  # bytes of data, which with the scripts make under 5 MB
_LONGEST_CANVAS, _LARGEST_CANVAS = 16384, 4096**2  # the most that a phone's browser draws
_MOST_CELLS = LONGEST_SIDE**2
_MOST_BARE_CELLS = 10_000_000  # of a volume with no numbers, whose walls compress well
_FEWEST_PANELS = 8


def write_page(scene: Scene, file: BinaryIO) -> None:
    description = description_of(scene)
    if description["notice"]:
        warn(description["notice"])
    write_document(file, name="map", title=scene.title, data=description)


def description_of(scene: Scene) -> dict[str, Any]:
    """All that is drawn of a scene, as `readMap` in data.js takes it."""
    blocks, contents = _fitted(scene)
    return contents | {"notice": _notice(blocks), "isWaveOfDistances": scene.field is None, "noun": scene.noun}


def _fitted(scene: Scene) -> tuple[Blocks, dict[str, Any]]:
    """The contents, with a square for each cell of a large map if they fit."""
    overview, shape = _overview(scene), scene.grid.shape
    if (
        overview.factor > 1
        and len(shape) == 2
        and max(shape) <= _LONGEST_CANVAS
        and math.prod(shape) <= _LARGEST_CANVAS
    ):
        whole = contents_of(Overview(overview.scene, Blocks(shape)), _ROOM)
        if size_of(whole) <= _ROOM:
            return Blocks(shape), whole
    millions = min(math.prod(overview.shape), _MOST_CELLS) / 1024**2
    return overview.blocks, contents_of(overview, _ROOM * max(millions, 1))


def _overview(scene: Scene) -> Overview:
    """A large volume loses layers rather than detail, so that the numbers in those that stay are true."""
    shape = scene.grid.shape
    blocks = Blocks(shape, math.ceil(max(shape[-2:]) / LONGEST_SIDE))
    if math.prod(blocks.shape) <= _MOST_CELLS:
        return Overview(scene.with_wave(whole=True), blocks)
    most = _MOST_CELLS if scene.field or scene.regions else _MOST_BARE_CELLS
    panels = max(min(shape[0], _FEWEST_PANELS), most // math.prod(blocks.panel_shape))
    factor = max(blocks.factor, math.ceil(math.sqrt(panels * shape[1] * shape[2] / most)))
    every = math.ceil(shape[0] / panels)
    starts = scene.field.sources if scene.field else scene.route
    kept = 0 if starts is None or not len(starts) else int(starts[0, 0])  # the layer that the page opens at
    return Overview(scene, Blocks(shape, factor, every, first_layer=kept % every))


def _notice(blocks: Blocks) -> str:
    losses = []
    if blocks.every > 1:
        losses.append(f"it holds one layer in {blocks.every}, which also shows the routes and points of those left out")
    if blocks.factor > 1:
        losses.append(f"each square is a block of {blocks.factor} × {blocks.factor} cells")
    return f"The map is reduced to fit the page: {'; '.join(losses)}, and squares have no routes." if losses else ""
