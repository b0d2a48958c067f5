"""From heights and sites to catchments and isochrones, as GDAL's OGR reads them back."""

import json
import shutil
from pathlib import Path

import numpy as np
import pyogrio.raw
import pyproj
import pytest
import rioxarray
import shapely
import xarray

import gridwave as gw

WALK = "field ridge.asc --pace tobler --from clinics.geojson --toward"
CLINICS = [(5, 2), (1, 14), (10, 15)]
CRS = pytest.mark.parametrize(("option", "crs"), [("--out-crs 32633", "EPSG:32633"), ("", "EPSG:4326")])


@pytest.fixture(autouse=True)
def walk(tmp_path):
    for name in ("ridge.asc", "ridge.prj", "clinics.geojson"):
        shutil.copy(Path(__file__).parents[2] / "examples" / name, tmp_path)
    return gw.distance_field(gw.load(tmp_path / "ridge.asc", pace="tobler"), CLINICS, toward=True)


def read(name, crs):
    about, _, geometries, columns = pyogrio.raw.read(name)
    shapes = shapely.from_wkb(geometries)
    assert about["crs"] == crs
    assert shapely.is_valid(shapes).all()
    return shapes, dict(zip(about["fields"], columns, strict=True))


def covered(shapes, crs):
    """For each shape, the mask of the cells whose centres it holds."""
    rows, cols = np.mgrid[:12, :18]
    x, y = pyproj.Transformer.from_crs(32633, crs, always_xy=True).transform(512050 + 100 * cols, 5211150 - 100 * rows)
    return [shapely.contains_xy(shape, x, y).tolist() for shape in shapes]


@CRS
def test_one_command_writes_catchments(run, walk, option, crs):
    assert run(f"{WALK} --part nearest --out a.geojson {option}")[::2] == (0, "")
    shapes, table = read("a.geojson", crs)
    assert table["nearest"].tolist() == [0, 1, 2]
    assert covered(shapes, crs) == [(walk.nearest == index).tolist() for index in range(3)]
    if not option:
        assert shapely.contains(shapes, read("clinics.geojson", crs)[0]).all()


@CRS
@pytest.mark.parametrize(("contours", "uppers"), [("300,600", [300, 600]), ("300,", [300]), ("500", [500, 1000])])
def test_one_command_writes_isochrones(run, walk, option, crs, contours, uppers):
    assert run(f"{WALK} --contours {contours} --max-cost 1000 --out a.geojson {option}")[::2] == (0, "")
    shapes, table = read("a.geojson", crs)
    assert (table["lower"].tolist(), table["upper"].tolist()) == ([0, *uppers[:-1]], uppers)
    bands = zip([-1, *uppers], uppers, strict=False)
    assert covered(shapes, crs) == [((walk.distance > low) & (walk.distance <= high)).tolist() for low, high in bands]


def test_corridors_and_regions_are_polygons_too(run):
    status, out, _ = run("corridor ridge.asc --from 5,2 --to 1,14 --slack 9999 --json --out a.geojson --out-crs 4326")
    assert (status, covered(read("a.geojson", "EPSG:4326")[0], 4326)) == (0, [json.loads(out)["mask"]])
    assert run("regions ridge.asc --out a.geojson --out-crs 4326")[0] == 0
    assert np.all(covered(read("a.geojson", "EPSG:4326")[0], 4326))


def test_rioxarray_opens_a_tif_and_a_named_zarr(run, walk):
    assert run(f"{WALK} --out a.tif")[0] == run(f"{WALK} --out a.zarr --out-variable time_s")[0] == 0
    with rioxarray.open_rasterio("a.tif") as tif:
        for array in (tif[0], xarray.open_zarr("a.zarr", decode_coords="all")["time_s"]):
            assert (array.rio.crs, array.rio.bounds()) == ("EPSG:32633", (512000, 5210000, 513800, 5211200))
            np.testing.assert_allclose(array, walk.distance)


