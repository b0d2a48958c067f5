"""Many paths, waypoints, flow and grids, and options that don't apply."""

import csv
import json
import re

import numpy as np
import pytest
import rasterio
import rioxarray  # noqa: F401
import xarray

import gridwave as gw

GRID = gw.Grid([[True, True, False, True]], frame=gw.Frame((10, 0, 499995, 0, -10, 5), crs="EPSG:32633"))
PATH, FIELD = gw.shortest_path(GRID, (0, 0), (0, 1)), gw.distance_field(GRID, (0, 0))


@pytest.fixture
def saved(tmp_path):
    def save(name, result, **options):
        gw.save(tmp_path / name, result, **options)
        if name.endswith("json"):
            return json.loads((tmp_path / name).read_text())
        return (tmp_path / name).read_text() if name.endswith(".csv") else tmp_path / name

    return save


def test_paths_keep_their_index_past_one_that_was_not_found(saved):
    paths = gw.shortest_paths(GRID, [(0, 0), (0, 0)], [(0, 3), (0, 1)])
    assert saved("a.csv", paths) == "path,row,col,x,y\n1,0,0,500000.0,0.0\n1,0,1,500010.0,0.0\n"
    assert saved("a.json", paths) == {"paths": [{"found": False}, saved("b.json", PATH)]}
    lost, found = saved("a.geojson", paths)["features"]
    assert (lost["geometry"], found["properties"]) == (None, {"path": 1, "cost": 10, "steps": 1})
    assert saved("a.csv", [None]) == saved("a.csv", []) == "path,row,col\n"


def test_a_table_of_a_path_is_reprojected(saved):
    assert saved("a.json", PATH, crs=4326)["world"][0] == pytest.approx([15, 0])
    first = saved("a.csv", PATH, crs="EPSG:4326").split()[1]
    assert list(map(float, first.split(","))) == pytest.approx([0, 0, 15, 0])


def test_waypoints(saved):
    assert saved("a.csv", gw.smooth(GRID, PATH), like=GRID) == saved("b.csv", PATH)
    assert saved("a.json", [(0, 3)], like=GRID) == {"waypoints": [[0, 3]], "world_waypoints": [[500030, 0]]}


def test_pairs_in_the_grids_own_shape_are_not_guessed_in_silence(saved):
    grid, pairs = np.ones((2, 2), bool), [(0, 0), (1, 1)]
    with pytest.raises(gw.GridwaveError, match="could be waypoints"):
        saved("a.csv", pairs, like=grid)
    assert saved("a.csv", np.ma.array(pairs), like=grid) == "0,0\n1,1\n"
    assert saved("a.csv", [*pairs, pairs[-1]], like=grid) == "row,col\n0,0\n1,1\n1,1\n"


def test_flow(saved):
    assert saved("a.csv", FIELD, part="flow") == "row,col,down,right\n0,0,0,0\n0,1,0,-1\n"
    assert np.load(saved("a.npy", FIELD, part="flow")).tolist() == FIELD.flow.tolist()
    assert saved("a.json", FIELD, part="flow")["flow"] == FIELD.flow.tolist()
    stored = xarray.open_zarr(saved("a.zarr", FIELD, part="flow"), decode_coords="all")["flow"]
    assert (stored.values.tolist(), stored.rio.crs) == (FIELD.flow.tolist(), "EPSG:32633")
    with rasterio.open(saved("a.tif", FIELD, part="flow")) as raster:
        assert raster.read(masked=True).tolist() == [[[0, 0, None, None]], [[0, -1, None, None]]]
        assert (raster.crs, raster.transform[:6]) == (GRID.frame.crs, GRID.frame.transform)


@pytest.mark.parametrize("name", ["a.tif", "a.asc"])
def test_a_grid_saved_as_a_raster_loads_with_its_walls_and_costs(saved, name):
    assert gw.load(saved(name, GRID)).cost.tolist() == [[1, 1, np.inf, 1]]
    assert gw.load(saved(name, GRID.with_cost((0, 1), 2.5))).cost.tolist() == [[1, 2.5, np.inf, 1]]


@pytest.mark.parametrize(
    ("name", "grid", "lost"),
    [
        ("a.npy", GRID.with_fences((0, 0), (0, 1)).with_links((0, 0), (0, 3)), "fences or links"),
        ("a.tif", gw.Grid.from_heights([[1, 2]]), "heights"),
        ("a.geojson", GRID.with_cost((0, 0), 2), "costs"),
    ],
)
def test_a_grid_that_its_file_cannot_hold_is_refused(saved, tmp_path, name, grid, lost):
    with pytest.raises(gw.GridwaveError, match=f"this grid's {lost}. To keep the whole grid, pickle it") as caught:
        saved(name, grid)
    assert not list(tmp_path.iterdir())
    cells = getattr(grid, re.search(r"grid\.(\w+), like=grid", str(caught.value))[1])
    assert saved("a.json", cells, like=grid)["values"] == cells.tolist()
    assert saved(name, cells, like=grid)


