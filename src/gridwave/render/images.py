"""A scene as a PNG, and as a GIF of the wave spreading and the route traced back."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from PIL import Image

from gridwave.render import colours
from gridwave.render.canvas import Canvas
from gridwave.render.legend import framed
from gridwave.render.lettering import write_cells
from gridwave.render.pins import pin_sheet
from gridwave.render.scene import Scene
from gridwave.render.traffic import traffic_of
from gridwave.render.trails import draw_route, traffic_sheet

WAVE_FRAMES, ROUTE_FRAMES = 40, 16


def write_png(scene: Scene, file: BinaryIO) -> None:
    canvas = Canvas(scene, 1000, 2048)
    cells, route = colours.cell_colours(canvas.layers), scene.route
    image = canvas.paint(cells)
    traffic = traffic_of(canvas.layers)
    _lay(image, traffic_sheet(canvas, traffic) if traffic else None)
    draw_route(canvas, image, route, route)
    write_cells(canvas, image, cells, None)
    _lay(image, pin_sheet(canvas))
    framed(image, canvas, traffic).save(file, "PNG")


def write_gif(scene: Scene, file: BinaryIO) -> None:
    frames = list(_frames(Canvas(scene.with_wave(whole=False), 640, 900)))
    # One palette for all the frames, so that nothing flickers.
    both = Image.fromarray(np.vstack([np.asarray(frames[0]), np.asarray(frames[-1])]))
    palette = both.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [max(70, min(250, 3000 // len(frames)))] * len(rest) + [2500]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def _frames(canvas: Canvas) -> Iterator[Image.Image]:
    layers, route = canvas.layers, canvas.scene.route
    cells = bare = colours.walled(layers, colours.ground(layers))
    wave, stages = colours.overlay(layers), []
    if wave is not None:
        full, times = colours.cell_colours(layers), np.unique(wave[1][wave[1] >= 0])
        times = times if len(times) <= WAVE_FRAMES else np.linspace(0, 1, WAVE_FRAMES)
        stages = [(time, 0) for time in times]
    if route is not None:
        stages += [(1, length) for length in np.unique(np.linspace(1, len(route), ROUTE_FRAMES).astype(int))]
    traffic, pins = traffic_of(layers), pin_sheet(canvas)
    routes = traffic_sheet(canvas, traffic) if traffic else None
    if traffic:  # many routes appear together, after the wave
        stages += [(1, 1)]
    for time, length in stages or [(1, 0)]:
        shown = None if wave is None else (wave[1] >= 0) & (wave[1] <= time)
        if shown is not None:
            cells = np.where(shown[..., None], full, bare)
        image = canvas.paint(cells, shown)
        _lay(image, routes if length else None)
        draw_route(canvas, image, route[-length:] if route is not None and length else None, route)
        write_cells(canvas, image, cells, shown)
        _lay(image, pins)
        yield framed(image, canvas, traffic)


def _lay(image: Image.Image, sheet: Image.Image | None) -> None:
    if sheet is not None:
        image.paste(sheet, mask=sheet)
