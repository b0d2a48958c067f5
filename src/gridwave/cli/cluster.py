"""gridwave field and gridwave regions, for a Zarr store: on a Dask cluster, a chunk at a time."""

import contextlib
import logging
import os
from collections.abc import Iterator
from functools import partial
from typing import Any

import click
import numpy as np

from gridwave.cli import output
from gridwave.cli.options import Options
from gridwave.errors import FileError, InputError, brief, printable
from gridwave.formats.files import Source, extension, need, replacing
from gridwave.grid import Grid
from gridwave.grid.grid import with_moves
from gridwave.grid.planes import unpack
from gridwave.grid.tiles import Tiles, interpret
from gridwave.search.dtypes import reached_in

_ALWAYS = ("map_file", "out", "as_json", "scheduler", "walls")


def field(map_file: str, out: str | None, as_json: bool, given: Options) -> None:
    usable = ("from", "max_cost", "moves", "corners", "metric", "wrap", "costs", "charge", "nodata")
    array = _open(map_file, out, usable)
    from gridwave import distributed

    if not given["from"]:
        raise InputError("A Zarr map marks no source. Pass --from R,C.")
    if names := [place for place in given["from"] if isinstance(place, str)]:
        raise InputError(f"On a .zarr map, --from takes cells as R,C; got {brief(names[0])}.")
    moves = with_moves(Grid(np.ones((2, 2), bool)), *(given[name] for name in usable[2:6])).moves
    grid = _interpreted(array, given["walls"], given["costs"])
    if grid.dtype != bool:
        grid = distributed.from_cost(grid, charge=given["charge"] or "enter", nodata=given["nodata"])
    elif given["charge"] or given["nodata"] is not None:
        raise InputError("--charge and --nodata are about costs. Pass --costs too.")
    with _client(given["scheduler"]), output.progress_bar("Spreading") as progress:
        distance = distributed.distance_field(
            grid, given["from"], moves=moves, max_cost=given["max_cost"], progress=progress
        )
        reached, farthest = _survey(_stored(distance, out))
    output.print_json({"count": reached, "farthest": farthest}) if as_json else output.print_reach(
        reached, None, farthest
    )


def regions(map_file: str, out: str | None, as_json: bool, given: Options) -> None:
    array = _open(map_file, out, ("connectivity",))
    from gridwave import distributed

    with _client(given["scheduler"]), output.progress_bar("Labelling") as progress:
        image = _interpreted(array, given["walls"], None)
        labels = distributed.label(image, connectivity=given["connectivity"] or 4, progress=progress)
        count = int(_stored(labels, out).max().compute())
    output.print_json({"count": count}) if as_json else print(output.counted(count, "region"))


def _open(map_file: str, out: str | None, usable: tuple[str, ...]) -> Any:
    if extension(map_file) != ".zarr":
        raise InputError("--scheduler is for a .zarr map. Any other map is searched in this process.")
    context = click.get_current_context()
    for option in context.command.params:
        was_given = context.get_parameter_source(option.name or "") == click.core.ParameterSource.COMMANDLINE
        if was_given and option.name not in usable + _ALWAYS:
            raise InputError(f"{option.opts[0]} isn't available for a .zarr map, which is searched in chunks.")
    output.check_out(out, (".zarr",), Source(map_file))
    from gridwave.distributed.chunks import as_chunked

    return as_chunked(map_file)


def _interpreted(array: Any, walls: Any, costs: Any) -> Any:
    """The open cells, or the costs."""
    if walls is None and (array.dtype == bool if costs is None else costs == "values"):
        return array
    sample = _interpret_block(np.zeros((1, 1), array.dtype), walls, costs)  # which also refuses bad options
    return array.map_blocks(_interpret_block, walls=walls, costs=costs, meta=sample[:0, :0])


def _interpret_block(block: Any, walls: Any, costs: Any) -> Any:
    if walls is None and costs is None:
        raise InputError("This map holds numbers. Name its walls, as in --walls 1, or pass --costs values.")
    plane, priced = interpret(Tiles(block), walls, costs)
    return priced.values if priced else unpack(plane, block.shape)


@contextlib.contextmanager
def _client(address: str | None) -> Iterator[None]:
    cluster = need("distributed", "dask", "A Dask cluster")
    local = {"dashboard_address": None, "silence_logs": logging.ERROR, "threads_per_worker": 1}
    try:
        client = cluster.Client(address, timeout=10) if address else cluster.Client(**local)
    except (OSError, ValueError) as error:
        raise FileError(f"Can't reach a Dask scheduler at {printable(address or 'this machine')}: {error}") from None
    with client:
        yield


def _stored(array: Any, out: str | None) -> Any:
    """Write the array, and return it as read back, so that it is computed only once."""
    from gridwave.distributed.chunks import as_chunked

    if out is None:
        return array
    with replacing(out) as scratch:
        array.to_zarr(scratch)
    return as_chunked(os.path.abspath(out))


def _survey(distance: Any) -> tuple[int, tuple[tuple[int, int], float] | None]:
    from gridwave.distributed.chunks import Chunks

    chunks = Chunks(distance)
    surveys = chunks.run(lambda number: partial(_survey_block, chunks.boxes[number]), range(len(chunks.boxes)))
    most, cell = min((-most, cell) for _, most, cell in surveys)
    return sum(count for count, _, _ in surveys), (cell, -most) if most <= 0 else None


def _survey_block(box: tuple[int, ...], block: Any) -> tuple[int, float, tuple[int, int]]:
    reached = reached_in(block)
    row, col = divmod(int(np.where(reached, block, -1).argmax()), block.shape[1])
    return int(reached.sum()), block.item(row, col) if reached.any() else -1, (box[0] + row, box[1] + col)
