"""gridwave field and gridwave regions, for a Zarr store: on a Dask cluster, a chunk at a time."""

import contextlib
import logging
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np

from gridwave.cli import output
from gridwave.cli.options import Options
from gridwave.errors import FileError, InputError, brief, printable
from gridwave.formats.files import Source, extension, naming, need
from gridwave.formats.loading import MOVE_OPTIONS
from gridwave.formats.rasters import meant_nodata
from gridwave.formats.zarr_stores import check_variable_name, write_zarr
from gridwave.grid import Frame, Grid
from gridwave.grid.costs import equals
from gridwave.grid.grid import with_moves
from gridwave.grid.planes import unpack
from gridwave.grid.tiles import Tiles, interpret
from gridwave.search.dtypes import reached_in

_ALWAYS = ("map_file", "out", "as_json", "scheduler", "walls", "variable", "band", "out_variable")
_FIELD_OPTIONS = ("from", "max_cost", "costs", "charge", "nodata", *MOVE_OPTIONS)


def suits_field(map_file: str, out: str | None, given: Options) -> bool:
    """Whether to search in chunks, though no scheduler was named. If not, the map is read into memory."""
    return _suits(map_file, out, _FIELD_OPTIONS) and not any(isinstance(place, str) for place in given["from"])


def suits_regions(map_file: str, out: str | None, given: Options) -> bool:
    return _suits(map_file, out, _regions_options(given))


def field(map_file: str, out: str | None, as_json: bool, given: Options) -> None:
    _check_options(map_file, _FIELD_OPTIONS)
    layer = _open(map_file, out, given)
    from gridwave.distributed.fields import framed_field

    if not given["from"]:
        raise InputError("A Zarr map marks no source. Pass --from R,C.")
    if names := [place for place in given["from"] if isinstance(place, str)]:
        raise InputError(f"With --scheduler, --from takes cells as R,C; got {brief(names[0])}.")
    sample = Grid(np.ones((2, 2), bool), moves=4 if given["variable"] is None else "octile")
    moves = with_moves(sample, *(given[name] for name in MOVE_OPTIONS)).moves
    grid = _grid(layer, given)
    with _client(given["scheduler"], out), output.progress_bar("Spreading") as progress:
        distance = framed_field(grid, given["from"], layer.frame, moves, given["max_cost"], progress)
        nodata = -1 if distance.dtype.kind == "i" else None
        reached, farthest = _survey(_stored(distance, out, layer.frame, given.get("out_variable"), nodata))
    if as_json:
        output.print_json({"count": reached, "farthest": farthest})
    else:
        output.print_reach(reached, None, farthest)


def regions(map_file: str, out: str | None, as_json: bool, given: Options) -> None:
    _check_options(map_file, _regions_options(given))
    layer = _open(map_file, out, given)
    from gridwave import distributed

    image = _interpreted(layer, given)
    image = image if image.dtype == bool else image < np.inf
    with _client(given["scheduler"], out), output.progress_bar("Labelling") as progress:
        labels = distributed.label(image, connectivity=given["connectivity"] or 4, progress=progress)
        count = int(_stored(labels, out, layer.frame, given.get("out_variable"), 0).max().compute())
    output.print_json({"count": count}) if as_json else print(output.counted(count, "region"))


def _regions_options(given: Options) -> tuple[str, ...]:
    return ("connectivity",) if given["variable"] is None else ("connectivity", "costs", "nodata")


def _suits(map_file: str, out: str | None, usable: tuple[str, ...]) -> bool:
    return extension(map_file) == extension(out or map_file) == ".zarr" and not _other_flags(usable)


def _check_options(map_file: str, usable: tuple[str, ...]) -> None:
    if extension(map_file) != ".zarr":
        raise InputError("--scheduler is for a .zarr map. Any other map is searched in this process.")
    if flags := _other_flags(usable):
        raise InputError(f"{flags[0]} isn't available on a cluster. Without --scheduler, the map is read into memory.")


def _other_flags(usable: tuple[str, ...]) -> list[str]:
    context = click.get_current_context()
    typed = click.core.ParameterSource.COMMANDLINE
    options = (option for option in context.command.params if context.get_parameter_source(option.name or "") == typed)
    return [option.opts[0] for option in options if option.name not in usable + _ALWAYS]


