"""Zarr stores on a cluster whose worker is in another folder, against the single-machine results."""

import json
import os

import numpy as np
import pytest
import xarray as xr
import zarr
from distributed import Client, LocalCluster

import gridwave as gw
from gridwave.cli import main
from gridwave.formats.zarr_reading import StoredLayer

pytestmark = pytest.mark.filterwarnings("ignore:Consolidated metadata")


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(**options, scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"}) as cluster:
        with Client(cluster) as client:
            client.run(os.chdir, str(tmp_path_factory.mktemp("elsewhere")))
        yield cluster.scheduler_address


@pytest.fixture
def run(address, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gridwave.distributed.chunks._DEFAULT_CHUNK", 4)

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main([*line.split(), "--json", "--scheduler", address])
        printed = capsys.readouterr()
        return printed.err if stop.value.code else json.loads(printed.out)

    return run


def test_a_relative_path(run):
    zarr.save_array("map.zarr", np.array([[True, False, True]]))
    assert run("regions map.zarr --out out.zarr") == {"count": 2}
    assert zarr.load("out.zarr").tolist() == [[1, 0, 2]]


def test_a_store_that_a_worker_cannot_see(tmp_path):
    zarr.save_array(str(tmp_path / "map.zarr"), np.ones((2, 2), bool))
    chunks = gw.distributed.chunks.as_chunked(StoredLayer(str(tmp_path / "map.zarr")))
    (tmp_path / "map.zarr").rename(tmp_path / "gone.zarr")
    with pytest.raises(gw.GridwaveError, match="can't see the store"):
        chunks.compute(scheduler="synchronous")


@pytest.mark.parametrize(("flags", "options"), [("", {}), ("--walls 2", {"walls": [2]}), ("--nodata 6", {"nodata": 6})])
def test_a_named_variable_is_the_same_raster(run, flags, options):
    cost = np.random.default_rng(1).choice([1, 1.5, 2.5, 4], (1, 7, 6))
    cost[0, 2:5, 2] = 2, 3, np.nan
    coords = {"lon": 10 + np.arange(7.0), "lat": 70 - 2 * np.arange(6.0)}
    encoding = {"cost": {"dtype": "uint8", "scale_factor": 0.5, "_FillValue": 255, "chunks": (1, 4, 3)}}
    xr.Dataset({"cost": (("time", "lon", "lat"), cost)}, coords).to_zarr("map.zarr", encoding=encoding)
    grid = gw.load("map.zarr", variable="cost", **options)
    field = gw.distance_field(grid, (0, 0))
    assert field.reached.sum() > 10
    shared = f"map.zarr --variable cost {flags} --out out.zarr --out-variable result"
    assert run(f"field {shared} --from 0,0")["count"] == field.reached.sum()
    np.testing.assert_allclose(xr.open_zarr("out.zarr").result, field.distance, rtol=1e-9)
    assert gw.load("out.zarr", variable="result").frame.transform == grid.frame.transform
    assert run(f"regions {shared}") == {"count": gw.label(grid).count}


def test_a_named_source_is_refused(run):
    zarr.save_array("map.zarr", np.ones((2, 2), bool))
    assert "got 'red'" in run("field map.zarr --from red")
