"""A volume that may be misread gets a warning or an error, and following its advice gives the right answer."""

import json

import numpy as np
import pytest
import tifffile
import xarray as xr

import gridwave as gw


def scan(dtype, inside, outside=0):
    values = np.full((5, 8, 9), outside, dtype)
    values[2, 3, 1:8] = inside
    return values


@pytest.mark.parametrize(("dtype", "inside"), [("u1", 1), ("u1", 255), ("u2", 255), ("u2", 65535)])
def test_a_mask_of_a_thin_vessel_is_not_silently_costs(tmp_path, dtype, inside):
    tifffile.imwrite(tmp_path / "mask.tif", scan(dtype, inside))
    with pytest.raises(gw.GridwaveError, match=r"a mask.*walls=\[0\]"):
        gw.load(tmp_path / "mask.tif", stack=True)
    assert gw.load(tmp_path / "mask.tif", stack=True, walls=[0]).passable.sum() == 7


@pytest.mark.parametrize(
    ("dtype", "outside", "threshold", "walls"), [("u2", 40, 500, "0-499"), ("i2", -1000, 200, "-1024-199")]
)
def test_a_threshold_in_a_scans_own_values(tmp_path, dtype, outside, threshold, walls):
    tifffile.imwrite(tmp_path / "scan.tif", scan(dtype, 900, outside))
    with pytest.raises(gw.GridwaveError, match="give their range as walls"):
        gw.load(tmp_path / "scan.tif", stack=True, threshold=threshold)
    assert gw.load(tmp_path / "scan.tif", stack=True, walls=walls).passable.sum() == 7


@pytest.mark.parametrize("across", [1, 0.5])
def test_an_xarray_keeps_its_spacing(across):
    coords = {"z": np.arange(3) * 2.5, "y": np.arange(5) * across, "x": np.arange(6) * across}
    array = xr.DataArray(np.ones((3, 5, 6)), coords, ("z", "y", "x"))
    assert gw.Grid.from_cost(array).spacing == gw.load(array, stack=True).spacing == (2.5, across, across)


def test_a_thin_volume_in_a_call_that_takes_no_moves():
    thin = np.ones((5, 5, 3), bool)
    with pytest.raises(gw.GridwaveError, match=r"give it Grid\(array, moves=6\)"):
        gw.clearance(thin, edge=True)
    assert gw.clearance(gw.Grid(thin, moves=6), edge=True).max() == 2


def test_layers_that_differ_are_called_layers():
    with pytest.raises(gw.GridwaveError, match="layer 1 has 3 rows and layer 0 has 2"):
        gw.Grid([np.ones((2, 5), bool), np.ones((3, 5), bool)])


def test_layers_of_text_in_json_name_the_option(tmp_path):
    (tmp_path / "house.json").write_text(json.dumps([["S.#", "..#"], ["#..", "##G"]]))
    with pytest.raises(gw.GridwaveError, match=r"seem to be rows.*stack=True"):
        gw.load(tmp_path / "house.json")
    assert gw.load(tmp_path / "house.json", stack=True).shape == (2, 2, 3)