def _open(map_file: str, out: str | None, given: Options) -> Any:
    output.check_out(out, (".zarr",), Source(map_file))
    if (name := given.get("out_variable")) is not None:
        if out is None:
            raise InputError("--out-variable names what --out writes. Pass --out FILE.zarr too.")
        check_variable_name(name)
    need("dask.array", "dask", "Searching a .zarr map in chunks")
    from gridwave.formats.zarr_reading import StoredLayer

    with naming(map_file):
        return StoredLayer(map_file, given["variable"], given["band"])


def _grid(layer: Any, given: Options) -> Any:
    from gridwave.distributed import from_cost

    cells = _interpreted(layer, given)
    if given["variable"] is not None:
        return cells if cells.dtype == bool else from_cost(cells, charge=given["charge"] or "mean")
    if cells.dtype != bool:
        nodata = _nodata(layer, given) if given["costs"] == "values" else given["nodata"]
        return from_cost(cells, charge=given["charge"] or "enter", nodata=nodata)
    if given["charge"] or given["nodata"] is not None:
        raise InputError("--charge and --nodata are about costs. Pass --costs too.")
    return cells


def _nodata(layer: Any, given: Options) -> float | None:
    from gridwave.distributed.chunks import as_chunked

    nodata = given["nodata"]
    return None if nodata is None else meant_nodata(as_chunked(layer), nodata, layer.unpacked(nodata))


def _interpreted(layer: Any, given: Options) -> Any:
    """The open cells, or the costs. A named variable holds costs unless told otherwise, as any raster does."""
    from gridwave.distributed.chunks import as_chunked

    array, walls, costs, nodata = as_chunked(layer), given["walls"], given["costs"], None
    if given["variable"] is not None:
        nodata = _nodata(layer, given)
        if walls is None and costs is None and (array.dtype != bool or nodata is not None):
            costs = "values"
    if walls is None and nodata is None and (array.dtype == bool if costs is None else costs == "values"):
        return array
    sample = _interpret_block(np.zeros((1, 1), array.dtype), walls, costs, nodata)  # which also refuses bad options
    return array.map_blocks(_interpret_block, walls=walls, costs=costs, nodata=nodata, meta=sample[:0, :0])


def _interpret_block(block: Any, walls: Any, costs: Any, nodata: float | None) -> Any:
    if walls is None and costs is None:
        raise InputError("This map holds numbers. Name its walls, as in --walls 1, or pass --costs values.")
    plane, priced = interpret(Tiles(block), walls, costs, missing=None if nodata is None else equals(block, nodata))
    return priced.values if priced else unpack(plane, block.shape)


@contextlib.contextmanager
def _client(address: str | None, out: str | None) -> Iterator[None]:
    cluster = need("distributed", "dask", "A Dask cluster")
    local: dict[str, Any] = {"dashboard_address": None, "silence_logs": logging.ERROR, "threads_per_worker": 1}
    # Even with no dashboard, a scheduler would take port 8787.
    local["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    try:
        client = cluster.Client(address, timeout=10) if address else cluster.Client(**local)
    except (OSError, ValueError) as error:
        raise FileError(f"Can't reach a Dask scheduler at {printable(address or 'this machine')}: {error}") from None
    with client:
        if address and out:
            _check_shared(client, out)
        yield


def _check_shared(client: Any, out: str) -> None:
    """A worker with a disk of its own would write its chunks there, and they would read as empty here."""
    import tempfile

    folder = os.path.dirname(os.path.realpath(out))
    with naming(out), tempfile.TemporaryDirectory(prefix=".gridwave-", dir=folder) as probe:
        if not all(client.run(os.path.isdir, probe).values()):
            raise FileError("A worker can't see this folder. Choose one on a disk that all share.")


def _stored(array: Any, out: str | None, frame: Frame | None, variable: str | None, nodata: int | None) -> Any:
    """Write the array, and return it as read back, so that it is computed only once."""
    from gridwave.distributed.chunks import as_chunked

    if out is None:
        return array
    write_zarr(out, array, frame, variable, nodata)
    zarr = need("zarr", "dask", "A Zarr store")  # and not xarray, whose decoding would turn nodata into NaN
    return as_chunked(zarr.open_array(Path(out).absolute(), path=variable or "", mode="r"))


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
