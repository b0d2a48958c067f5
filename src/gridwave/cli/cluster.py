"""gridwave field and gridwave regions with --scheduler: a Zarr store on a Dask cluster, a chunk at a time."""

from pathlib import Path
from typing import Any

import click

from gridwave import distributed
from gridwave.cli import flags, out_file, output
from gridwave.cli.dask_client import connected
from gridwave.cli.map_loading import reading_options, wrap_for
from gridwave.cli.options import Options
from gridwave.distributed.chunks import as_chunked
from gridwave.distributed.fields import reach_of
from gridwave.distributed.grids import ChunkedGrid, as_chunked_grid
from gridwave.distributed.stored_map import load_in_chunks
from gridwave.errors import InputError, brief, counted, need, option
from gridwave.formats.files import extension
from gridwave.formats.results.arrays import save_array
from gridwave.formats.results.targets import Target
from gridwave.grid.moves import changed
from gridwave.regions.images import names_a_volume

# These are honoured, and so are the options that say how to read the map.
_USABLE = ("map_file", "scheduler", "out", "out_variable", "as_json", "from", "toward", "max_cost", "connectivity")


def field(as_json: bool, given: Options) -> None:
    grid, sources = _grid(given), given["from"]
    if not sources:
        raise InputError(f"A Zarr map marks no source. Pass {option('from', 'R,C')}, or in a volume L,R,C.")
    if names := [place for place in sources if isinstance(place, str)]:
        raise InputError(f"On a cluster, {option('from')} takes cells as R,C or L,R,C; got {brief(names[0])}.")
    target, search = _target(given, grid, "distance"), {name: given[name] for name in ("toward", "max_cost")}
    with connected(given["scheduler"], given["out"]), output.progress_bar("Spreading") as progress:
        distance = distributed.distance_field(grid, sources, progress=progress, **search)
        reached, farthest = reach_of(_stored(distance, target, -1 if distance.dtype.kind == "i" else None))
    if as_json:
        output.print_json({"count": reached, "farthest": farthest})
    else:
        output.print_reach(reached, None, farthest)


def regions(as_json: bool, given: Options) -> None:
    grid = _grid(given)
    target = _target(given, grid, "regions")
    with connected(given["scheduler"], given["out"]), output.progress_bar("Labelling") as progress:
        labels = distributed.label(grid, connectivity=given["connectivity"], progress=progress)
        count = int(_stored(labels, target, 0).max().compute())
    if as_json:
        output.print_json({"count": count})
    else:
        print(counted(count, "region"))


def _grid(given: Options) -> ChunkedGrid:
    path, reading = given["map_file"], reading_options(given)
    _check_options(path, reading)
    out_file.check_out(given["out"], (".zarr",), [path, *filter(None, [given["friction"]])])
    wrap = reading.pop("wrap", None)  # which depends on how many axes the map turns out to have
    grid = load_in_chunks(path, reading, expects_volume=names_a_volume(given.get("connectivity")))
    return as_chunked_grid(grid, changed(grid.moves, wrap=wrap_for(wrap, grid.array.ndim)))


def _check_options(map_file: str, reading: Options) -> None:
    remedy = f"Without {option('scheduler')}, the map is read into memory."
    if extension(map_file) != ".zarr":
        raise InputError(f"Only a .zarr map is searched on a cluster. {remedy}")
    if "friction" in reading and extension(reading["friction"]) != ".zarr":
        raise InputError(f"{option('friction')} isn't available on a cluster, unless it is a .zarr too. {remedy}")
    context = click.get_current_context()
    for name in context.params:
        is_typed = context.get_parameter_source(name) == click.core.ParameterSource.COMMANDLINE
        if is_typed and name not in (*_USABLE, *reading):
            raise InputError(f"{option(name)} isn't available on a cluster. {remedy}")


@flags.in_messages(saving=True)
def _target(given: Options, grid: ChunkedGrid, kind: str) -> Target | None:
    out, variable = given["out"], given["out_variable"]
    if out is None and variable is not None:
        raise InputError(f"{option('variable')} says how to write a file. It needs {option('out', 'FILE.zarr')}.")
    return None if out is None else Target(out, kind, grid.array.ndim, grid.frame, variable=variable)


def _stored(array: Any, target: Target | None, nodata: int | None) -> Any:
    """Write the array, and return it as read back, so that it is computed only once."""
    if target is None:
        return array
    save_array(target, array, nodata)
    zarr = need("zarr", "dask", "A Zarr store")  # and not xarray, whose decoding would turn nodata into NaN
    return as_chunked(zarr.open_array(Path(target.file).absolute(), path=target.variable or "", mode="r"))
