"""Volumes as text, pictures and animations."""

import pickle
import re

import numpy as np
import pytest
from PIL import Image

import gridwave as gw
from gridwave.grid.variants import with_marks
from gridwave.render.images.legend import MARGIN
from gridwave.render.images.panels import canvases_of
from gridwave.render.model import colours
from gridwave.render.model.blocks import Blocks
from gridwave.render.text import as_text


def volume_of(*layers, **options):
    return gw.Grid(np.array([[list(row) for row in layer.split("/")] for layer in layers]) != "#", **options)


BRIDGE = volume_of("..#../#####", "#...#/#####")
OVER = (0, 0, 0), (0, 0, 4)


def lines(picture):
    return str(picture).split("\n")


def colours_at(picture, cells, tmp_path, view=0):
    """The .png's pixels near the top left corners of cells, clear of their numbers."""
    picture.save(tmp_path / "a.png")
    canvases, image = canvases_of(picture._scene, 1000, 2048), Image.open(tmp_path / "a.png")
    left = sum(canvas.width for canvas in canvases[:view])
    places = canvases[view].centres(np.array(cells)) + np.array([MARGIN + left, MARGIN]) - 0.35 * canvases[view].scale
    return [image.getpixel(tuple(place)) for place in places.astype(int).tolist()]


def test_text_has_layers_side_by_side_and_marks_where_the_route_leaves_each():
    assert lines(gw.draw(BRIDGE, path=gw.shortest_path(BRIDGE, *OVER))) == [
        "Layer 0   Layer 1",
        "S>#*G     #**<#",
        "#####     #####",
        "Layer change (0, 0, 1) -> (1, 0, 1)",
        "Layer change (1, 0, 3) -> (0, 0, 3)",
    ]


def test_text_of_a_fields_parts_and_of_regions():
    field = gw.distance_field(BRIDGE, (0, 0, 0))
    assert lines(gw.draw(BRIDGE, field=field))[1] == "0 1 # 5 6   # 2 3 4 #"
    assert lines(gw.draw(BRIDGE, field=field, part="flow"))[1] == "o ← # + ←   # - ← ← #"
    assert lines(gw.draw(BRIDGE, field=gw.distance_field(BRIDGE, OVER), part="nearest"))[1].startswith("0 0 # 1 1")
    apart = volume_of(".####", "####.")
    assert lines(gw.draw(apart, regions=gw.label(apart)))[1] == "1 # # # #   # # # # 2"


def test_text_of_masks_points_links_and_marks():
    grid = with_marks(BRIDGE.with_links((0, 0, 0), (1, 0, 3), 1), {"door": np.array([(0, 0, 4)])})
    assert lines(gw.draw(grid, mask=[(1, 0, 1)], points=(0, 0, 3)))[1::2] == [
        "=.#!&     #%.=#",
        "Link (0, 0, 0) <-> (1, 0, 3)",
    ]


def test_waypoints_pass_through_the_layers_between_them():
    picture = gw.draw(volume_of(".......", ".......", "......."), path=[(0, 0, 0), (2, 0, 6)])
    assert lines(picture)[1] == "S>.....   ..**>..   .....*G"


def test_layers_wrap_to_the_width_and_colours_take_no_room():
    scene = gw.draw(np.ones((5, 1, 10), bool))._scene
    plain = as_text(scene, width=40)
    assert [line.count("Layer") for line in plain.split("\n")] == [3, 0, 0, 2, 0]
    assert re.sub(r"\x1b\[[0-9;]*m", "", as_text(scene, width=40, colour=True)) == plain


def test_the_terminals_wave_keeps_its_height():
    scene = gw.draw(np.ones((6, 2, 6), bool), field=gw.distance_field(np.ones((6, 2, 6), bool), (0, 0, 0)))._scene
    assert len({as_text(scene, until=until).count("\n") for until in (0, 5, 11, np.inf)}) == 1


def test_text_of_many_layers_is_a_projection():
    volume = np.ones((30, 2, 5), bool)
    volume[:, 1, 0] = volume[1:, :, 2] = False
    assert lines(gw.draw(volume, path=[(0, 0, 0), (0, 0, 3)], points=(29, 1, 4))) == [
        "Through all 30 layers",
        "S**G.",
        "#.:.!",
    ]
    assert lines(gw.draw(volume, field=gw.distance_field(volume, (2, 0, 0))))[1:] == ["0 1 4 5 6", "# 2 5 6 7"]


