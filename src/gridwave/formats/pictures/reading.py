"""Pictures: light is open, and dark is wall."""

from collections.abc import Iterable

from gridwave.errors import InputError, brief, printable, warn
from gridwave.formats.files import Source
from gridwave.formats.pictures.pixels import Pixels, luma
from gridwave.grid import Grid, planes
from gridwave.grid.arrays import as_amount
from gridwave.grid.grid import assemble, data_of, with_marks


def read_picture(
    source: Source,
    threshold: float = 128,
    invert: bool = False,
    markers: str | Iterable[str] = (),
    inside: bool = False,
) -> Grid:
    if as_amount(threshold, "threshold") > 255:
        raise InputError(f"threshold is a brightness, from 0 to 255; got {brief(threshold)}.")
    pixels = Pixels(source)

    def is_open(rows: slice) -> planes.Mask:
        colours, opacity = pixels.band(rows)
        light = luma(colours)
        if opacity is not None:
            light = 255 - (255.0 - light) * opacity / 255
        return light < threshold if invert else light >= threshold

    grid = assemble(pixels.shape, planes.pack(pixels.shape, is_open), 4)
    if not isinstance(markers, tuple | list) or markers:
        grid = _with_markers(grid, pixels, markers)
    return _inside(grid, source) if inside else grid


def _with_markers(grid: Grid, pixels: Pixels, markers: str | Iterable[str]) -> Grid:
    from gridwave.formats.pictures.markers import as_colours, colours_seen, find_markers

    if not (colours := as_colours(markers)):
        return grid
    is_open = planes.unpack(data_of(grid).plane, grid.shape)
    marks = find_markers(pixels, colours, is_open)
    if missing := [name for name, cells in marks.items() if not len(cells)]:
        seen = colours_seen(pixels)
        others = f"Its strong colours are {', '.join(seen)}" if seen else "It has no strong colour"
        raise InputError(f"The picture has nothing {printable(' or '.join(missing))}. {others}.")
    return with_marks(assemble(grid.shape, planes.pack(grid.shape, is_open.__getitem__), 4), marks)


def _inside(grid: Grid, source: Source) -> Grid:
    from gridwave.formats.pictures.outer_wall import find_outer_wall

    if (wall := find_outer_wall(grid)) is None:
        warn(f"{printable(source.path)}: no outer wall was found, so inside closes nothing.")
        return grid
    source.openings = wall.openings
    return wall.close(grid)
