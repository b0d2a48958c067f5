"""Heights and friction from files."""

import json
from pathlib import Path

import numpy as np
import pytest

import gridwave as gw

PLACE = (10, 0, 100, 0, -10, 220)


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tif(name, values, *, crs="EPSG:26910", place=PLACE, unit=None, nodata=None):
    rasterio, bands = pytest.importorskip("rasterio"), np.array(values, np.int16, ndmin=3)
    profile = {"crs": crs, "transform": rasterio.Affine(*place), "nodata": nodata, "dtype": "int16"}
    with rasterio.open(name, "w", "GTiff", *bands.shape[::-1], **profile) as raster:
        raster.write(bands)
        if unit:
            raster.units = [unit]
    return name


def times(grid):
    return gw.distance_field(grid, (0, 0)).distance[0].tolist()


@pytest.mark.parametrize("name", ["h.csv", "h.json", "h.npy", "h.asc", "h.tif"])
def test_numbers_in_any_format_are_heights(name):
    heights = [[-2, -1, 7]]
    Path("h.json").write_text(json.dumps(heights))
    if name != "h.json":
        gw.save(name, heights, like=[[True] * 3])
    grid = gw.load(name, pace="naismith", nodata=7)
    assert times(grid) == pytest.approx([0, 6.72, np.inf])
    assert grid.moves == gw.Moves("octile")


@pytest.mark.parametrize(
    ("stated", "metres"),
    [
        ({}, 1),
        ({"unit": "ft"}, 0.3048),
        ({"unit": "ft NAVD88"}, 0.3048),
        ({"unit": "metres above sea level"}, 1),
        ({"unit": "m a.s.l."}, 1),
        ({"unit": "Centimetres"}, 0.01),
        ({"crs": "EPSG:26910+6360"}, 1200 / 3937),
        ({"crs": "EPSG:26910+5715"}, -1),  # depths
    ],
)
def test_a_pace_takes_heights_in_metres(stated, metres):
    name = tif("h.tif", [[0, 5]], **stated)
    assert times(gw.load(name, pace="tobler"))[1] == pytest.approx(6 * np.exp(3.5 * abs(metres / 2 + 0.05)))
    assert times(gw.load(name, pace=np.abs))[1] == pytest.approx(5 * abs(metres))


def test_an_arcinfo_projection_file_gives_the_unit():
    def seconds(height, unit):
        Path("h.asc").write_text(f"ncols 2\nnrows 1\nxllcorner 5e5\nyllcorner 4e6\ncellsize 30\n0 {height}")
        Path("h.prj").write_text(f"Projection UTM\nZone 17\nDatum NAD83\nZunits {unit}\nUnits METERS\nParameters\n")
        return gw.shortest_path(gw.load("h.asc", pace="tobler"), (0, 0), (0, 1)).cost

    assert seconds(10, "FEET") == pytest.approx(seconds(3.048, "NO"))


def test_a_projection_file_gives_the_unit_and_matches_the_frictions_crs():
    gw.save("h.asc", [[0, 5]], like=gw.load(tif("h.tif", [[0, 5]], crs="EPSG:26910+8228")))
    grid = gw.load("h.asc", pace="naismith", friction=tif("f.tif", [[2, 2]]))
    assert times(grid)[1] == pytest.approx(2 * (7.2 + 6 * 5 * 0.3048))


@pytest.mark.parametrize(
    ("stated", "cause", "run"),
    [({"unit": "cubits"}, "cubits", 10), ({"unit": "m/s"}, "m/s", 10), ({"crs": "EPSG:2222"}, "no unit", 3.048)],
)
def test_heights_of_an_unsure_unit_ask_for_it(stated, cause, run):
    name = tif("h.tif", [[0, 5]], **stated)
    with pytest.raises(gw.GridwaveError, match=f"{cause}.*height_unit="):
        gw.load(name, pace="naismith")
    assert times(gw.load(name, pace="naismith", height_unit="ft"))[1] == pytest.approx(0.72 * run + 6 * 5 * 0.3048)
    assert times(gw.load(name, pace=np.abs, height_unit="m"))[1] == pytest.approx(5 * 10 / run)
    with pytest.raises(gw.GridwaveError, match="height_unit= must be a length"):
        gw.load(name, height_unit="hands")


def test_heights_in_what_may_be_degrees_ask_for_a_crs():
    Path("h.asc").write_text("ncols 2\nnrows 1\nxllcorner 8\nyllcorner 60\ncellsize 0.0008\n7 7")
    with pytest.raises(gw.GridwaveError, match=r"crs=4326.*spacing=\(0.0008, 0.0008\)"):
        gw.load("h.asc", pace="naismith")
    assert times(gw.load("h.asc", pace="naismith", crs=4326))[1] == pytest.approx(0.72 * 44.64, rel=1e-3)
    assert times(gw.load("h.asc", pace="naismith", spacing=(0.0008, 0.0008)))[1] == pytest.approx(0.72 * 0.0008)
    for options, cause in (({"crs": "nowhere"}, "isn't known"), ({"crs": 4326, "spacing": 1}, "not both")):
        with pytest.raises(gw.GridwaveError, match=cause):
            gw.load("h.asc", **options)


