"""Arrays to .npy, .csv, .asc, .tif and .zarr."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.formats import tables
from gridwave.formats.files import extension
from gridwave.formats.rasters import unused_nodata
from gridwave.formats.replacing import replacing
from gridwave.grid import Frame
from gridwave.runtime import memory
from gridwave.runtime.slices import bands
from gridwave.search.fields.result import Field

_NO_FLOW = -128  # no move is this long


def save_array(
    file: str,
    values: NDArray[Any],
    nodata: float | None = None,
    frame: Frame | None = None,
    variable: str | None = None,
) -> None:
    """With no `nodata`, a raster gets one that none of its cells holds."""
    from gridwave.formats import ascii_grid, geotiff, tiff_stacks

    kind = extension(file)
    if values.dtype == bool and kind not in (".npy", ".zarr"):
        values = values.view(np.uint8)
    if kind in (".tif", ".tiff") and values.ndim == 3:
        tiff_stacks.write_stack(file, values, nodata, frame)
    elif kind == ".asc":
        ascii_grid.write_ascii_grid(file, values, unused_nodata(values) if nodata is None else nodata, frame)
    elif kind in (".tif", ".tiff"):
        needs_one = nodata is None and values.dtype.kind == "f"
        geotiff.write_geotiff(file, values, unused_nodata(values) if needs_one else nodata, frame)
    elif kind == ".zarr":
        from gridwave.formats.zarr_stores import write_zarr

        write_zarr(file, values, frame, variable, nodata)
    elif kind == ".csv" and values.ndim == 3:
        _save_cell_table(file, ("value",), values[..., None])
    elif kind == ".csv":
        with tables.text_file(file) as out:
            for rows in bands(values.shape):
                tables.write_rows(out, values[rows], ",")
    else:
        with replacing(file) as scratch:
            np.save(scratch, values)


def save_flow(file: str, field: Field) -> None:
    """Each cell has a number for each axis, so a table has a line for each cell reached, and a raster has bands."""
    flow, reached = field.flow, field.reached
    if extension(file) == ".csv":
        _save_cell_table(file, ("deeper", "down", "right")[-reached.ndim :], flow, reached)
    elif extension(file) not in (".tif", ".tiff"):
        save_array(file, flow)
    elif reached.ndim == 2:
        _save_flow_raster(file, field)
    else:
        from gridwave.formats.tiff_stacks import write_stack

        memory.require(3 * flow.size, "Saving this flow")
        write_stack(file, np.where(reached[..., None], flow.astype(np.int8), _NO_FLOW), _NO_FLOW, field._frame)


def _save_cell_table(file: str, names: tuple[str, ...], values: NDArray[Any], kept: NDArray[Any] | None = None) -> None:
    """A line for each cell that is `kept`. `values` has one more axis than the map, with a number for each name."""
    shape = values.shape[:-1]
    with tables.text_file(file) as out:
        out.write(",".join([*tables.axis_names(len(shape)), *names]) + "\n")
        for band in bands(shape):
            chosen = np.ones(values[band].shape[:-1], bool) if kept is None else kept[band]
            cells = np.argwhere(chosen)
            cells[:, 0] += band.start
            tables.write_rows(out, np.hstack([cells, values[band][chosen]], dtype=object), ",")


def _save_flow_raster(file: str, field: Field) -> None:
    from gridwave.formats.geotiff import write_bands

    def offsets_in(rows: slice) -> NDArray[np.int8]:
        return np.where(field.reached[rows], np.moveaxis(field.flow[rows], 2, 0), _NO_FLOW).astype(np.int8)

    write_bands(file, field.reached.shape, offsets_in, _NO_FLOW, field._frame, ("down", "right"))
