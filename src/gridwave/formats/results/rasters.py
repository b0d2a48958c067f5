"""Writes rasters: ESRI ASCII grids, GeoTIFFs, and a volume's TIFF stack."""

import contextlib
import math
import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import FileError, InputError, need, printable
from gridwave.formats.files import naming
from gridwave.formats.results.replacing import binary_file, replacing
from gridwave.formats.results.targets import Target
from gridwave.formats.results.text_files import write_rows
from gridwave.grid.costs import equals
from gridwave.grid.geo.crs import as_crs
from gridwave.grid.geo.data_arrays import well_known_text
from gridwave.grid.geo.frame import Frame, Spacing
from gridwave.grid.geo.units import metres_in
from gridwave.runtime import memory
from gridwave.runtime.slices import bands

_NODATA_TAG = 42113  # GDAL's
_SHARE_A_PRJ = (".shp", ".bil", ".bip", ".bsq", ".flt", ".sdat", ".grd", ".xyz")
_OME_UNITS = ("pm", "Å", "nm", "µm", "mm", "cm", "dm", "m", "km", "in", "ft", "yd", "mi")
_NOTES = ".aux.xml"  # where GDAL keeps a CRS that a TIFF's own tags can't hold
_GRID_MARK = "gridwave"  # as a TIFF's software, it says that the values are costs, even if they look like a mask


def _unused_nodata(values: NDArray[Any]) -> float:
    """-9999, or a lower number if some cell holds that, as a field with negative distances may."""
    for nodata in (-9999, -999999, -(2**31), -(2.0**127)):
        if not any(equals(values[rows], nodata).any() for rows in bands(values.shape)):
            return nodata
    raise InputError("These values leave no number free to stand for nodata. Save them as .npy instead.")


def _with_nodata(band: NDArray[Any], nodata: float | None) -> NDArray[Any]:
    """A band of a result, with `nodata` for its infinities and NaNs."""
    if band.dtype.kind != "f" or nodata is None:
        return band
    return np.where(np.isfinite(band), band.astype(np.promote_types(band.dtype, np.float32)), nodata)


def write_ascii_grid(path: str, values: NDArray[Any], nodata: float | None, frame: Frame | None) -> None:
    rows, cols = values.shape
    nodata = _unused_nodata(values) if nodata is None else nodata
    if isinstance(frame, Spacing):  # it has no north, so the top row stays first
        frame = Frame((frame.sizes[1], 0, 0, 0, -frame.sizes[0], rows * frame.sizes[0]))
    width, skew, left, shear, step, top = frame.transform if frame and frame.measured else (1, 0, 0, 0, -1, rows)
    if skew or shear or width < 0:
        raise InputError("An ASCII grid can't be rotated or mirrored, and this map is. Save it as .tif instead.")
    values = values[::-1] if step > 0 else values  # the north row comes first
    sizes = {"cellsize": width} if math.isclose(width, abs(step), rel_tol=1e-10) else {"dx": width, "dy": abs(step)}
    header = {"ncols": cols, "nrows": rows, "xllcorner": left, "yllcorner": min(top, top + rows * step)}
    crs = frame.crs if frame else None
    [projection] = _beside(path, (".prj",)) or [os.path.splitext(path)[0] + ".prj"]
    is_stale = not _states(projection, crs)
    if is_stale and os.path.exists(projection) and (not os.path.exists(path) or _beside(path, _SHARE_A_PRJ)):
        raise FileError(
            f"{printable(path)} would take over {printable(projection)}, which belongs to another file, and "
            "doesn't hold this map's CRS. Choose another name."
        )
    with replacing(path) as scratch:
        with open(scratch, "w", encoding="ascii", newline="\n") as file:
            file.writelines(f"{key} {value}\n" for key, value in (header | sizes | {"NODATA_value": nodata}).items())
            for part in bands(values.shape):
                write_rows(file, _with_nodata(values[part], nodata), " ")
        if is_stale and crs is None:
            os.remove(projection)  # it was the old grid's, and would misplace this one
        elif is_stale:
            with binary_file(projection) as beside:
                beside.write(well_known_text(crs).encode())
    _remove_sidecars(path)


def _beside(path: str, suffixes: tuple[str, ...]) -> list[str]:
    """The first, in either case, of each of these files that shares the stem of `path`."""
    stem = os.path.splitext(path)[0]
    found = (next(filter(os.path.isfile, (stem + suffix, stem + suffix.upper())), None) for suffix in suffixes)
    return list(filter(None, found))


def _states(projection: str, crs: Any) -> bool:
    """Whether a .prj says just this already. With no CRS, there is to be no such file."""
    if crs is None or not os.path.isfile(projection):
        return crs is None and not os.path.isfile(projection)
    with naming(projection):
        text = Path(projection).read_text(encoding="utf-8-sig", errors="replace").strip()
    try:
        return text == well_known_text(crs).strip() or bool(as_crs(text).equals(as_crs(crs), ignore_axis_order=True))
    except InputError:
        return False


