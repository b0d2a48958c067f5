"""Images of rasters and of many routes, and what their legends say."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

import gridwave as gw
from gridwave.cli import main
from gridwave.errors import InputError
from gridwave.render.images.legend import MARGIN
from gridwave.render.model import colours


@pytest.fixture
def words(monkeypatch):
    """All that is written on any image."""
    written, write = [], ImageDraw.ImageDraw.text
    monkeypatch.setattr(
        ImageDraw.ImageDraw,
        "text",
        lambda pen, at, text, *a, **k: written.append(text) or write(pen, at, text, *a, **k),
    )
    return written


@pytest.fixture
def pixels(tmp_path):
    """The PNG of a picture or a command, from the corner of its map."""

    def of(*what):
        file = tmp_path / "a.png"
        if isinstance(what[0], str):
            with pytest.raises(SystemExit, match=r"^0$"):
                main([*map(str, what), "--out", str(file)])
        else:
            what[0].save(file)
        with Image.open(file) as image:
            return np.asarray(image, int)[MARGIN:, MARGIN:-MARGIN]

    return of


@pytest.fixture
def raster(tmp_path):
    file = tmp_path / "map.asc"
    file.write_text("ncols 4\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value -9999\n1 7 4 -9999\n")
    return file


def test_a_legend_is_a_key_to_what_is_drawn(raster, pixels, words):
    image = pixels("regions", raster, "--walls", 7, "--costs", "values")
    assert [word for word in words if not word.isdigit()] == ["region 1", "region 2", "no data", "wall"]
    assert list(map(tuple, image[5, [5, 53, 149]])) == [colours.AREAS[0], colours.WALL, colours.NO_DATA]


def test_a_burnt_wall_has_data(raster, pixels, tmp_path):
    (tmp_path / "wall.geojson").write_text('{"type": "Point", "coordinates": [15, 5]}')
    image = pixels("field", raster, "--from", "0,0", "--burn", f"{tmp_path}/wall.geojson:wall")
    assert list(map(tuple, image[5, [53, 149]])) == [colours.WALL, colours.NO_DATA]


def test_walking_time_has_its_unit(raster, pixels, words):
    pixels("field", raster, "--pace", "tobler", "--from", "0,0", "--contours", 5)
    assert {"time (s)", "Contours every 5 s", "no data"} <= set(words)


def test_a_large_distance_keeps_its_whole_digits(pixels, words):
    grid = gw.Grid.from_cost(np.full((1, 2), 13176.8))
    picture = gw.draw(grid, field=gw.distance_field(grid, (0, 0)))
    pixels(picture)
    assert str(picture).split()[1] == words[1] == "13177"


def test_a_map_in_degrees_is_true_at_its_middle(pixels):
    frame = gw.Frame((0.001, 0, 10, 0, -0.001, 37.005), crs=4326)
    image = pixels(gw.draw(gw.Grid(np.ones((10, 10), bool), frame=frame)))[:-MARGIN]
    assert image.shape[1] / image.shape[0] == pytest.approx(np.cos(np.radians(37)), abs=0.01)


@pytest.mark.parametrize(("contours", "edges"), [(2, [3, 5]), ([1, 4], [2, 5])])
def test_contours_run_where_bands_meet(pixels, contours, edges):
    grid = gw.parse("......")
    field = gw.distance_field(grid, (0, 0))
    plain, lined = (pixels(gw.draw(grid, field=field, contours=each))[3] for each in (None, contours))
    assert np.unique(np.rint(np.flatnonzero((plain != lined).any(axis=1)) / 48)).tolist() == edges


def test_contours_are_refused_where_they_cant_be_drawn(tmp_path):
    grid = gw.parse("...")
    field = gw.distance_field(grid, (0, 0))
    for shown in ({"contours": 2}, {"field": field, "part": "flow", "contours": 2}, {"field": field, "contours": 0}):
        with pytest.raises(InputError, match="contours"):
            gw.draw(grid, **shown)
    with pytest.raises(InputError, match="contours"):
        gw.draw(grid, field=field, contours=2).save(tmp_path / "a.txt")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("count", [0, 2, 8])
def test_a_route_runs_out_to_both_wrapped_edges(pixels, count):
    grid = gw.Grid(np.ones((3, 9), bool), moves=gw.Moves(4, wrap=True))
    path = gw.shortest_path(grid, (1, 1), (1, 7))
    image = pixels(gw.draw(grid, path=[path] * count or path))[62:82]
    is_inked = (image.sum(axis=2) < 450).any(axis=0)
    assert is_inked[[1, 216, 430]].tolist() == [True, False, True]


def test_the_least_of_many_routes_stands_out_from_any_cost(pixels):
    grid = gw.Grid.from_cost(np.tile(np.arange(1.0, 201), (200, 1)))
    image = pixels(gw.draw(grid, path=[[(row, 0), (row, 199)] for row in range(10, 200, 25)]))
    across = image[44:62, 50:950]
    assert (np.abs(across - colours.TRAFFIC[0]).max(axis=2).min(axis=0) < 10).all()
    assert (np.ptp(across @ (0.299, 0.587, 0.114), axis=0) > 90).all()


def test_hundreds_of_jump_points_are_still_discs(pixels):
    is_open = np.ones((250, 250), bool)
    is_open[5:150:16, 5:150:16] = is_open[:-1, 200] = False
    grid = gw.Grid(is_open, moves="octile")
    path = gw.shortest_path(grid, (0, 0), (0, 249), method="jps", trace=True)
    assert 300 < len(path.trace) < 2000
    image = pixels(gw.draw(grid, path=path))
    row, col = path.trace[len(path.trace) // 2] * 4 + 2
    assert (image[row - 4 : row + 4, col - 4 : col + 4] != colours.FLOOR).any(axis=2).all()
