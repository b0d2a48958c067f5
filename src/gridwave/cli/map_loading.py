"""Loads the map that a command's options describe."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from gridwave.cli.options import READING_OPTIONS, Options
from gridwave.errors import InputError, TooLargeError
from gridwave.formats.files import extension, naming
from gridwave.formats.loading import Loaded, read
from gridwave.grid.geo.vector_files import files_of
from gridwave.grid.variants import with_moves
from gridwave.problem.burns import with_burn
from gridwave.problem.links import with_links
from gridwave.problem.places import SitesFile


def wrap_for(wrap: bool | tuple[bool, ...] | None, axes: int) -> bool | tuple[bool, ...] | None:
    if not isinstance(wrap, tuple):
        return wrap
    if len(wrap) > axes:
        raise InputError("--wrap layers is for a volume, and this map is 2-D.")
    return (False,) * (axes - len(wrap)) + wrap


def reading_options(options: Options) -> Options:
    return {name: options[name] for name in READING_OPTIONS if options[name] not in (None, ())}


def load_map(options: Options, *, needs_walls: bool = True, expects_volume: bool = False) -> Loaded:
    map_file, places = options["map_file"], [*options.get("from", ()), *options.get("to", ())]
    names = [place for place in places if isinstance(place, str) and not isinstance(place, SitesFile)]
    reading, is_volume = reading_options(options), expects_volume or options.get("connectivity") in (6, 18, 26)
    wrap = reading.pop("wrap", None)  # which depends on how many axes the map turns out to have
    loaded = read(map_file, reading, needs_walls=needs_walls, names=names, expects_volume=is_volume)
    grid = loaded.grid
    if wrap is not None:
        with naming("standard input" if map_file == "-" else map_file):
            grid = with_moves(grid, None, wrap=wrap_for(wrap, len(grid.shape)))
    if loaded.unknown and options.get("burn"):
        loaded = replace(loaded, unburnt=grid)
    for burn in options.get("burn", ()):
        grid, loaded = with_burn(grid, burn), replace(loaded, files=(*loaded.files, *files_of(burn.file)))
    shapes = [file for place in places if isinstance(place, SitesFile) for file in files_of(place)]
    return replace(loaded, grid=with_links(grid, options["link"], options["link_tile"]), files=(*loaded.files, *shapes))


@contextlib.contextmanager
def advising_chunks(map_file: str) -> Iterator[None]:
    """Around a search that a cluster could do, since a store may fit in memory though its result doesn't."""
    try:
        yield
    except TooLargeError as error:
        if extension(map_file) == ".zarr":
            error.args = (f"{error} Or search it in chunks, with --scheduler local.",)
        raise
