"""Pictures: light is open, and dark is wall."""

from dataclasses import replace
from functools import partial

from gridwave.errors import InputError, brief, printable
from gridwave.formats.pictures.pixels import Pixels
from gridwave.formats.pictures.threshold import find_threshold, is_floor
from gridwave.formats.rasters.picture_frames import picture_frame
from gridwave.formats.request import Found, Request
from gridwave.grid import Grid, planes
from gridwave.grid.arrays import as_amount
from gridwave.grid.grid import assemble, data_of, from_data
from gridwave.grid.variants import with_marks
from gridwave.problem.pictured_maze import as_maze


def read_picture(request: Request) -> Found:
    threshold, invert, markers = request.get("threshold"), bool(request.get("invert")), request.get("markers", ())
    if threshold is not None and as_amount(threshold, "threshold") > 255:
        raise InputError(f"threshold is a brightness, from 0 to 255; got {brief(threshold)}.")
    pixels, colours, marked = Pixels(request.source), {}, None
    frame, files = picture_frame(request)
    if not isinstance(markers, tuple | list) or markers:
        from gridwave.formats.pictures.markers import as_colours, marked_pixels

        colours = as_colours(markers)
        marked = partial(marked_pixels, pixels, colours) if colours else None
    if threshold is None:
        threshold = 128 if pixels.is_bilevel else find_threshold(pixels.shape, pixels.greys, invert, marked)

    def is_open(rows: slice) -> planes.Mask:
        return is_floor(pixels.greys(rows), threshold, invert)

    grid = assemble(pixels.shape, planes.pack(pixels.shape, is_open), 4, frame)
    grid = as_maze(_with_markers(grid, pixels, colours) if colours else grid, request.get("inside"))
    return Found(grid, data_of(grid).conventions, files=files)


def _with_markers(grid: Grid, pixels: Pixels, colours: dict[str, tuple[int, ...]]) -> Grid:
    from gridwave.formats.pictures.markers import colours_seen, find_markers

    is_open = planes.unpack(data_of(grid).plane, grid.shape)
    marks = find_markers(pixels, colours, is_open)
    if missing := [name for name, cells in marks.items() if not len(cells)]:
        seen = colours_seen(pixels)
        others = f"Its strong colours are {', '.join(seen)}" if seen else "It has no strong colour"
        raise InputError(f"The picture has nothing {printable(' or '.join(missing))}. {others}.")
    return with_marks(from_data(replace(data_of(grid), plane=planes.pack(grid.shape, is_open.__getitem__))), marks)