def test_layers_share_one_colour_scale(tmp_path):
    volume = np.ones((3, 4, 6), bool)
    picture = gw.draw(volume, field=gw.distance_field(volume, (0, 0, 0)))
    first, same, also, last = colours_at(picture, [(0, 0, 0), (0, 1, 2), (2, 0, 1), (2, 3, 5)], tmp_path)
    assert (first, same, last) == (colours.RAMP[0], also, colours.RAMP[-1])


def test_no_line_runs_from_one_layers_panel_to_the_next(tmp_path):
    path = gw.shortest_path(BRIDGE, *OVER)
    for shown in (path, [path], path.cells):
        gw.draw(BRIDGE, path=shown).save(tmp_path / "a.png")
        pixels = np.asarray(Image.open(tmp_path / "a.png"))
        is_route = (pixels == colours.ROUTE).all(axis=2).any(axis=0)
        middle = len(is_route) // 2
        assert (is_route[:middle].any(), is_route[middle], is_route[middle:].any()) == (True, False, True)


@pytest.mark.parametrize("view", range(3))
def test_a_thin_wall_shows_in_each_projection(view, tmp_path):
    volume = np.ones((40, 40, 40), bool)
    volume[5, 20, 30] = False
    walled, clear = colours_at(gw.draw(volume), [(5, 20, 30), (9, 9, 9)], tmp_path, view)
    assert clear == colours.FLOOR
    assert walled[0] < clear[0] - 40


def test_cells_keep_the_proportions_of_their_spacing():
    scene = gw.draw(gw.Grid(np.ones((30, 10, 10), bool), spacing=(4, 2, 1)))._scene
    steps = [
        np.diff(view.centres(np.array([(0, 0, 0), (1, 1, 1)])), axis=0)[0] for view in canvases_of(scene, 1000, 2048)
    ]
    assert (np.array(steps) / steps[0][0]).tolist() == [[1, 2], [1, 4], [2, 4]]


@pytest.mark.parametrize("through", [None, 0, 1, 2])
def test_blocks_agree_with_their_cells(through):
    values = np.random.default_rng(0).integers(1000, size=(7, 301, 500))
    blocks = Blocks(values.shape, 3, through=through)
    expected = np.zeros(blocks.shape, int)
    np.add.at(expected, tuple(blocks.of(np.argwhere(values >= 0)).T), values.ravel())
    assert np.array_equal(blocks.reduce(values.__getitem__, np.add), expected)
    assert blocks.sizes.sum() == values.size


@pytest.mark.parametrize("shape", [(1, 1, 6), (3, 5, 6), (26, 1, 6)])
def test_everything_is_drawn_in_every_kind_of_file(shape, tmp_path):
    grid = gw.Grid.from_cost(np.random.default_rng(0).integers(1, 9, shape), moves=26)
    start, goal = (0, 0, 0), tuple(size - 1 for size in shape)
    field, path = gw.distance_field(grid, [start, goal], toward=True), gw.shortest_path(grid, start, goal)
    linked = with_marks(grid.with_links(start, goal, 1), {"door": np.array([goal])})
    for picture in (
        gw.draw(grid, path=[path, None, [start, goal]], field=field, part="flow", points=goal),
        gw.draw(grid, path=[path] * 7, field=field, part="nearest", mask=field.distance < 4),
        gw.draw(linked, path=gw.shortest_path(linked, start, goal), regions=gw.label(grid)),
    ):
        for kind in ("png", "html", "txt"):
            picture.save(tmp_path / f"a.{kind}")
        assert (tmp_path / "a.txt").read_text("utf-8") == f"{pickle.loads(pickle.dumps(picture))}\n"


@pytest.mark.parametrize("layers", [2, 25])
def test_a_gif_plays_the_wave_and_the_route(layers, tmp_path, monkeypatch):
    monkeypatch.setattr("gridwave.render.images.writers.ROUTE_FRAMES", 2)
    monkeypatch.setattr("gridwave.render.images.writers.WAVE_FRAMES", 3)
    volume = np.ones((layers, 2, 5), bool)
    gw.draw(volume, path=gw.shortest_path(volume, (0, 0, 0), (layers - 1, 1, 4))).save(tmp_path / "a.gif")
    assert Image.open(tmp_path / "a.gif").n_frames >= 4