def test_the_flow_is_written(run, walk):
    assert run(f"{WALK} --part flow --out a.npy")[0] == 0
    assert np.load("a.npy").tolist() == walk.flow.tolist()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{WALK} --out a.geojson", "--contours 10"),
        (f"{WALK} --contours 300", "needs --out FILE.geojson"),
        (f"{WALK} --out a.png --out-crs 4326", "needs --out FILE.geojson"),
        (f"{WALK} --out a.tif --out-crs 4326", "keeps the map's own cells"),
        (f"{WALK} --out a.geojson --part nearest --out-crs mars", "isn't known"),
        (f"{WALK} --out a.zarr --out-variable ../v", "variable's name"),
        (f"{WALK} --part nearest --out clinics.geojson", "over the input"),
        ("corridor map.txt --out a.json --out-variable v", "in a .zarr"),
        ("regions map.txt --out a.geojson --out-crs 4326", "no CRS"),
    ],
)
def test_an_option_that_does_not_apply_is_refused_in_one_line(run, line, cause):
    status, _, error = run(line)
    assert (status, error.count("\n"), list(Path().glob("a.*"))) == (2, 1, [])
    assert cause in error


def test_a_path_is_written_in_the_crs_asked_for(run):
    line = "path ridge.asc --from 5,2 --to 10,15 --out-crs 4326"
    assert run(line + " --out route.geojson")[0] == 0
    (route,), _ = read("route.geojson", "EPSG:4326")
    start = pyproj.Transformer.from_crs(32633, 4326, always_xy=True).transform(512250, 5210650)
    assert route.coords[0] == pytest.approx(start, abs=1e-7)
    for out in ("", " --out route.png"):
        assert "needs --out FILE.geojson" in run(line + out)[2]


def test_a_site_with_no_cell_keeps_its_number(run):
    sites = json.loads(Path("clinics.geojson").read_text())
    sites["features"][-1]["geometry"]["coordinates"] = [0, 0]
    Path("some.geojson").write_text(json.dumps(sites))
    assert run("field ridge.asc --pace tobler --from some.geojson --from 11,0 --part nearest --out n.npy")[0] == 0
    assert np.load("n.npy")[11, 0] == 3
    run("matrix ridge.asc --pace tobler --from some.geojson --out m.npy")
    assert np.isnan(np.load("m.npy")).tolist() == [[False, False, True], [False, False, True], [True, True, True]]


def test_a_mistyped_name_leaves_a_raster_a_raster(run, walk):
    gw.save("time.tif", walk)
    for flags in ("--pace tobler --from clinics.geojsn", "--costs values --from water", "--from clinics.shx --costs 1"):
        assert "--from: the map has no" in run(f"field time.tif {flags}")[2]


def test_a_store_is_read_into_memory_for_what_chunks_cannot_do(run, walk):
    ridge = gw.load("ridge.asc", pace="tobler")
    gw.save("ridge.zarr", np.loadtxt("ridge.asc", skiprows=6), like=ridge, variable="height")
    assert run(WALK.replace("ridge.asc", "ridge.zarr --variable height") + " --out time.npy")[0] == 0
    np.testing.assert_allclose(np.load("time.npy"), walk.distance)


def test_flags_say_what_a_raster_does_not(run):
    Path("h.asc").write_text("ncols 3\nnrows 1\nxllcorner 8\nyllcorner 60\ncellsize 0.0008\n0 10 7")

    def answer(flags):
        status, out, err = run(f"path h.asc --from 0,0 --to 0,1 --json {flags}")
        return err if status else json.loads(out)["cost"]

    assert "--crs 4326" in answer("--pace naismith")
    assert answer("--pace naismith --crs 4326 --height-unit ft") == pytest.approx(0.72 * 44.64 + 6 * 3.048, rel=1e-3)
    assert "--costs 1" in answer("--walls 7")
    assert answer("--walls 7 --costs 1") == pytest.approx(0.0008)
    assert "other=1" in answer("--costs 10=3")
    assert answer("--costs 10=3,other=1") == pytest.approx(0.0016)
