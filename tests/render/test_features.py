"""Fences, links, heights, negative distances and labels, in text and in pictures."""

import io
import re

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support import grid_of

import gridwave as gw
from gridwave.render.images.legend import MARGIN
from gridwave.render.model import colours
from gridwave.render.model.blocks import Blocks
from gridwave.render.model.lines import lone_line
from gridwave.render.model.overview import Overview
from gridwave.render.scene import Scene
from gridwave.render.text import as_text

CELL = 48
FLOORS = grid_of("S.#../..#../..#.G").with_links((1, 1), (1, 3))


def pixels(picture):
    return np.asarray(Image.open(io.BytesIO(picture._repr_png_())))[MARGIN:-MARGIN, MARGIN:-MARGIN]


def where(image, colour):
    return (np.abs(image.astype(int) - colour) <= 12).all(axis=-1)


def test_fences_make_a_maze():
    grid = grid_of("S.G/..#").with_fences((0, 0), (0, 1)).with_fences((0, 1), (1, 1), one_way=True)
    scene = Scene(grid, gw.shortest_path(grid, (0, 0), (0, 2)))
    assert as_text(scene).split("\n") == [
        "+---+---+---+",
        "| S | *   G |",
        "+   +-^-+   +",
        "| *   *  ###|",
        "+---+---+---+",
    ]
    assert re.sub("\x1b.*?m", "", as_text(scene, colour=True)) == as_text(scene)


def test_a_fence_on_a_seam_shows_at_both_edges():
    grid = grid_of(".../...", moves=gw.Moves(4, wrap=(False, True))).with_fences((0, 0), (0, 2), one_way=True)
    assert str(gw.draw(grid, field=gw.distance_field(grid, (0, 0)))).split("\n")[1::2] == [
        "> 0   1   2 >",
        "  1   2   2",
    ]
    amber = where(pixels(gw.draw(grid)), colours.ONE_WAY)
    assert amber[[10, 10 + CELL]][:, [0, CELL, -1]].tolist() == [[True, False, True], [False] * 3]


