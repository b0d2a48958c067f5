"""Coordinates in other systems, and shapes as cells."""

import json
import sys
import warnings

import numpy as np
import pyproj
import pytest
import shapely
from support import seeds

import gridwave as gw

UTM = gw.Frame((100, 0, 500_000, 0, -100, 5_001_000), crs="EPSG:32633")
TO_DEGREES = pyproj.Transformer.from_crs(32633, 4326, always_xy=True).transform
FRAME = gw.Grid(np.ones((10, 12), bool), frame=UTM).frame
PLAIN = gw.Grid(np.ones((4, 6), bool), frame=gw.Frame((1, 0, 0, 0, 1, 0))).frame


def frame_of(shape, transform, crs):
    return gw.Grid(np.ones(shape, bool), frame=gw.Frame(transform, crs=crs)).frame


def collection(*shapes, **members):
    features = [
        {"type": "Feature", "properties": {}, "geometry": shape and shape.__geo_interface__} for shape in shapes
    ]
    return {"type": "FeatureCollection", "features": features, **members}


def step_down(crs, size):
    grid = gw.Grid(np.ones((2, 1), bool), frame=gw.Frame((size, 0, 0, 0, -size, size), crs=crs))
    return gw.shortest_path(grid, (0, 0), (1, 0)).cost


def test_a_step_is_measured_on_its_own_globe_in_its_own_unit():
    assert step_down("IAU_2015:30100", 0.01) == pytest.approx(303.23, abs=0.01)
    assert step_down("EPSG:4326", 0.01) == pytest.approx(1105.74, abs=0.01)
    clarke = pyproj.CRS(4807).get_geod().inv(0, -0.0045, 0, 0.0045)[2]
    for grads in ("EPSG:4807", pyproj.CRS(4807), pyproj.CRS(4807).to_wkt(), pyproj.CRS(4807).to_wkt("WKT1_ESRI")):
        assert step_down(grads, 0.01) == pytest.approx(clarke, rel=1e-8)


def test_a_crs_may_be_named_but_is_never_guessed():
    assert step_down("WGS84", 0.01) == step_down({"proj": "longlat", "datum": "WGS84"}, 0.01) == step_down(4326, 0.01)
    with pytest.raises(gw.GridwaveError, match="'mars' isn't known"):
        step_down("mars", 0.01)


def test_a_crs_needs_the_geo_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyproj", None)
    with pytest.raises(ImportError, match=r"gridwave\[geo\]"):
        step_down("EPSG:4283", 0.01)  # which no other test has left in the cache


def test_the_nearest_open_cell_on_the_moon():
    mask = np.zeros((400, 2000), bool)
    mask[390, 0] = mask[0, 420] = True
    grid = gw.Grid(mask, frame=gw.Frame((0.01, 0, 0, 0, -0.01, 2), crs="IAU_2015:30100"))
    assert grid.nearest_open((0, 0)) == (390, 0)


def test_a_longitude_has_other_names():
    pacific = frame_of((2, 60), (1, 0, 160, 0, -1, 2), "EPSG:4326")
    assert pacific.to_cell(-160, 1.5) == pacific.to_cell(200, 1.5) == pacific.to_cell(-160, 1.5, crs=4326) == (0, 40)
    assert pacific.rasterize(shapely.box(-162, 0, -160, 1)).nonzero()[1].tolist() == [38, 39]
    globe = frame_of((1, 360), (1, 0, 0, 0, -1, 1), "EPSG:4326")
    assert globe.rasterize(shapely.box(-2, 0, 1, 1)).nonzero()[1].tolist() == [0, 358, 359]
    across = shapely.box(720_000, 0, 950_000, 111_000)  # from 179 east to 179 west
    assert globe.rasterize(across, crs=32660).nonzero()[1].tolist() == [179, 180]
    with pytest.raises(IndexError, match="outside"):
        pacific.to_cell(0, 1)


def test_a_point_in_longitude_and_latitude():
    assert FRAME.to_cell(*TO_DEGREES(500_350, 5_000_250), crs=4326) == (7, 3)
    assert FRAME.to_cell(*TO_DEGREES([500_350] * 2, [5_000_250, 5_000_950]), crs="EPSG:4326").tolist() == [
        [7, 3],
        [0, 3],
    ]
    for call, cause in (
        (lambda: FRAME.to_cell(45, 15, crs=4326), "in the map's own CRS"),
        (lambda: FRAME.to_cell(15, 145, crs=4326), "Longitude comes before latitude"),
        (lambda: FRAME.to_cell(15, 45, crs="nowhere"), "nowhere"),
        (lambda: PLAIN.to_cell(15, 45, crs=4326), "no CRS"),
    ):
        with pytest.raises(gw.GridwaveError, match=cause):
            call()