def write_tiff(target: Target, values: NDArray[Any], nodata: float | None, names: tuple[str, ...] = ()) -> None:
    """A map becomes a GeoTIFF, and a volume a stack. With `names`, a last axis has a band for each."""
    values = values if names else values[..., None]
    if values.ndim == 4 or (isinstance(target.frame, Spacing) and target.frame.unit):  # a GeoTIFF's unit needs a CRS
        _write_stack(target, values, nodata)
        return
    if nodata is None and values.dtype.kind == "f":
        nodata = _unused_nodata(values[..., 0])
    profile: dict[str, Any] = {"nodata": nodata}
    if frame := target.frame:
        profile |= {"transform": need("rasterio", "geo", "GeoTIFF").Affine(*frame.transform), "crs": frame.crs}

    def annotate(raster: Any) -> None:
        if names:
            raster.descriptions = names
        if target.kind == "grid":
            raster.update_tags(TIFFTAG_SOFTWARE=_GRID_MARK)

    write_geotiff(target.file, values, profile, annotate)


def write_geotiff(path: str, values: NDArray[Any], profile: dict[str, Any], annotate: Callable[[Any], object]) -> None:
    """The bands are the last axis. `profile` is rasterio's, and `annotate` is given the open raster."""
    (rows, cols, count), nodata = values.shape, profile["nodata"]
    layout = {"height": rows, "width": cols, "count": count, "dtype": _with_nodata(values[:1], nodata).dtype}
    options = {"driver": "GTiff", "compress": "deflate", "bigtiff": "if_safer"}

    def strips() -> Iterator[tuple[NDArray[Any], Any]]:
        for part in bands((rows, cols)):
            yield np.moveaxis(_with_nodata(values[part], nodata), 2, 0), ((part.start, part.stop), (0, cols))

    with replacing(path) as scratch, _rasterio() as rasterio:
        with rasterio.open(Path(scratch), "w", **layout, **profile, **options) as raster:
            annotate(raster)
            for strip, window in strips():
                raster.write(strip, window=window)
        notes = Path(scratch + _NOTES).read_bytes() if os.path.exists(scratch + _NOTES) else None
        with rasterio.open(Path(scratch)) as raster:  # GDAL only logs a failure in its last flush, or in its notes
            has_values = all(np.array_equal(raster.read(window=window), strip) for strip, window in strips())
            has_crs = raster.crs or raster.gcps[1] or not profile.get("crs")
        if not (has_values and has_crs and (notes is None or notes.endswith(b"\n"))):
            raise FileError("The TIFF couldn't be written whole. Is the disk full?")
        if notes:
            for name in {os.path.abspath(path), os.path.realpath(path)}:
                with binary_file(name + _NOTES) as beside:
                    beside.write(notes)
    _remove_sidecars(path, keeps_notes=bool(notes))


@contextlib.contextmanager
def _rasterio() -> Iterator[Any]:
    rasterio = need("rasterio", "geo", "GeoTIFF")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        try:
            yield rasterio
        except (rasterio.errors.RasterioError, rasterio.errors.CRSError) as error:
            raise FileError(f"The TIFF couldn't be written: {printable(str(error.__cause__ or error))}") from None


def _write_stack(target: Target, values: NDArray[Any], nodata: float | None) -> None:
    """As OME-TIFF, which holds the spacing and its unit."""
    tifffile = need("tifffile", "tiff", "A TIFF stack")
    path, frame, values = target.file, target.frame, _storable(values)
    metadata: dict[str, Any] = {"axes": "ZCYX"[-values.ndim :]}
    if isinstance(frame, Spacing):
        metres = None if frame.unit in _OME_UNITS else metres_in(frame.unit)
        unit = "m" if metres else frame.unit or "reference frame"  # OME's unknown unit; with none, it assumes µm
        for axis, size in zip("ZYX"[-len(frame.sizes) :], frame.sizes, strict=True):
            metadata |= {f"PhysicalSize{axis}": size * (metres or 1), f"PhysicalSize{axis}Unit": unit}
    with binary_file(path) as file:
        tifffile.imwrite(
            file,
            np.moveaxis(values, -1, -3),
            ome=True,
            bigtiff=values.nbytes > 2**32 - 2**26,
            photometric="minisblack",
            compression="zlib",
            metadata=metadata,
            software=_GRID_MARK if target.kind == "grid" else None,
            extratags=[] if nodata is None else [(_NODATA_TAG, "s", 0, str(nodata), False)],
        )
    _remove_sidecars(path)


def _remove_sidecars(path: str, *, keeps_notes: bool = False) -> None:
    """GDAL would apply an old raster's overviews, mask, statistics and CRS to the one that has replaced it."""
    with naming(path):
        for name in {path, os.path.realpath(path)}:
            for suffix in [_NOTES] * (not keeps_notes) + [".ovr", ".OVR", ".ovr.aux.xml", ".msk", ".MSK", ".msk.ovr"]:
                if os.path.isfile(name + suffix):
                    os.remove(name + suffix)


def _storable(values: NDArray[Any]) -> NDArray[Any]:
    """OME has no 64-bit integers, and only two sizes of float."""
    dtype: Any = values.dtype
    if dtype.kind == "f":
        dtype = np.float32 if dtype.itemsize <= 4 else np.float64
    elif dtype.itemsize == 8:
        reach = max(-int(values.min()), int(values.max()))
        if reach > 2**53:
            raise InputError("These whole numbers are too large for a TIFF stack. Save them as .npy instead.")
        dtype = np.int32 if reach < 2**31 else np.float64
    if dtype != values.dtype:
        memory.require(8 * values.size, "Saving this TIFF stack")
    return values.astype(dtype, copy=False)
