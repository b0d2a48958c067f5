"""A scene as one web page that works offline. map.html, map.css and the scripts are its parts."""

import math
from typing import Any, BinaryIO

from gridwave.errors import warn
from gridwave.render.model.blocks import Blocks
from gridwave.render.model.layers import Layers
from gridwave.render.page.document import write_document
from gridwave.render.page.map_data import contents_of, size_of
from gridwave.render.scene import Scene

LONGEST_SIDE = 1500  # of a map that is never reduced
_ROOM = 4_800_000  # bytes of data, which with the scripts make under 5 MB
_LONGEST_CANVAS, _LARGEST_CANVAS = 16384, 4096**2  # the most that a phone's browser draws
_MOST_CELLS = LONGEST_SIDE**2
_MOST_BARE_CELLS = 10_000_000  # of a volume with no numbers, whose walls compress well
_FEWEST_PANELS = 8
_SCRIPTS: tuple[str, ...] = ("data", "colours", "map", "strokes", "overlays", "symbols", "volume", "fleet")
_SCRIPTS += ("probe", "facts", "header", "controls")


def write_page(scene: Scene, file: BinaryIO) -> None:
    blocks, contents = _fitted(scene)
    if notice := _notice(blocks):
        warn(notice)
    contents |= {"notice": notice, "isWaveOfDistances": scene.field is None}
    write_document(file, name="map", scripts=_SCRIPTS, title=scene.title, data=contents)


def _fitted(scene: Scene) -> tuple[Blocks, dict[str, Any]]:
    """The contents, with a square for each cell of a large map if they fit."""
    layers, shape = _layers(scene), scene.grid.shape
    if layers.factor > 1 and len(shape) == 2 and max(shape) <= _LONGEST_CANVAS and math.prod(shape) <= _LARGEST_CANVAS:
        whole = contents_of(Layers(layers.scene, Blocks(shape)), _ROOM)
        if size_of(whole) <= _ROOM:
            return Blocks(shape), whole
    millions = min(math.prod(layers.shape), _MOST_CELLS) / 1024**2
    return layers.blocks, contents_of(layers, _ROOM * max(millions, 1))


def _layers(scene: Scene) -> Layers:
    """A large volume loses layers rather than detail, so that the numbers in those that stay are true."""
    shape = scene.grid.shape
    blocks = Blocks(shape, math.ceil(max(shape[-2:]) / LONGEST_SIDE))
    if math.prod(blocks.shape) <= _MOST_CELLS:
        return Layers(scene.with_wave(whole=True), blocks)
    most = _MOST_CELLS if scene.field or scene.regions else _MOST_BARE_CELLS
    panels = max(min(shape[0], _FEWEST_PANELS), most // math.prod(blocks.panel_shape))
    factor = max(blocks.factor, math.ceil(math.sqrt(panels * shape[1] * shape[2] / max(most, 1))))
    return Layers(scene, Blocks(shape, factor, every=math.ceil(shape[0] / panels)))


def _notice(blocks: Blocks) -> str:
    losses = []
    if blocks.every > 1:
        losses.append(f"it holds one layer in {blocks.every}, which also shows the routes and points of those after it")
    if blocks.factor > 1:
        losses.append(f"each square is a block of {blocks.factor} × {blocks.factor} cells")
    return f"The map is reduced to fit the page: {'; '.join(losses)}, and squares have no routes." if losses else ""