@pytest.mark.parametrize(("a", "b", "tip"), [((0, 0), (0, 1), -5), ((0, 1), (0, 0), 5)])
def test_a_one_way_fence_points_the_way_through(a, b, tip):
    amber = where(pixels(gw.draw(grid_of("..").with_fences(a, b, one_way=True))), colours.ONE_WAY)[CELL // 2]
    assert (amber[CELL + tip], amber[CELL - tip]) == (True, False)


@pytest.mark.parametrize("kind", ["hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"])
def test_fences_around_a_hex_follow_its_outline(kind):
    grid = grid_of(".../.../...", moves=kind)
    fenced = grid.with_fences((1, 1), gw.distance_field(grid, (1, 1)).distance == 1)
    lines, hexagon = (np.argwhere(where(pixels(gw.draw(g)), colours.WALL)) for g in (fenced, grid.with_walls((1, 1))))
    radii = np.hypot(*(lines - hexagon.mean(axis=0)).T)
    assert np.abs(lines.mean(axis=0) - hexagon.mean(axis=0)).max() < 1.5
    assert 0.42 * CELL < radii.min() < radii.max() < 0.68 * CELL
    assert str(gw.draw(fenced)).count("Fence") == 6


def test_fences_darken_cells_too_small_for_lines():
    cells = np.argwhere(np.ones((4, 1500)))
    image = pixels(gw.draw(gw.Grid(np.ones((4, 3000), bool)).with_fences(cells, np.add(cells, (0, 1)))))
    assert image[0, 100].max() < 200 < image[0, -100].min()


def test_a_route_hops_along_a_link(tmp_path):
    path = gw.shortest_path(FLOORS, (0, 0), (2, 4), method="bfs")
    assert str(gw.draw(FLOORS, path=path)) == "S.#..\n*=#=.\n..#*G\nLink (1, 1) <-> (1, 3)"
    gw.draw(FLOORS, path=path).save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [np.asarray(frame.convert("RGB"))[MARGIN:, MARGIN:] for frame in ImageSequence.Iterator(gif)]
    for image in (pixels(gw.draw(FLOORS, path=path)), *frames):
        assert not where(image, colours.ROUTE)[CELL + CELL // 2, 2 * CELL + 5 : 3 * CELL - 5].any()
    assert where(frames[-1], colours.ROUTE)[:, 2 * CELL : 3 * CELL].any()
    line = lone_line(Scene(FLOORS, path, waypoints=np.array([(0, 0), (1, 1), (1, 3), (2, 4)])))
    assert line.is_hop.tolist() == [False, True, False]


def test_links_show_their_ends_and_direction():
    grid = grid_of("...../.....")
    both, there, back = (
        where(pixels(gw.draw(grid.with_links(a, b, one_way=one_way))), colours.LINKS[0])
        for a, b, one_way in (((1, 0), (1, 4), False), ((1, 0), (1, 4), True), ((1, 4), (1, 0), True))
    )
    assert both[-15:].reshape(15, 5, CELL).any(axis=(0, 2)).tolist() == [True, False, False, False, True]
    assert np.argwhere(back & ~both)[:, 1].mean() < 2 * CELL < 3 * CELL < np.argwhere(there & ~both)[:, 1].mean()
    assert str(gw.draw(grid.with_links((1, 4), (1, 0), one_way=True))).endswith("=...=\nLink (1, 4) -> (1, 0)")


def test_thousands_of_links_leave_the_map_visible():
    tails = np.argwhere(np.ones((20, 100)))
    picture = gw.draw(gw.Grid(np.ones((100, 100), bool)).with_links(tails, np.add(tails, (80, 0))))
    assert where(pixels(picture), colours.FLOOR)[210:790].all()
    assert str(picture).endswith("and 1,988 more")


def test_relief_is_lit_from_the_left_also_under_a_field():
    grid = gw.Grid.from_heights([[-20, -10, 0, -10, -20, np.nan]])
    assert str(gw.draw(grid)) == "05950#\nHeights run from -20 (0) to 0 (9)"
    for field in (None, gw.distance_field(grid, grid.passable)):
        west, east = pixels(gw.draw(grid, field=field))[5, [CELL + 5, 3 * CELL + 5]].sum(axis=1, dtype=int)
        assert west > east + 100


@pytest.mark.parametrize("initial", [-1.0, -2.0, -50.0])
def test_negative_distances_are_reached(initial):
    grid = grid_of("...#.")
    below, plain = (gw.distance_field(grid, (0, 0), initial=start) for start in (initial, 0.0))
    for part in ("distance", "flow"):
        shifted, unshifted = (pixels(gw.draw(grid, field=field, part=part)) for field in (below, plain))
        np.testing.assert_array_equal(shifted[3], unshifted[3])
    np.testing.assert_array_equal(shifted[:CELL], unshifted[:CELL])  # the arrows
    scene = Scene(grid, field=below)
    assert Overview(scene, Blocks(scene.grid.shape)).span == (initial, initial + 2)
    backs = [re.findall(r"48;5;(\d+)", as_text(Scene(grid, field=field), colour=True)) for field in (below, plain)]
    assert backs[0] == backs[1]


def test_labels_share_a_colour_and_differ_from_others():
    grid = grid_of("...")
    field = gw.distance_field(grid, grid.passable, labels=[0, len(colours.AREAS), 0])
    first, second, third = pixels(gw.draw(grid, field=field, part="nearest"))[5, 5 : 3 * CELL : CELL].tolist()
    assert first == third != second


def test_the_wave_never_contradicts_its_path():
    grid = grid_of(".../.../...")
    detour = gw.shortest_path(grid, (0, 0), (0, 2), avoid=[(0, 1)])
    diagonal = gw.shortest_path(grid, (0, 0), (2, 2), moves=8)
    downhill = gw.distance_field(grid, (0, 0), initial=-9).path_to((2, 2))
    for whole in (False, True):
        assert Scene(grid, detour).with_wave(whole=whole).field is None
        assert Scene(grid, downhill).with_wave(whole=whole).field is None
        assert Scene(grid, diagonal).with_wave(whole=whole).field.distance[2, 2] == 2


RING = gw.Grid(np.ones((1, 9), bool), moves=gw.Moves(4, wrap=True))
SHORTCUT, AROUND = [(0, 1), (0, 7)], [(0, 0), (0, 8)]


def crosses_the_middle(picture, kind):
    file = io.BytesIO()
    picture._write(kind, file)
    with Image.open(file) as image:
        image.seek(image.n_frames - 1)
        middle = np.asarray(image.convert("RGB"), int)[MARGIN : MARGIN + 48, MARGIN + 4 * 48 + 3]
    return bool((np.abs(middle - colours.ROUTE).max(axis=1) < 30).any())


@pytest.mark.parametrize("kind", [".png", ".gif"])
@pytest.mark.parametrize("is_listed", [False, True])
def test_only_a_shortcut_crosses_the_map(kind, is_listed):
    for waypoints in (SHORTCUT, AROUND):
        picture = gw.draw(RING, path=[waypoints] if is_listed else waypoints)
        assert crosses_the_middle(picture, kind) == (waypoints is SHORTCUT)


def test_a_smoothed_path_keeps_its_shortcut():
    path = gw.shortest_path(gw.parse("#........", moves=RING.moves), *SHORTCUT)
    assert crosses_the_middle(gw.Picture(Scene(RING, path, waypoints=np.array(SHORTCUT))), ".png")


def test_a_path_wraps_by_its_own_moves():
    strip = gw.Grid(np.ones((1, 9), bool))
    path = gw.shortest_path(strip, *AROUND, moves=RING.moves)
    assert not crosses_the_middle(gw.draw(strip, path=path), ".png")
    assert not crosses_the_middle(gw.draw(strip, path=[path]), ".png")


def test_shortcuts_in_text():
    assert str(gw.draw(RING, path=SHORTCUT)) == ".S*****G."
    assert str(gw.draw(RING, path=AROUND)) == "S.......G"


def test_a_long_shortcut_through_a_volume_changes_layer_on_its_way():
    volume = gw.Grid(np.ones((2, 1, 9), bool), moves=gw.Moves(6, wrap=(False, False, True)))
    assert str(gw.draw(volume, path=[(0, 0, 1), (1, 0, 8)])).split("\n")[1:] == [
        ".S**>....   .....***G",
        "Layer change (0, 0, 4) -> (1, 0, 5)",
    ]
