"""Maps of extreme shapes, and cells that aren't square."""

import io

import numpy as np
import pytest
from PIL import Image

import gridwave as gw
from gridwave.render.images import comparison, writers
from gridwave.render.images.legend import MARGIN
from gridwave.render.model import colours
from gridwave.render.page import comparison_page
from gridwave.render.scene import Scene
from render.test_page import view

LONG = 70_000  # more pixels than a GIF can have on a side
SHAPES = [(1, 1), (1, LONG), (LONG, 1), (1, 1, 1), (1, 1, LONG), (LONG, 1, 1)]


def written(write, *arguments):
    file = io.BytesIO()
    write(*arguments, file)
    return file


def results_on(grid):
    first, last = (0,) * len(grid.shape), tuple(side - 1 for side in grid.shape)
    path, field = gw.shortest_path(grid, first, last, trace=True), gw.distance_field(grid, [first, last])
    return [
        {"path": path},
        {"path": [path, [first, last]], "field": field, "part": "flow"},
        {"field": field, "part": "nearest", "mask": [first], "points": [last]},
        {"regions": gw.label(grid)},
        {"plan": gw.plan_agents(grid, [first], [tuple(min(at, 1) for at in last)])},
    ]


@pytest.mark.filterwarnings("ignore:The map is reduced")
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_every_format_holds_any_shape(shape, monkeypatch):
    for name in ("WAVE_FRAMES", "ROUTE_FRAMES"):
        monkeypatch.setattr(writers, name, 1)
    monkeypatch.setattr(comparison, "_FRAMES", 2)
    grid = gw.Grid(np.ones(shape, bool), moves=2 * len(shape))
    results = results_on(grid)
    pictures, scenes = [gw.draw(grid, **result) for result in results], [Scene(grid, results[0]["path"])]
    images = [written(picture._write, kind) for picture in pictures for kind in (".png", ".gif")]
    for file in (*images, written(comparison.write_png, scenes), written(comparison.write_gif, scenes)):
        with Image.open(file) as image:
            assert max(image.size) < 3000
    for file in (*(written(each._write, ".html") for each in pictures), written(comparison_page.write_page, scenes)):
        assert file.tell() < 5e6
    assert "S" in str(pictures[0])


def pixels_of(picture):
    return np.asarray(Image.open(written(picture._write, ".png")))[MARGIN:-MARGIN, MARGIN:-MARGIN]


def test_a_strip_is_thick_enough_to_show_its_route():
    strip = gw.Grid(np.ones((1, LONG), bool))
    pixels = pixels_of(gw.draw(strip, path=gw.shortest_path(strip, (0, 0), (0, LONG - 1))))
    assert {colours.FLOOR, colours.ROUTE} <= set(map(tuple, pixels[:, 1000].tolist()))


@pytest.mark.parametrize(("spacing", "size"), [((2, 1), (192, 144)), ((1, 2.5), (96, 360)), ((100, 1), (1000, 75))])
def test_a_flat_map_keeps_the_proportions_of_its_spacing(spacing, size):
    assert pixels_of(gw.draw(gw.Grid(np.ones((2, 3), bool), spacing=spacing))).shape[:2] == size


def test_a_fence_is_as_long_as_the_side_of_its_cell():
    grid = gw.Grid(np.ones((3, 3), bool), spacing=(2, 1)).with_fences([(1, 0), (1, 2)], [(1, 1), (2, 2)])
    is_wall = (pixels_of(gw.draw(grid)) == colours.WALL).all(axis=2)
    assert is_wall[:, 48].sum() == pytest.approx(96, abs=6)
    assert is_wall[192, 60:].sum() == pytest.approx(48, abs=6)


def test_the_page_keeps_them_too(show):
    page = show(gw.draw(gw.Grid(np.ones((2, 3), bool), spacing=(2, 1))))
    (scale, x, y), box = view(page), page.locator("#map").bounding_box()
    page.mouse.move(box["x"] + x + 2.5 * scale, box["y"] + y + 1.9 * scale)
    assert page.inner_text("#cell") == "cell (0, 2)"
