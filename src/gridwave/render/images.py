"""A scene as a PNG, and as a GIF of the wave spreading and the route traced back."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from PIL import Image

from gridwave.render import colours
from gridwave.render.canvas import Canvas
from gridwave.render.legend import framed
from gridwave.render.lettering import write_cells
from gridwave.render.panels import canvases_of, joined
from gridwave.render.pins import pin_sheet
from gridwave.render.scene import Scene
from gridwave.render.traffic import Traffic, traffic_of
from gridwave.render.trails import draw_route, traffic_sheet

WAVE_FRAMES, ROUTE_FRAMES = 40, 16


def write_png(scene: Scene, file: BinaryIO) -> None:
    canvases = canvases_of(scene, 1000, 2048)
    traffics = [traffic_of(canvas.layers) for canvas in canvases]
    framed(joined(list(map(_still, canvases, traffics))), canvases[0], traffics[0]).save(file, "PNG")


def _still(canvas: Canvas, traffic: Traffic | None) -> Image.Image:
    cells = colours.cell_colours(canvas.layers)
    image = canvas.paint(cells)
    _lay(image, traffic_sheet(canvas, traffic) if traffic else None)
    draw_route(canvas, image)
    write_cells(canvas, image, cells, None)
    _lay(image, pin_sheet(canvas))
    return image


def write_gif(scene: Scene, file: BinaryIO) -> None:
    canvases = canvases_of(scene.with_wave(whole=False), 640, 900)
    stages, traffics = _stages(canvases), [traffic_of(canvas.layers) for canvas in canvases]
    plays = [_frames(canvas, traffic, stages) for canvas, traffic in zip(canvases, traffics, strict=True)]
    frames = [framed(joined(list(images)), canvases[0], traffics[0]) for images in zip(*plays, strict=True)]
    # One palette for all the frames, so that nothing flickers.
    both = Image.fromarray(np.vstack([np.asarray(frames[0]), np.asarray(frames[-1])]))
    palette = both.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [max(70, min(250, 3000 // len(frames)))] * len(rest) + [2500]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def _stages(canvases: list[Canvas]) -> list[tuple[float, int]]:
    """For each frame, how far the wave has spread, from 0 to 1, and how many cells of the route show."""
    scene, stages = canvases[0].scene, []
    if waves := [wave[1] for canvas in canvases if (wave := colours.overlay(canvas.layers))]:
        times = np.unique(np.concatenate([wave[wave >= 0] for wave in waves]))
        times = times if len(times) <= WAVE_FRAMES else np.linspace(0, 1, WAVE_FRAMES) * times[-1]
        stages = [(time, 0) for time in times]
    if (route := canvases[0].layers.line[0]) is not None:
        stages += [(1, length) for length in np.unique(np.linspace(1, len(route), ROUTE_FRAMES).astype(int))]
    if scene.routes:  # many routes appear together, after the wave
        stages += [(1, 1)]
    return stages or [(1, 0)]


def _frames(canvas: Canvas, traffic: Traffic | None, stages: list[tuple[float, int]]) -> Iterator[Image.Image]:
    layers = canvas.layers
    cells = bare = colours.walled(layers, colours.ground(layers))
    wave, full, pins = colours.overlay(layers), colours.cell_colours(layers), pin_sheet(canvas)
    routes = traffic_sheet(canvas, traffic) if traffic else None
    for time, length in stages:
        shown = None if wave is None else (wave[1] >= 0) & (wave[1] <= time)
        if shown is not None:
            cells = np.where(shown[..., None], full, bare)
        image = canvas.paint(cells, shown)
        _lay(image, routes if length else None)
        draw_route(canvas, image, length)
        write_cells(canvas, image, cells, shown)
        _lay(image, pins)
        yield image


def _lay(image: Image.Image, sheet: Image.Image | None) -> None:
    if sheet is not None:
        image.paste(sheet, mask=sheet)
