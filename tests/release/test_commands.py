"""Every flag that a release took still exists and means the same, and its files keep their layout."""

import io
import json
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from release import holding, record

import gridwave as gw
from gridwave.cli import main

COMMANDS = holding.table("commands.txt")
ROUTE, WAVE = "path hill.asc --from 0,0 --to 1,2", "field hill.asc --from 0,0"


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    """Runs a command line among the sample maps, and returns its status and output."""
    holding.write_maps(tmp_path)
    monkeypatch.chdir(tmp_path)

    def call(line):
        with pytest.raises(SystemExit) as caught:
            main(shlex.split(line))
        return caught.value.code, capsys.readouterr().out

    return call


@pytest.fixture
def written(run):
    def call(line, name):
        assert run(f"{line} --out {name}")[0] == 0
        return Path(name)

    return call


@pytest.mark.parametrize("folder", holding.RECORDS, ids=lambda folder: folder.name)
def test_every_released_flag_is_still_taken(folder):
    before, now = json.loads((folder / "flags.json").read_text()), record.flags()
    assert set(before) <= set(now)
    for flag, old in before.items():
        new = now[flag]
        assert new.get("repeats") or not old.get("repeats"), flag
        assert old.get("switch") or not new.get("switch"), flag
        assert "choices" not in new or set(old["choices"]) <= set(new["choices"]), flag
        assert "default" not in old or new.get("default") in (old["default"], None), flag
    commands = {flag.split()[0] for flag in before}
    for flag, new in now.items():
        if new.get("required") and flag.split()[0] in commands:
            assert before.get(flag, {}).get("required"), flag


@pytest.mark.parametrize(("line", "expected"), COMMANDS, ids=[line for line, _ in COMMANDS])
def test_a_released_command_means_the_same(run, line, expected):
    status, out = run(line)
    assert status == expected[0]
    if "--json" in line:
        holding.assert_holds(json.loads(out), expected[1])
    else:
        assert expected[1] in out


def test_a_map_from_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"@.E")))
    assert json.loads(run("path - --json")[1])["cost"] == 2


def test_each_part_of_an_estimate(run):
    found = json.loads(run("estimate 200x300 field --json")[1])
    assert all(isinstance(part["name"], str) for part in found["parts"])
    assert [sum(part[key] for part in found["parts"]) for key in ("typical", "worst")] == [
        found["typical"],
        found["worst"],
    ]


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--moves knight", {"moves": "knight"}),
        ("--costs", {"costs": True}),
        ("--states 3", {"states": 3}),
        ("--dtype int16", {"dtype": "int16"}),
    ],
)
def test_an_estimate_is_that_of_python(run, flags, options):
    found = json.loads(run(f"estimate 200x300 field {flags} --json")[1])
    assert found["typical"] == gw.estimate((200, 300), "field", **options).typical


@pytest.mark.parametrize(
    ("line", "name", "text"),
    [
        ("path bend.txt", "out.csv", "row,col\n0,0\n0,1\n1,1\n1,2\n"),
        ("path room.txt --smooth", "out.csv", "row,col\n0,0\n2,2\n"),
        (ROUTE, "out.csv", "row,col,x,y\n0,0,105.0,215.0\n0,1,115.0,215.0\n1,1,115.0,205.0\n1,2,125.0,205.0\n"),
        ("path bend.txt", "out.txt", "S*#\n#*G\n"),
        ("field bend.txt", "out.csv", "0,1,-1\n-1,2,3\n"),
        ("field belt.txt --from 0,4 --from 0,0 --part nearest", "out.csv", "1,1,0,0,0\n"),
        (WAVE, "out.csv", "0.0,20.0,inf\ninf,60.0,120.0\n"),
        ("regions gap.txt", "out.csv", "1,0,2\n"),
    ],
)
def test_text_files(written, line, name, text):
    assert written(line, name).read_bytes() == text.encode()


@pytest.mark.parametrize("line", [f"{ROUTE} --smooth", "path gap.txt --breaks 1", WAVE, "regions ring.txt"])
def test_a_json_file_is_what_json_prints(run, written, line):
    holding.assert_holds(json.loads(written(line, "out.json").read_text()), json.loads(run(f"{line} --json")[1]))


@pytest.mark.parametrize(
    ("frame", "cost", "points", "more"),
    [
        (None, 1, [[0, 0], [1, 0]], {}),
        (
            gw.Frame((10, 0, 100, 0, -10, 220), crs="EPSG:32633"),
            10.0,
            [[105.0, 215.0], [115.0, 215.0]],
            {"crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32633"}}},
        ),
    ],
)
def test_geojson(tmp_path, frame, cost, points, more):
    gw.save(path=tmp_path / "out.geojson", result=gw.shortest_path(gw.Grid([[True] * 2], frame=frame), (0, 0), (0, 1)))
    line = {"type": "LineString", "coordinates": points}
    feature = {"type": "Feature", "properties": {"cost": cost, "steps": 1}, "geometry": line}
    found = json.loads((tmp_path / "out.geojson").read_text())
    holding.assert_holds(found, {"type": "FeatureCollection", "features": [feature], **more})


