"""gridwave field and gridwave regions, for a Zarr store: on a Dask cluster, a chunk at a time."""

from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np

from gridwave.cli import out_file, output
from gridwave.cli.options import Options
from gridwave.errors import InputError, brief
from gridwave.formats.files import Source, extension, need
from gridwave.formats.loading import MOVE_OPTIONS
from gridwave.formats.zarr_stores import check_variable_name, write_zarr
from gridwave.grid import Frame
from gridwave.grid.cells import Cell
from gridwave.search.dtypes import reached_in

_ALWAYS = ("map_file", "out", "as_json", "scheduler", "walls", "variable", "band", "out_variable", "stack", "spacing")
_TERRAIN = ("pace", "friction", "max_slope", "costs", "nodata", *MOVE_OPTIONS)


def suits_field(map_file: str, out: str | None, given: Options) -> bool:
    """Whether to search in chunks, though no scheduler was named. If not, the map is read into memory."""
    has_names = any(isinstance(place, str) for place in given["from"])
    return _suits(map_file, out, given, _field_options(given)) and not has_names


def suits_regions(map_file: str, out: str | None, given: Options) -> bool:
    return _suits(map_file, out, given, _regions_options(given))


def field(map_file: str, out: str | None, as_json: bool, given: Options) -> None:
    _check_options(map_file, out, given, _field_options(given))
    from gridwave import distributed
    from gridwave.cli.dask_client import connected
    from gridwave.cli.stored_map import StoredMap

    stored = StoredMap(map_file, given)
    if not given["from"]:
        raise InputError("A Zarr map marks no source. Pass --from R,C, or in a volume L,R,C.")
    if names := [place for place in given["from"] if isinstance(place, str)]:
        raise InputError(f"With --scheduler, --from takes cells as R,C or L,R,C; got {brief(names[0])}.")
    grid, search = stored.grid(), {name: given[name] for name in ("toward", "max_cost")}
    with connected(given["scheduler"], out), output.progress_bar("Spreading") as progress:
        distance = distributed.distance_field(grid, given["from"], progress=progress, **search)
        nodata = -1 if distance.dtype.kind == "i" else None
        reached, farthest = _survey(_stored(distance, out, stored.frame, given.get("out_variable"), nodata))
    if as_json:
        output.print_json({"count": reached, "farthest": farthest})
    else:
        output.print_reach(reached, None, farthest)


def regions(map_file: str, out: str | None, as_json: bool, given: Options) -> None:
    _check_options(map_file, out, given, _regions_options(given))
    from gridwave import distributed
    from gridwave.cli.dask_client import connected
    from gridwave.cli.stored_map import StoredMap

    stored = StoredMap(map_file, given)
    grid = stored.open_cells()
    with connected(given["scheduler"], out), output.progress_bar("Labelling") as progress:
        labels = distributed.label(grid, connectivity=given["connectivity"], progress=progress)
        count = int(_stored(labels, out, stored.frame, given.get("out_variable"), 0).max().compute())
    if as_json:
        output.print_json({"count": count})
    else:
        print(output.counted(count, "region"))


def _field_options(given: Options) -> tuple[str, ...]:
    """A flag that a release took into memory, where more is printed, still goes there unless a cluster is named."""
    usable = ("from", "max_cost", "charge", *_TERRAIN)
    return (*usable, "toward") if given["scheduler"] or holds_heights(given) else usable


def _regions_options(given: Options) -> tuple[str, ...]:
    if given["scheduler"] or holds_heights(given):
        return ("connectivity", *_TERRAIN)
    return ("connectivity",) if given["variable"] is None else ("connectivity", "costs", "nodata")


def holds_heights(given: Options) -> bool:
    return any(given[name] is not None for name in ("pace", "friction", "max_slope"))


def _suits(map_file: str, out: str | None, given: Options, usable: tuple[str, ...]) -> bool:
    files = filter(None, (map_file, out, given["friction"]))
    return all(extension(path) == ".zarr" for path in files) and not _other_flags(usable)


def _check_options(map_file: str, out: str | None, given: Options, usable: tuple[str, ...]) -> None:
    if extension(map_file) != ".zarr":
        raise InputError("--scheduler is for a .zarr map. Any other map is searched in this process.")
    in_memory, source = "Without --scheduler, the map is read into memory.", Source(map_file)
    if flags := _other_flags(usable):
        raise InputError(f"{flags[0]} isn't available on a cluster. {in_memory}")
    if given["friction"] is not None:
        if extension(given["friction"]) != ".zarr":
            raise InputError(f"--friction isn't available on a cluster, unless it is a .zarr too. {in_memory}")
        source.companions.append(given["friction"])
    out_file.check_out(out, (".zarr",), source)
    if (name := given.get("out_variable")) is not None:
        if out is None:
            raise InputError("--out-variable names what --out writes. Pass --out FILE.zarr too.")
        check_variable_name(name)
    need("dask.array", "dask", "Searching a .zarr map in chunks")


def _other_flags(usable: tuple[str, ...]) -> list[str]:
    context = click.get_current_context()
    typed = click.core.ParameterSource.COMMANDLINE
    options = (option for option in context.command.params if context.get_parameter_source(option.name or "") == typed)
    return [option.opts[0] for option in options if option.name not in usable + _ALWAYS]


def _stored(array: Any, out: str | None, frame: Frame | None, variable: str | None, nodata: int | None) -> Any:
    """Write the array, and return it as read back, so that it is computed only once."""
    from gridwave.distributed.chunks import as_chunked

    if out is None:
        return array
    write_zarr(out, array, frame, variable, nodata)
    zarr = need("zarr", "dask", "A Zarr store")  # and not xarray, whose decoding would turn nodata into NaN
    return as_chunked(zarr.open_array(Path(out).absolute(), path=variable or "", mode="r"))


def _survey(distance: Any) -> tuple[int, tuple[Cell, float] | None]:
    """How many cells were reached, and the farthest of them with its distance."""
    from gridwave.distributed.chunks import Chunks, corner_of

    chunks = Chunks(distance)
    surveys = chunks.run(lambda number: partial(_survey_block, corner_of(chunks.boxes[number])))
    reached = sum(count for count, _, _ in surveys)
    greatest = max(most for _, most, _ in surveys)
    first = min(cell for _, most, cell in surveys if most == greatest)
    return reached, (first, greatest) if reached else None


def _survey_block(corner: Cell, block: Any) -> tuple[int, float, Cell]:
    reached = reached_in(block)
    cell = np.unravel_index(np.where(reached, block, -1).argmax(), block.shape)
    return int(reached.sum()), block[cell].item() if reached.any() else -1, tuple(np.add(corner, cell).tolist())