@pytest.mark.parametrize("is_friction", [False, True])
def test_no_class_of_a_raster_is_priced_by_a_guess(is_friction):
    cover, flat = tif("c.tif", [[11, 41, 999, -1]], nodata=-1), tif("h.tif", [[0] * 4])

    def cost(**options):
        grid = gw.load(flat, friction=cover, **options) if is_friction else gw.load(cover, **options)
        return (np.where(grid.passable, 1, np.inf) if grid.cost is None else grid.cost)[0, :3].tolist()

    with pytest.raises(gw.GridwaveError, match=r"\(11, 41\).*costs='values'.*costs=1"):
        cost(walls=[999])
    assert cost(walls=[999], costs="values") == [11, 41, np.inf]
    assert cost(walls=[999], costs=1) == [1, 1, np.inf]
    assert cost(walls=[7], costs=1) == [1, 1, 1]
    assert cost(walls="41-999") == [1, np.inf, np.inf]
    with pytest.raises(gw.GridwaveError, match=r"no price: 11, 999\..*'other': 1"):
        cost(costs={41: 3})
    assert cost(costs={41: 3, "other": 2}) == [2, 3, 2]
    assert cost(costs={41: 3, 11: 9}, walls=[999]) == [9, 3, np.inf]


def test_the_moves_apply_to_heights():
    grid = gw.load(tif("h.tif", [[0, 9, 9, 1]]), pace=lambda slopes: 1 + slopes**2, moves=4, wrap=True, max_slope=0.5)
    assert times(grid) == pytest.approx([0, np.inf, np.inf, 10.1])


@pytest.mark.parametrize(
    ("options", "friction"),
    [
        ({}, [1, 2, 3, np.inf, np.inf]),
        ({"costs": {2: 5, "other": 1}}, [1, 5, 1, np.inf, np.inf]),
        ({"walls": [3], "costs": 1}, [1, 1, np.inf, np.inf, np.inf]),
        ({"walls": [2], "costs": "values"}, [1, np.inf, 3, np.inf, np.inf]),
    ],
)
def test_friction_is_values_or_priced_classes(options, friction):
    heights = tif("h.tif", [[3, 2, 0, 0, -1]], nodata=-1)
    for given in (Path(tif("f.tif", [[1, 2, 3, -9, 1]], nodata=-9)), np.ma.masked_less([[1, 2, 3, -9, 1]], 0)):
        assert gw.load(heights, friction=given, **options).cost.tolist() == [friction]


@pytest.mark.parametrize(
    ("values", "stated", "cause"),
    [
        ([[1, 1]], {"place": (10, 0, 905, 0, -10, 220)}, "friction.*misses the map"),
        ([[1, 1]], {"crs": "EPSG:26911"}, "friction.*misses the map"),
        ([[1, -1]], {}, "friction.*negative"),
        ([[[1, 1]], [[1, 1]]], {}, "f.tif.*file of its own"),
    ],
)
def test_bad_friction_is_refused_by_its_cause(values, stated, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.load(tif("h.tif", [[0, 5]]), friction=tif("f.tif", values, **stated))


@pytest.mark.parametrize(
    ("place", "friction"),
    [(PLACE, [2, 3]), ((10, 0, 108, 0, -10, 220), [np.inf, 2]), ((30, 0, 100, 0, -30, 220), [2, 2])],
)
def test_friction_on_another_grid_is_resampled(place, friction):
    assert gw.load(tif("h.tif", [[0, 5]]), friction=tif("f.tif", [[2, 3, 4]], place=place)).cost.tolist() == [friction]
    with pytest.raises(gw.GridwaveError, match=r"another grid.*shape is \(1, 3\)"):
        gw.load("h.tif", friction=np.ones((1, 3)))


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("hill.asc", {"walls": [100]}, "friction raster"),
        ("hill.asc", {"charge": "enter"}, "charge= doesn't apply to heights"),
        ("hill.asc", {"friction": "absent.tif"}, "the friction, absent.tif"),
        ("flat.pgm", {}, "can't hold heights"),
    ],
)
def test_what_heights_refuse(examples, name, options, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.load(examples / name, pace="tobler", **options)


def test_friction_may_spell_the_same_crs_another_way():
    heights = tif("h.tif", [[0, 5]])
    crs = "+proj=tmerc +lon_0=-123 +k=0.9996 +x_0=500000 +ellps=GRS80"  # UTM's zone 10
    assert gw.load(heights, friction=tif("f.tif", [[2, 3]], crs=crs)).cost.tolist() == [[2, 3]]