@seeds(20)
def test_a_polygon_gets_the_cells_whose_centres_it_covers(seed):
    rng = np.random.default_rng(seed)
    frame = frame_of((20, 30), (2, seed % 3, 5, seed % 2, -3, 7), None)
    centres = frame.to_world(np.ones((20, 30), bool))
    middles = centres[rng.integers(len(centres), size=3)] + rng.random((3, 2))
    rings = [shapely.Point(middle).buffer(rng.uniform(9, 20)) - shapely.Point(middle).buffer(3) for middle in middles]
    expected = np.max([shapely.contains_xy(ring, *centres.T) * label for label, ring in enumerate(rings, 1)], axis=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # one may lie under another
        labels = frame.rasterize(rings)
    assert (labels.dtype, labels.ravel().tolist()) == (np.int32, expected.tolist())


@seeds(20)
def test_a_line_takes_every_cell_that_it_touches(seed):
    line = shapely.LineString(np.random.default_rng(seed).uniform(-2, 7, (5, 2)))
    rows, cols = np.indices((4, 6))
    assert (PLAIN.rasterize(line) == shapely.intersects(line, shapely.box(cols, rows, cols + 1, rows + 1))).all()


@pytest.mark.parametrize("ends", [[(0.5, 0.5), (3.5, 3.5)], [(0.5, 3.5), (3.5, 0.5)], [(-1e8, -1e8), (3.5, 3.5)]])
def test_a_line_through_corners_is_joined_by_sides(ends):
    cells = PLAIN.rasterize(shapely.LineString(ends)) > 0
    assert (cells.sum(), gw.label(cells, connectivity=4).count) == (7, 1)


def test_a_side_is_straight_in_the_crs_of_its_shape():
    frame = frame_of((60, 130), (20_000, 0, -2_200_000, 0, -20_000, 3_400_000), "EPSG:5070")
    east, north = pyproj.Transformer.from_crs(5070, 4326, always_xy=True).transform(
        *frame.to_world(np.ones((60, 130), bool)).T
    )
    inside = (east > -120) & (east < -95) & (north > 45) & (north < 49)
    assert inside.sum() > 2000
    assert (frame.rasterize(shapely.box(-120, 45, -95, 49), crs=4326).ravel() != inside).sum() <= 1


def test_shapes_with_a_crs_need_a_map_with_one(tmp_path):
    (tmp_path / "a.asc").write_text("ncols 2\nnrows 1\nxllcorner 500000\nyllcorner 5000000\ncellsize 100\n1 1")
    site = collection(shapely.Point(TO_DEGREES(500_150, 5_000_050)), crs={"properties": {"name": "EPSG:4326"}})
    with pytest.raises(gw.GridwaveError, match=r"the map has no CRS.*crs="):
        gw.load(tmp_path / "a.asc").frame.rasterize(site)
    assert gw.load(tmp_path / "a.asc", crs=32633).frame.rasterize(site).tolist() == [[0, 1]]


def test_every_kind_of_shape_gets_a_cell():
    shapes = [
        shapely.Point(0, 0, 9),
        shapely.box(2.1, 0.1, 2.2, 0.2),
        shapely.LineString([(0.5, 2.5), (2.5, 2.5)]),
        shapely.MultiPoint([(5.5, 0.5), (5.5, 1.5)]),
        shapely.GeometryCollection([shapely.box(3.6, 3.1, 4.1, 3.2), shapely.LineString([(0.1, 3.1), (0.2, 3.2)])]),
    ]
    expected = [[1, 0, 2, 0, 0, 4], [0, 0, 0, 0, 0, 4], [3, 3, 3, 0, 0, 0], [5, 0, 0, 5, 0, 0]]
    assert PLAIN.rasterize(shapes).tolist() == PLAIN.rasterize(collection(*shapes)).tolist() == expected


def test_a_shape_that_gets_no_cell_is_warned_of():
    with pytest.warns(UserWarning, match="1 of 2 shapes .* under later ones; the first is shape 0"):
        assert PLAIN.rasterize([shapely.box(1.1, 1.1, 1.2, 1.2), shapely.box(0, 0, 3, 3)])[1, 1] == 2
    with pytest.warns(UserWarning, match="2 of 3 shapes .* outside the map.* shape 0"):
        assert PLAIN.rasterize(collection(None, shapely.Point(9, 9), shapely.Point(1, 1)))[1, 1] == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_whose_coordinates_they_are(tmp_path, encoding):
    file, own, degrees = tmp_path / "a.geojson", shapely.Point(500_350, 5_000_250), TO_DEGREES(500_350, 5_000_250)

    def cell(shapes, **options):
        return np.argwhere(FRAME.rasterize(shapes, **options)).tolist()

    def written(document):
        file.write_text(json.dumps(document | {"name": "Café"}, indent=1, ensure_ascii=False), encoding, newline="\r\n")
        return file

    assert cell(own) == cell(collection(own)) == cell(shapely.Point(degrees), crs=4326) == [[7, 3]]
    assert cell(written(collection(shapely.Point(degrees)))) == cell(written(collection(own)), crs=32633) == [[7, 3]]
    for name in ("urn:ogc:def:crs:EPSG::32633", "EPSG:32633", "http://www.opengis.net/def/crs/EPSG/0/32633"):
        assert cell(written(collection(own, crs={"type": "name", "properties": {"name": name}}))) == [[7, 3]]

    class Table:
        __geo_interface__, crs = collection(shapely.Point(degrees)), pyproj.CRS(4326)

    assert cell(Table()) == [[7, 3]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"type": "Point",\n', "a.geojson: line 2"),
        ('{"type": "Circle", "coordinates": [1, 2]}', "Shape 0 isn't"),
        ('{"type": "Polygon", "coordinates": [[[1, 2], [3]]]}', "Shape 0 isn't"),
        ('{"type": "Point", "coordinates": [NaN, 2]}', "Shape 0 isn't"),
        ('{"type": "Point", "coordinates": [1, 2], "crs": {"properties": {"name": "/a/file"}}}', "must name a CRS"),
        ('{"type": "LineString", "coordinates": [[1, 1], [1e300, 2]]}', "too far"),
        ("7", "must be GeoJSON"),
    ],
)
def test_broken_shapes_are_named(tmp_path, text, cause):
    (tmp_path / "a.geojson").write_text(text)
    with pytest.raises(gw.GridwaveError, match=cause):
        PLAIN.rasterize(tmp_path / "a.geojson")
