import json

import numpy as np
import pytest
import rasterio
import tifffile
import xarray

import gridwave as gw
from gridwave.formats.results import text_files as tables
from gridwave.formats.results.arrays import save_array
from gridwave.formats.results.targets import Target
from gridwave.grid.geo.frame import Spacing

COST = [[1, 2, np.inf], [4, 5.5, 6]]


def grid_with(transform=(2, 0, 10, 0, -3, 26)):
    return gw.Grid.from_cost(COST, frame=gw.Frame(transform, crs="EPSG:32612"))


@pytest.mark.parametrize(
    ("name", "transform"),
    [("a.tif", (2, 1, 10, 1, -3, 26)), ("a.asc", (2, 0, 10, 0, -2, 26)), ("a.ASC", (2, 0, 10, 0, -3, 26))],
)
def test_a_raster_keeps_its_place_and_marks_the_unreached(tmp_path, name, transform):
    grid = grid_with(transform)
    field, regions = gw.distance_field(grid, [(0, 0), (1, 2)]), gw.label(grid)
    for result, part, values in (
        (field, None, field.distance),
        (field, "nearest", field.nearest),
        (regions, None, regions.labels),
    ):
        gw.save(tmp_path / name, result, part=part)
        with rasterio.open(tmp_path / name) as raster:
            assert (raster.crs.to_epsg(), raster.transform[:6]) == (32612, transform)
            np.testing.assert_array_equal(raster.read_masks(1) > 0, grid.passable)
            np.testing.assert_allclose(raster.read(1)[grid.passable], values[grid.passable])
    assert gw.load(tmp_path / name).frame.transform == transform


def test_a_projection_follows_its_grid(tmp_path):
    gw.save(tmp_path / "a.asc", gw.label(grid_with()))
    (tmp_path / "a.prj").write_text("Projection UTM\nZone 17\nDatum NAD83\nUnits METERS\nParameters\n")
    gw.save(tmp_path / "a.tif", gw.label(gw.load(tmp_path / "a.asc")))
    assert gw.load(tmp_path / "a.tif").frame.crs.to_epsg() == 26917
    gw.save(tmp_path / "a.asc", gw.label([[1]]))
    assert gw.load(tmp_path / "a.asc").frame.crs is None


@pytest.mark.parametrize("beside", [["site.shp"], [], ["site.asc", "site.SHP"]])
@pytest.mark.parametrize("grid", [grid_with(), gw.Grid([[True]])])
def test_another_files_projection_is_not_taken_over(tmp_path, beside, grid):
    files = dict.fromkeys(beside, "old") | {"site.prj": rasterio.CRS.from_epsg(4326).to_wkt()}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(gw.GridwaveError, match=r"site\.prj, which belongs to another file.*another name"):
        gw.save(tmp_path / "site.asc", grid)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == files
    gw.save(tmp_path / "other.asc", grid)
    assert gw.load(tmp_path / "other.asc").passable.tolist() == grid.passable.tolist()


def test_a_projection_that_says_the_same_is_shared(tmp_path):
    (tmp_path / "site.prj").write_text(text := rasterio.CRS.from_epsg(32612).to_wkt(version="WKT1_ESRI"))
    gw.save(tmp_path / "site.asc", grid_with())
    assert (tmp_path / "site.prj").read_text() == text


@pytest.mark.parametrize("shape", [(2, 3, 4), (3, 4)])
@pytest.mark.parametrize(
    ("unit", "stated", "size"), [("mm", "mm", 2), ("µm", "µm", 2), ("nmi", "m", 3704), ("", "reference frame", 2)]
)
def test_a_tiff_states_the_unit_of_a_spacing(tmp_path, shape, unit, stated, size):
    shape = shape if unit else (2, 3, 4)  # with no unit, a flat map is a GeoTIFF
    target = Target(str(tmp_path / "a.tif"), "distance", len(shape), Spacing((2,) * len(shape), unit))
    save_array(target, np.ones(shape))
    with tifffile.TiffFile(target.file) as tiff:
        pixels = tifffile.xml2dict(tiff.ome_metadata)["OME"]["Image"]["Pixels"]
        assert (tiff.asarray().shape, pixels["PhysicalSizeX"], pixels["PhysicalSizeXUnit"]) == (shape, size, stated)


def test_a_south_up_raster_is_written_north_first(tmp_path):
    field = gw.distance_field(grid_with((2, 0, 10, 0, 2, 20)), (0, 0))
    gw.save(tmp_path / "a.asc", field)
    back = gw.load(tmp_path / "a.asc")
    assert (back.cost[::-1].tolist(), back.frame.transform) == (field.distance.tolist(), (2, 0, 10, 0, -2, 24))


