"""Arrays to .npy, .csv, .asc, .tif, .zarr and scans."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.results import text_files
from gridwave.formats.results.rasters import write_ascii_grid, write_tiff
from gridwave.formats.results.replacing import binary_file
from gridwave.formats.results.targets import SCANS, Target
from gridwave.formats.results.zarr_stores import write_zarr
from gridwave.runtime import memory
from gridwave.runtime.slices import bands

_NO_FLOW = -128  # no move is this long


def save_array(target: Target, values: NDArray[Any], nodata: float | None = None) -> None:
    """With no `nodata`, a raster gets one that none of its cells holds."""
    file, frame = target.file, target.frame
    if target.format == ".npy":
        with binary_file(file) as out:
            np.save(out, values)
        return
    if target.format == ".zarr":
        write_zarr(target, values, nodata)
        return
    values = values.view(np.uint8) if values.dtype == bool else values
    if target.format == ".csv" and values.ndim == 3:
        _save_cell_table(file, ("value",), values[..., None])
    elif target.format == ".csv":
        with text_files.text_file(file) as out:
            for rows in bands(values.shape):
                text_files.write_rows(out, values[rows], ",")
    elif target.format in SCANS:
        from gridwave.formats.scans.itk import write_scan

        if target.kind == "distance" and target.format.startswith(".nii") and values.dtype.kind == "f":
            memory.require(2 * values.nbytes, "Saving this scan")
            reached = np.isfinite(values)  # ITK would read inf as 0, as if it were a source
            values = np.where(reached, values, values.min(where=reached, initial=0) - 1)
        write_scan(file, values, frame)
    elif target.format == ".asc":
        write_ascii_grid(file, values, nodata, frame)
    else:
        write_tiff(target, values, nodata)


def save_flow(target: Target, flow: NDArray[Any], reached: NDArray[Any]) -> None:
    """Each cell has a number for each axis, so a table has a line for each cell reached, and a raster has bands."""
    names = ("deeper", "down", "right")[-reached.ndim :]
    if target.format == ".csv":
        _save_cell_table(target.file, names, flow, reached)
    elif target.format in (".tif", ".tiff"):
        memory.require(3 * flow.size, "Saving this flow")
        offsets = np.where(reached[..., None], flow.astype(np.int8), _NO_FLOW)
        write_tiff(target, offsets, _NO_FLOW, names)
    elif target.format == ".zarr":
        write_zarr(target, flow, None, names)
    else:
        save_array(target, flow)


def _save_cell_table(file: str, names: tuple[str, ...], values: NDArray[Any], kept: NDArray[Any] | None = None) -> None:
    """A line for each cell that is `kept`. `values` has one more axis than the map, with a number for each name."""
    shape = values.shape[:-1]
    with text_files.text_file(file) as out:
        out.write(",".join([*text_files.axis_names(len(shape)), *names]) + "\n")
        for band in bands(shape):
            chosen = np.ones(values[band].shape[:-1], bool) if kept is None else kept[band]
            cells = np.argwhere(chosen)
            cells[:, 0] += band.start
            text_files.write_rows(out, np.hstack([cells, values[band][chosen]], dtype=object), ",")
