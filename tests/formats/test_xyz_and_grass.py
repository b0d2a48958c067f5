"""Rasters written as a list of points, or under GRASS's header."""

import numpy as np
import pytest

import gridwave as gw

POINTS = "0 10 5/10 10 6/0 0 5/10 0 6"
HEADER = "north: 100/south: 0/east: 150/west: 0/rows: 2/cols: 3/"


@pytest.fixture
def load(tmp_path):
    def call(name, text, **options):
        (tmp_path / name).write_text(text.replace("/", "\n"), "utf-8")
        return gw.load(tmp_path / name, **options)

    return call


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("d.xyz", POINTS),
        ("d.xyz", "x y z/10 0 6/0 0 5//0 10 5/10 10 6/"),
        ("d.csv", "X,Y,Z/" + POINTS.replace(" ", ",")),
        ("d.csv", '\ufeff"x";"y";"z"/' + POINTS.replace(" ", ",0;") + "/;;"),
        ("d.csv", "Survey/id,Z,Y,X,/a,5,10,0,/b,6,10,10,/c,5,0,0,/d,6,0,10,"),
        ("d.txt", "X\tY\tZ/" + POINTS.replace(" ", "\t")),
    ],
)
def test_points_make_a_raster(load, name, text):
    grid = load(name, text)
    assert (grid.cost.tolist(), grid.frame.transform) == ([[5, 6], [5, 6]], (10, 0, -5, 0, -10, 15))
    assert load(name, text, pace="tobler").shape == (2, 2)


@pytest.mark.parametrize("last", ["", "/10,0,", "/10,0,nan"])
def test_a_missing_point_is_a_wall(load, last):
    assert load("d.xyz", "0,10,5/10,10,0/0,0,5" + last).cost.tolist() == [[5, 0], [5, np.inf]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("d.xyz", POINTS + "/14 0 1", "even grid"),
        ("d.xyz", POINTS + "/0 0 1", "different values"),
        ("d.xyz", POINTS + "/20 0", "three numbers"),
        ("d.xyz", "x y z/", "three numbers"),
        ("d.asc", HEADER + "1 2 3/4 5", "holds 5"),
        ("d.asc", HEADER + "1 2 3/4 5 x", "isn't a number"),
        ("d.asc", HEADER.replace("west: 0/", "") + "1 2 3/4 5 6", "needs west"),
    ],
)
def test_faulty_files(load, name, text, message):
    with pytest.raises(gw.GridwaveError, match=message):
        load(name, text)


@pytest.mark.parametrize("name", ["d.asc", "d.txt"])
def test_a_grass_raster(load, name):
    grid = load(name, HEADER + "10 15 20/10 15 20")
    assert (grid.cost.tolist(), grid.frame.transform) == ([[10, 15, 20]] * 2, (50, 0, 0, 0, -50, 100))


@pytest.mark.parametrize(("line", "null"), [("", "*"), ("NULL: -9999/", "-9999.0"), ("null: NA/", "NA")])
def test_grass_nulls_and_multiplier(load, line, null):
    grid = load("d.asc", f"{HEADER}{line}multiplier: 2/1 {null} 3/4 5 0")
    assert grid.cost.tolist() == [[2, np.inf, 6], [8, 10, 0]]


def test_grass_in_degrees(load):
    frame = load("d.asc", "north: 1N/south: 0:30S/east: 1W/west: 4W/rows: 1/cols: 3/1 2 3").frame
    assert (frame.transform, frame.crs) == ((1, 0, -4, 0, -1.5, 1), "EPSG:4326")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("X,Y,Z\n0,0,1\n\n1,0,n/a\n2,0,3\n", "line 4: .* got '1,0,n/a'"),
        ("0 0 1\n1 0 2\nTotal 0 3", "line 3: .* got 'Total 0 3'"),
        ("X;Y;Z\n0;0;5,5\n1;0;1.200\n", "both commas and points, as in '1.200'"),
    ],
)
def test_a_faulty_value_is_named(tmp_path, text, cause):
    (tmp_path / "a.xyz").write_text(text)
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.load(tmp_path / "a.xyz")