@pytest.mark.parametrize(
    ("result", "options", "values"),
    [
        (FIELD, {}, [0, 10, np.nan, np.nan]),
        (FIELD, {"part": "nearest"}, [0, 0, np.nan, np.nan]),
        (gw.label(GRID), {}, [1, 1, np.nan, 2]),
        (GRID, {}, [1, 1, np.nan, 1]),
        (GRID.passable, {"like": GRID}, [1, 1, 0, 1]),
    ],
)
def test_a_named_variable_opens_with_its_crs(saved, result, options, values):
    array = xarray.open_zarr(saved("a.zarr", result, variable="v", **options), decode_coords="all")["v"]
    assert (array.rio.crs, array.x[0]) == ("EPSG:32633", 500000)
    np.testing.assert_array_equal(array.where(np.isfinite(array))[0], values)


@pytest.mark.parametrize(
    ("name", "result", "options", "cause"),
    [
        ("a.geojson", FIELD, {}, "contours=10"),
        ("a.tif", FIELD, {"contours": 5}, "need a .geojson"),
        ("a.tif", FIELD, {"crs": 4326}, "keeps the map's own cells"),
        ("a.tif", FIELD, {"variable": "v"}, "in a .zarr"),
        ("a.geojson", FIELD, {"part": "nearest", "contours": 5}, "field's distances"),
        ("a.geojson", PATH, {"contours": 5}, "field's distances"),
        ("a.geojson", GRID.passable, {"like": GRID, "contours": 5}, "field's distances"),
        *[("a.geojson", FIELD, {"contours": bad}, "rising") for bad in (0, np.nan, [], [2, 1], "5", True, [1, [2]])],
        ("a.geojson", FIELD, {"contours": 1e-320}, "wider interval"),
        *[("a.geojson", PATH, {"crs": bad}, "isn't known") for bad in ("mars", 99999999, "", 1.5, [1])],
        ("a.geojson", gw.label([[1]]), {"crs": 4326}, "no CRS"),
        ("a.geojson", FIELD.distance, {"like": GRID}, "contours=10"),
        ("a.asc", FIELD, {"part": "flow"}, "Use one of"),
        ("a.csv", [PATH, gw.shortest_path([[True]], (0, 0), (0, 0))], {}, "different frames"),
        ("a.csv", [(0, 0), (3, 0)], {"like": GRID}, "off the map"),
        ("a.csv", None, {}, "got None"),
    ],
)
def test_what_does_not_apply_is_refused(tmp_path, name, result, options, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.save(tmp_path / name, result, **options)
    assert not list(tmp_path.iterdir())


LANE = gw.parse("....#.")
STEP = gw.shortest_path(LANE, (0, 0), (0, 1))


def test_names_in_a_table_stay_text(tmp_path):
    gw.save(tmp_path / "a.csv", dict.fromkeys(['Évora, "old"\ntown', "=1+1", -3], STEP) | {"lost": None})
    with open(tmp_path / "a.csv", encoding="utf-8", newline="") as file:
        heading, *rows = csv.reader(file)
    assert heading == ["name", "row", "col"]
    assert [row[0] for row in rows[::2]] == ['Évora, "old"\ntown', "'=1+1", "-3"]


def test_pairs_of_names_are_from_and_to(tmp_path):
    for name in ("a.json", "a.geojson"):
        gw.save(tmp_path / name, {("a", "=b"): STEP, ("c", None): None})
    features = json.loads((tmp_path / "a.geojson").read_text())["features"]
    for found in (json.loads((tmp_path / "a.json").read_text())["paths"], [each["properties"] for each in features]):
        assert [(each["from"], each["to"], each.get("cost")) for each in found] == [("a", "=b", 1), ("c", None, None)]


def test_names_and_pairs_do_not_mix(tmp_path):
    with pytest.raises(gw.GridwaveError, match="pair of names"):
        gw.save(tmp_path / "a.csv", {"a": STEP, ("a", "b"): STEP})


def test_pictures_name_their_paths(tmp_path):
    picture = gw.draw(LANE, path={("a\x1b", "</script><b>"): STEP})
    assert "a\\x1b to </script><b>: (0, 0) to (0, 1)" in str(picture)
    picture.save(tmp_path / "a.html")
    assert "</script><b>" not in (tmp_path / "a.html").read_text(encoding="utf-8")
    assert picture._repr_png_() != gw.draw(LANE, path=[STEP])._repr_png_()
