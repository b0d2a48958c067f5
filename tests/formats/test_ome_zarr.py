"""OME-Zarr images and pyramids."""

import numpy as np
import pytest
import zarr

import gridwave as gw

VALUES = np.arange(2 * 4 * 4, dtype=np.uint8).reshape(2, 4, 4)


def write_image(path, version="0.5", names="czyx", values=VALUES[None], **more):
    """Two levels. A voxel of the finer is 2 µm deep, and 250 nm square."""
    units = {"z": "micrometer", "y": "nanometer", "x": "nanometer"}
    axes = [
        {"name": n, "type": "space", "unit": units[n]} if n in units else {"name": n, "type": "channel"} for n in names
    ]
    group, levels = zarr.open_group(path, mode="w", zarr_format=3 if version == "0.5" else 2), []
    for name, step in ("full", 1), ("coarse", 2):
        named = {"dimension_names": list(names)} if version == "0.5" else {}
        group.create_array(name, data=values[..., ::step, ::step], **named)
        scale = {"type": "scale", "scale": [{"c": 1, "z": 2}.get(n, 250 * step) for n in names]}
        shift = {"type": "translation", "translation": [30 * (n == "z") for n in names]}
        levels.append({"path": name, "coordinateTransformations": [scale, shift]})
    notes = {"multiscales": [{"axes": axes, "datasets": levels, **more}]}
    group.attrs.update({"ome": notes | {"version": version}} if version == "0.5" else notes)
    return path


@pytest.mark.parametrize("version", ["0.4", "0.5"])
def test_a_pyramid_gives_its_finest_level_and_its_spacing(tmp_path, version):
    path = write_image(tmp_path / "cells.ome.zarr", version)
    grid = gw.load(path, costs="values")
    assert (grid.cost.tolist(), grid.spacing) == (VALUES.tolist(), pytest.approx((2000, 250, 250)))
    z = gw.label(grid).to_xarray().z
    assert (z.values.tolist(), z.units) == ([30, 32], "µm")
    assert gw.load(path, variable="coarse").spacing == pytest.approx((2000, 500, 500))
    with pytest.raises(gw.GridwaveError, match="'full', 'coarse'"):
        gw.load(path, variable="0")


def test_the_image_s_own_scale_applies_after_the_level_s(tmp_path):
    twice = [{"type": "scale", "scale": [2, 4]}]
    path = write_image(tmp_path / "flat.zarr", names="yx", values=VALUES[0], coordinateTransformations=twice)
    assert gw.load(path, walls=[0]).spacing == (500, 1000)


def test_channels_are_not_layers(tmp_path):
    path = write_image(tmp_path / "stains.zarr", names="cyx", values=VALUES)
    with pytest.raises(gw.GridwaveError, match="band=1"):
        gw.load(path, costs="values")
    with pytest.raises(gw.GridwaveError, match="'c'"):
        gw.load(path, costs="values", stack=True)
    assert gw.load(path, costs="values", band=2).cost.tolist() == VALUES[1].tolist()


def test_a_converted_file_s_series(tmp_path):
    path = tmp_path / "slide.zarr"
    zarr.open_group(path, mode="w", zarr_format=2).attrs["bioformats2raw.layout"] = 3
    write_image(path / "0", "0.4")
    assert gw.load(path, walls=[0]).shape == VALUES.shape
    write_image(path / "1", "0.4")
    with pytest.raises(gw.GridwaveError, match="variable='0/full'"):
        gw.load(path, walls=[0])
    assert gw.load(path, walls=[0], variable="1/full").shape == VALUES.shape


def test_another_transformation_is_refused(tmp_path):
    path = write_image(tmp_path / "turned.zarr", coordinateTransformations=[{"type": "affine"}])
    with pytest.raises(gw.GridwaveError, match="affine"):
        gw.load(path, walls=[0])
