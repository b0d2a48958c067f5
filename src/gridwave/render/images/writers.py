"""A scene as a PNG, and as a GIF of its search or wave spreading and the route traced back, or of a fleet moving."""

import math
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image

from gridwave.render.images.badges import draw_badges
from gridwave.render.images.canvas import Canvas, lay
from gridwave.render.images.fleet import FleetArtist, frame_times
from gridwave.render.images.jump_points import draw_jump_points
from gridwave.render.images.legend import framed
from gridwave.render.images.lettering import write_cells
from gridwave.render.images.panels import canvases_of, joined
from gridwave.render.images.pins import pin_sheet
from gridwave.render.images.route_lines import many_routes_sheet, route_sheet
from gridwave.render.model import colours
from gridwave.render.model.fleet import FEW_AGENTS, MOST_ROUTES
from gridwave.render.model.many_routes import ManyRoutes, many_routes_of
from gridwave.render.scene import Scene

WAVE_FRAMES, ROUTE_FRAMES = 40, 16


class Stage(NamedTuple):
    """What a frame shows."""

    time: float  # how far along its colours the search or the wave is, from 0 to 1
    length: int | None = 0  # the cells of the route, or None for all
    turn: float = math.inf  # the expansions so far, if it plays a trace


def write_png(scene: Scene, file: BinaryIO) -> None:
    canvases = canvases_of(scene, 1000, 2048)
    all_routes = [many_routes_of(canvas.overview) for canvas in canvases]
    images = list(map(_still, canvases, all_routes))
    for canvas, image in zip(canvases, images, strict=True) if scene.plan else ():
        artist = FleetArtist(canvas)
        artist.draw_ground(image, most_routes=MOST_ROUTES)
        artist.draw_agents(image, 0)
    caption = "" if scene.trace is None else scene.caption()
    framed(joined(images), canvases[0], all_routes[0], caption).save(file, "PNG")


def _still(canvas: Canvas, routes: ManyRoutes | None) -> Image.Image:
    cells = colours.cell_colours(canvas.overview)
    image = canvas.paint(cells)
    lay(image, many_routes_sheet(canvas, routes) if routes else None)
    lay(image, route_sheet(canvas))
    draw_jump_points(canvas, image, cells, None)
    write_cells(canvas, image, cells, None)
    draw_badges(canvas, image, broken_walls=True)
    lay(image, pin_sheet(canvas))
    return image


def write_gif(scene: Scene, file: BinaryIO) -> None:
    scene = scene.with_wave(whole=False)
    canvases = canvases_of(scene, 640, 900)
    if scene.plan:
        _write_fleet_gif(canvases, scene.plan.makespan, file)
        return
    stages, all_routes = _stages(canvases), [many_routes_of(canvas.overview) for canvas in canvases]
    plays = [frames_of(canvas, routes, stages) for canvas, routes in zip(canvases, all_routes, strict=True)]
    captions = [scene.caption(stage.turn) for stage in stages]
    frames = [
        framed(joined(images), canvases[0], all_routes[0], caption, room=max(captions, key=len))
        for caption, *images in zip(captions, *plays, strict=True)
    ]
    write_frames(frames, (frames[0], frames[-1]), [max(70, min(250, 3000 // len(frames)))] * (len(frames) - 1), file)


def _write_fleet_gif(canvases: list[Canvas], makespan: int, file: BinaryIO) -> None:
    artists, grounds = list(map(FleetArtist, canvases)), [_still(canvas, None) for canvas in canvases]
    for artist, ground in zip(artists, grounds, strict=True):
        artist.draw_ground(ground, most_routes=FEW_AGENTS)
    times = frame_times(makespan)

    def frame(time: float) -> Image.Image:
        images = [ground.copy() for ground in grounds]
        for artist, image in zip(artists, images, strict=True):
            artist.draw_agents(image, time)
        return framed(joined(images), canvases[0], None, f"tick {int(time)} of {makespan}")

    durations = np.minimum(np.diff(times) * 240, 100).round(-1).astype(int).tolist()
    write_frames(map(frame, times), (frame(0), frame(makespan)), durations, file)


def write_frames(
    frames: Iterable[Image.Image], ends: tuple[Image.Image, Image.Image], durations: list[int], file: BinaryIO
) -> None:
    """The last frame, which has no duration, is held. All share the palette of the two ends, so nothing flickers."""
    both = Image.fromarray(np.vstack([np.asarray(end) for end in ends]))
    palette = both.quantize(252, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    # Many small patches of colour would otherwise pull the background off its own.
    # Pillow matches colours only roughly, so none may lie close to those.
    own = np.array([colours.PAPER, colours.FLOOR, colours.WALL])
    others = np.reshape(palette.getpalette() or [], (-1, 3))[:252]
    is_apart = np.abs(others[:, None] - own).max(axis=2).min(axis=1) > 6
    palette.putpalette(np.vstack([own, others[is_apart]]).ravel().tolist())
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(file, "GIF", save_all=True, append_images=rest, duration=[*durations, 2500], loop=0)


def _stages(canvases: list[Canvas]) -> list[Stage]:
    scene, stages = canvases[0].scene, []
    if scene.trace is not None:
        turns = np.unique(np.linspace(1, len(scene.trace), WAVE_FRAMES).astype(int))
        times = colours.turn_shares(turns, scene.last_turn)
        stages = [Stage(time, turn=turn) for time, turn in zip(times, turns, strict=True)]
    elif waves := [wave[1] for canvas in canvases if (wave := colours.overlay(canvas.overview))]:
        times = np.unique(np.concatenate([wave[wave >= 0] for wave in waves]))
        times = times if len(times) <= WAVE_FRAMES else np.linspace(0, 1, WAVE_FRAMES) * times[-1]
        stages = [Stage(time) for time in times]
    if (line := canvases[0].overview.line) is not None:
        lengths = np.unique(np.linspace(1, len(line.cells), ROUTE_FRAMES).astype(int))
        stages += [Stage(1, length) for length in lengths]
    if scene.routes:  # many routes appear together, after the wave
        stages += [Stage(1, 1)]
    return stages or [Stage(1)]


def frames_of(canvas: Canvas, routes: ManyRoutes | None, stages: list[Stage]) -> Iterator[Image.Image]:
    overview = canvas.overview
    cells = bare = colours.walled(overview, colours.ground(overview))
    wave, full, pins = colours.overlay(overview), colours.cell_colours(overview), pin_sheet(canvas)
    lines = many_routes_sheet(canvas, routes) if routes else None
    ends = route_sheet(canvas, 0)  # which are the same in every frame of the search
    for count, (time, length, _) in enumerate(stages, 1):
        shown = None if wave is None else (wave[1] >= 0) & (wave[1] <= time)
        if shown is not None:
            cells = np.where(shown[..., None], full, bare)
        image = canvas.paint(cells, shown)
        lay(image, lines if length else None)
        lay(image, ends if length == 0 else route_sheet(canvas, length))
        draw_jump_points(canvas, image, cells, shown)
        write_cells(canvas, image, cells, shown)
        draw_badges(canvas, image, broken_walls=count == len(stages))
        lay(image, pins)
        yield image
