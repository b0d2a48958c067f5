"""Zarr stores on a cluster whose worker is in another folder, against the single-machine results."""

import json
import os

import dask.array as da
import numpy as np
import pytest
import xarray as xr
import zarr
from distributed import Client, LocalCluster

import gridwave as gw
from gridwave.cli import main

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
    chunks = gw.distributed.chunks.as_chunked(tmp_path / "map.zarr")
    (tmp_path / "map.zarr").rename(tmp_path / "gone.zarr")
    with pytest.raises(gw.GridwaveError, match="can't see the store"):
        chunks.compute(scheduler="synchronous")


@pytest.mark.parametrize(
    ("flags", "options"), [("", {}), ("--walls 2 --costs 1", {"walls": [2], "costs": 1}), ("--nodata 6", {"nodata": 6})]
)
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


def terrain_store(name, values, **attrs):
    coords = {"lat": 61 - 0.001 * np.arange(len(values)), "lon": 10 + 0.001 * np.arange(values.shape[1])}
    xr.Dataset({name: (("lat", "lon"), values, attrs)}, coords).to_zarr(f"{name}.zarr", encoding={name: {"chunks": 4}})


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--pace naismith --nodata 999", {"pace": "naismith", "nodata": 999}),
        (
            "--max-slope 0.1 --friction cover.zarr --costs 1=2.5,other=1 --walls 3",
            {"max_slope": 0.1, "friction": "cover.zarr", "costs": {1: 2.5, "other": 1}, "walls": [3]},
        ),
    ],
)
def test_heights_in_feet_and_degrees(run, flags, options):
    rng = np.random.default_rng(2)
    heights, cover = rng.integers(0, 70, (7, 6)), rng.integers(0, 3, (7, 6))
    heights[:, 4], cover[3, :3] = 999, 3
    terrain_store("dem", heights, units="ft")
    terrain_store("cover", cover)
    grid = gw.load("dem.zarr", variable="dem", **options)
    field, regions = gw.distance_field(grid, (1, 1), toward=True), gw.label(grid)
    assert min(field.reached.sum() / 5, regions.count) > 1
    shared = f"dem.zarr --variable dem {flags} --out out.zarr --out-variable result"
    assert run(f"field {shared} --from 1,1 --toward")["farthest"][0] == list(field.farthest[0])
    np.testing.assert_allclose(zarr.load("out.zarr/result"), field.distance, rtol=1e-12)
    assert run(f"regions {shared}") == {"count": regions.count}
    np.testing.assert_array_equal(zarr.load("out.zarr/result"), regions.labels)


def test_friction_must_lie_on_the_heights_and_is_not_written_over(run):
    terrain_store("dem", np.ones((4, 4)))
    terrain_store("cover", np.ones((5, 4)))
    line = "field dem.zarr --variable dem --from 0,0 --friction cover.zarr"
    assert "another grid" in run(line)
    assert "write over" in run(f"{line} --out cover.zarr")
    assert "none was given" in run("regions dem.zarr --pace tobler --walls 1")


def test_a_volume(run, monkeypatch):
    monkeypatch.setattr("gridwave.distributed.chunks._VOLUME_CHUNK", 4)
    walls = np.random.default_rng(4).random((5, 6, 7)) < 0.6
    walls[1, 2, 3] = False
    zarr.create_array("scan.zarr", data=walls.astype(np.uint8), chunks=(1, 6, 7))
    grid = gw.Grid(~walls, moves=gw.Moves(26, corners="one"), spacing=(2.5, 1, 1))
    field, regions = gw.distance_field(grid, (1, 2, 3)), gw.label(~walls)
    shared = "scan.zarr --stack --walls 1 --out out.zarr --out-variable result"
    facts = run(f"field {shared} --from 1,2,3 --moves 26 --corners one --spacing 2.5,1,1")
    assert facts == {"count": field.reached.sum(), "farthest": [list(field.farthest[0]), field.farthest[1]]}
    np.testing.assert_array_equal(zarr.load("out.zarr/result"), field.distance)
    assert run(f"regions {shared}") == {"count": regions.count}
    np.testing.assert_array_equal(zarr.load("out.zarr/result"), regions.labels)
    assert run(f"regions {shared} --connectivity 26") == {"count": gw.label(~walls, connectivity=26).count}


def test_a_thin_volume_is_one_only_if_the_call_says_so(run):
    zarr.save_array("thin.zarr", np.ones((5, 5, 3), bool))
    assert "--stack" in run("field thin.zarr --from 0,0,0")
    assert run("field thin.zarr --from 0,0,0 --stack --wrap cols")["farthest"] == [[4, 4, 1], 9]
    assert "has none" in run("field thin.zarr --from 0,0,0 --stack --pace tobler")
    assert gw.distributed.label("thin.zarr", connectivity=6).shape == (5, 5, 3)


@pytest.mark.parametrize(
    "make",
    [
        lambda: da.ones((3000, 3000), dtype=bool, chunks=1),
        lambda: zarr.create_array({}, shape=(10**8, 10**8), chunks=(2048, 2048), dtype=bool),
    ],
)
def test_too_many_chunks(make):
    with pytest.raises(gw.GridwaveError, match="up to 4,000,000"):
        gw.distributed.label(make())
    with pytest.raises(gw.GridwaveError, match="up to 4,000,000"):
        gw.distributed.distance_field(make(), (0, 0))
