"""Zarr stores: a bare array, or a named variable in a group, as xarray writes them."""

import os
import shutil
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from gridwave.errors import InputError, brief, need, option
from gridwave.formats.files import refusing_damage
from gridwave.formats.results.targets import Target, is_group
from gridwave.grid.geo.crs import as_crs
from gridwave.grid.geo.data_arrays import GRID_MAPPING, to_data_array


def write_zarr(target: Target, values: Any, nodata: float | None, names: tuple[str, ...] = ()) -> None:
    """`values` may be a Dask array. With `names`, its last axis has a number for each."""
    is_chunked = hasattr(values, "to_zarr")
    zarr = need("zarr", "dask" if is_chunked and target.variable is None else "xarray", "A Zarr store")
    from gridwave.formats.results.scratch_store import replacing_store  # which imports zarr

    if target.variable is None:
        with replacing_store(target.file) as store:
            if is_chunked:
                values.to_zarr(store)
            else:
                zarr.save_array(store, values)
        return
    array = to_data_array(values[..., 0] if names else values, target.frame, target.variable, nodata)
    mapping = array.encoding.pop("grid_mapping", None)
    if names:
        array = array.expand_dims(offset=len(names), axis=-1).copy(data=values).assign_attrs(offsets=" ".join(names))
    if mapping:  # from the encoding, xarray would leave it out of the coordinates, where rioxarray looks for it
        array.attrs["grid_mapping"] = mapping
    with replacing_store(target.file) as store, warnings.catch_warnings():
        # xarray warns on opening a store without this summary, and zarr on writing one with it.
        warnings.filterwarnings("ignore", "Consolidated metadata")
        warnings.filterwarnings("ignore", "Object at .* is not recognized")  # such as a README, which is kept too
        version, kept = _to_keep(zarr, target.file, array)
        array.to_dataset().to_zarr(store, mode="w-", zarr_format=version, consolidated=not kept)
        for entry in kept:
            _carry_over(entry, store.root / entry.name)
        if kept:
            zarr.consolidate_metadata(store, zarr_format=version)


def _to_keep(zarr: Any, path: str, array: Any) -> tuple[int | None, list[Path]]:
    """The version of the group that is there, and all of it that isn't an earlier result of this name."""
    if not is_group(path):
        return None, []
    with refusing_damage("This store is damaged, so nothing can be added to it"):
        group = zarr.open_group(Path(path).absolute(), mode="r", use_consolidated=False)
        members = dict(group.members())
    earlier = members.pop(array.name, None)
    if isinstance(earlier, zarr.Group) or any(array.name in _axes(each) for each in (earlier, *members.values())):
        raise InputError(f"It has an axis or a group named {brief(array.name)}. Pass another {option('variable')}.")
    replaced = {array.name}
    if earlier is not None and members.keys() <= {*_axes(earlier), *earlier.attrs.get("coordinates", "").split()}:
        replaced |= members.keys()  # no other variable needs its coordinates
    elif clashes := [name for name, member in members.items() if not _agrees(name, member, array)]:
        raise InputError(
            f"Its {brief(min(clashes))} is of another map: the shape, coordinates or CRS differ. Choose another store."
        )
    return group.metadata.zarr_format, [entry for entry in Path(path).iterdir() if entry.name not in replaced]


def _axes(member: Any) -> dict[str, int]:
    if not hasattr(member, "shape"):
        return {}
    names = getattr(member.metadata, "dimension_names", None) or member.attrs.get("_ARRAY_DIMENSIONS", ())
    return dict(zip(names, member.shape, strict=False))


def _agrees(name: str, member: Any, array: Any) -> bool:
    """Whether a member of a group can share its axes and coordinates with `array`."""
    if any(array.sizes.get(axis, size) != size for axis, size in _axes(member).items()):
        return False
    if name not in array.coords:
        return True
    ours = array.coords[name]
    if name == GRID_MAPPING:
        old, new = (notes.get("crs_wkt") or notes.get("spatial_ref") for notes in (member.attrs, ours.attrs))
        return bool(old == new or (old and new and as_crs(old).equals(as_crs(new), ignore_axis_order=True)))
    if getattr(member, "shape", None) != ours.shape or member.dtype.kind not in "iuf":
        return False
    # To a hundredth of a cell, since coordinates are often stored in 32 bits.
    return bool(np.allclose(member[...], ours, rtol=1e-9, atol=0.01 * float(np.ptp(ours.values)) / max(ours.shape)))


def _carry_over(old: Path, new: Path) -> None:
    """The old store's coordinates and attributes take the place of those just written, which say no more."""
    if new.is_dir():
        shutil.rmtree(new)
    else:
        new.unlink(missing_ok=True)
    if old.is_symlink():
        new.symlink_to(old.readlink())
    elif old.is_dir():
        shutil.copytree(old, new, symlinks=True, copy_function=_link)
    else:
        _link(old, new)


def _link(old: str | Path, new: str | Path) -> None:
    try:
        os.link(old, new)
    except OSError:  # not every disk has hard links
        shutil.copy2(old, new)