@pytest.mark.parametrize("kind", ["npy", "zarr"])
@pytest.mark.parametrize(
    ("line", "dtype", "values"),
    [
        ("field bend.txt", "int32", [[0, 1, -1], [-1, 2, 3]]),
        ("field bend.txt --dtype int16", "int16", [[0, 1, -1], [-1, 2, 3]]),
        (WAVE, "float64", [[0, 20, np.inf], [np.inf, 60, 120]]),
        ("regions gap.txt", "int32", [[1, 0, 2]]),
    ],
)
def test_arrays(written, kind, line, dtype, values):
    load = np.load if kind == "npy" else pytest.importorskip("zarr").load
    found = load(str(written(line, f"out.{kind}")))
    assert (found.dtype, found.tolist()) == (dtype, values)


def test_save_writes_the_part_asked_for(tmp_path):
    gw.save(tmp_path / "out.npy", gw.distance_field([[True] * 4], [(0, 3), (0, 0)]), part="nearest")
    assert np.load(tmp_path / "out.npy").tolist() == [[1, 1, 0, 0]]


RASTERS = pytest.mark.parametrize(
    ("line", "dtype", "nodata", "values"),
    [
        (WAVE, "float64", -9999, [[0, 20, -9999], [-9999, 60, 120]]),
        (f"{WAVE} --part nearest", "int32", -1, [[0, 0, -1], [-1, 0, 0]]),
        ("regions hill.asc", "int32", 0, [[1, 1, 0], [0, 1, 1]]),
    ],
)


@RASTERS
def test_ascii_grids(written, line, dtype, nodata, values):
    rows = [row.split() for row in written(line, "out.asc").read_text().splitlines()]
    assert [row[0] for row in rows[:6]] == ["ncols", "nrows", "xllcorner", "yllcorner", "cellsize", "NODATA_value"]
    assert [float(row[1]) for row in rows[:6]] == [3, 2, 100, 200, 10, nodata]
    assert np.array(rows[6:], dtype).tolist() == values


@RASTERS
def test_geotiffs(written, line, dtype, nodata, values):
    with pytest.importorskip("rasterio").open(written(line, "out.tif")) as raster:
        assert (raster.dtypes, raster.nodata, raster.read(1).tolist()) == ((dtype,), nodata, values)
        assert tuple(raster.transform)[:6] == (10, 0, 100, 0, -10, 220)


def test_a_geotiff_gives_its_band_and_passes_on_its_crs(run, written):
    rasterio = pytest.importorskip("rasterio")
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(10, 0, 100, 0, -10, 220)}
    with rasterio.open("two.tif", "w", "GTiff", 2, 1, 2, dtype="uint8", **place) as raster:
        raster.write(np.array([[[1, 1]], [[3, 5]]], np.uint8))
    assert gw.load("two.tif", band=2).cost.tolist() == [[3, 5]]
    found = json.loads(run("info two.tif --band 2 --json")[1])
    holding.assert_holds(found, {"cost": [3.0, 5.0], "frame": {"crs": "EPSG:32633"}})
    with rasterio.open(written("field two.tif --band 2 --from 0,0", "out.tif")) as raster:
        assert raster.crs == "EPSG:32633"


@pytest.mark.parametrize(("kind", "start"), [("png", b"\x89png"), ("gif", b"gif8"), ("html", b"<!doctype html")])
def test_pictures(written, kind, start):
    assert written("path bend.txt", f"out.{kind}").read_bytes().lower().startswith(start)


def test_fill_paints_its_colour(written):
    with Image.open(written("fill grey.png --at 0,0 --color 1,2,3", "out.png")) as image:
        assert np.asarray(image)[0].tolist() == [[1, 2, 3], [250, 250, 250], [0, 0, 0]]


def test_a_zarr_map_on_a_scheduler(run):
    zarr, distributed = pytest.importorskip("zarr"), pytest.importorskip("distributed")
    zarr.save_array("map.zarr", np.array([[True, True, False, True]]))
    here = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, **here) as cluster:
        for line, facts, values in [
            ("field map.zarr --from 0,0", {"count": 2, "farthest": [[0, 1], 1]}, [[0, 1, -1, -1]]),
            ("regions map.zarr", {"count": 2}, [[1, 1, 0, 2]]),
        ]:
            status, out = run(f"{line} --scheduler {cluster.scheduler_address} --out out.zarr --json")
            holding.assert_holds([status, json.loads(out), zarr.load("out.zarr").tolist()], [0, facts, values])