def test_arrays_read_back_exactly(tmp_path):
    field = gw.distance_field(grid_with(), (0, 0), moves="octile")
    for name, read in (
        ("a.npy", np.load),
        ("a.csv", lambda file: np.loadtxt(file, delimiter=",")),
        ("a.zarr", lambda file: xarray.open_zarr(file)["distance"]),
    ):
        for _ in range(2):
            gw.save(tmp_path / name, field)
        np.testing.assert_array_equal(read(str(tmp_path / name)), field.distance)
    gw.save(tmp_path / "a.json", field)
    assert json.loads((tmp_path / "a.json").read_text())["distance"][0] == [0, 4, None]


def test_a_path_in_each_format(tmp_path):
    path = gw.shortest_path(grid_with(), (0, 0), (0, 1))
    for name in ("a.csv", "a.json", "a.geojson"):
        gw.save(tmp_path / name, path)
    assert (tmp_path / "a.csv").read_text() == "row,col,x,y\n0,0,11.0,24.5\n0,1,13.0,24.5\n"
    world, cells = [[11, 24.5], [13, 24.5]], [[0, 0], [0, 1]]
    expected = {"found": True, "cost": 4, "steps": 1, "length": 2, "cells": cells, "world": world}
    assert json.loads((tmp_path / "a.json").read_text()) == expected
    document = json.loads((tmp_path / "a.geojson").read_text())
    assert "crs" not in document
    assert document["features"][0]["geometry"]["coordinates"][0] == pytest.approx([-115.48865, 0.00022], abs=1e-5)
    gw.save(tmp_path / "a.geojson", path, crs=path.space.frame.crs)
    document = json.loads((tmp_path / "a.geojson").read_text())
    assert document["features"][0]["geometry"] == {"type": "LineString", "coordinates": world}
    assert document["crs"]["properties"]["name"].endswith("32612")


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(file, *_):
        file.write("half")
        raise OSError(28, "No space left on device")

    (tmp_path / "a.csv").write_text("old")
    monkeypatch.setattr(tables, "write_rows", fail)
    with pytest.raises(gw.GridwaveError, match=r"a\.csv: No space"):
        gw.save(tmp_path / "a.csv", gw.label([[1]]))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_what_a_format_cannot_hold_is_refused(tmp_path):
    with pytest.raises(ValueError, match="rotated"):
        gw.save(tmp_path / "a.asc", gw.label(grid_with((2, 1, 10, 1, -3, 26))))
    with pytest.raises(ValueError, match=r"\.geojson"):
        gw.save(tmp_path / "a.npy", gw.shortest_path([[True]], (0, 0), (0, 0)))


BEND = gw.parse("S.#\n#.G")
HILL = gw.Grid.from_cost([[1, 3, np.inf], [np.inf, 5, 7]], charge="mean", frame=gw.Frame((10, 0, 100, 0, -10, 220)))


@pytest.mark.parametrize(
    ("result", "text"),
    [
        (gw.shortest_path(BEND, (0, 0), (1, 2)), "row,col\n0,0\n0,1\n1,1\n1,2\n"),
        (gw.shortest_path(HILL, (0, 0), (0, 1)), "row,col,x,y\n0,0,105.0,215.0\n0,1,115.0,215.0\n"),
        (gw.distance_field(BEND, (0, 0)), "0,1,-1\n-1,2,3\n"),
        (gw.distance_field(HILL, (0, 0)), "0.0,20.0,inf\ninf,60.0,120.0\n"),
        (gw.label(gw.parse("S#G")), "1,0,2\n"),
    ],
)
def test_tables(tmp_path, result, text):
    gw.save(tmp_path / "out.csv", result)
    assert (tmp_path / "out.csv").read_bytes() == text.encode()


@pytest.mark.parametrize(
    ("result", "part", "nodata", "values"),
    [
        (gw.distance_field(HILL, (0, 0)), None, -9999, [[0, 20, -9999], [-9999, 60, 120]]),
        (gw.distance_field(HILL, (0, 0)), "nearest", -1, [[0, 0, -1], [-1, 0, 0]]),
        (gw.label(HILL), None, 0, [[1, 1, 0], [0, 1, 1]]),
    ],
)
def test_ascii_grids(tmp_path, result, part, nodata, values):
    gw.save(tmp_path / "out.asc", result, part=part)
    rows = [row.split() for row in (tmp_path / "out.asc").read_text().splitlines()]
    assert [row[0] for row in rows[:6]] == ["ncols", "nrows", "xllcorner", "yllcorner", "cellsize", "NODATA_value"]
    assert [float(row[1]) for row in rows[:6]] == [3, 2, 100, 200, 10, nodata]
    assert np.array(rows[6:], float).tolist() == values
