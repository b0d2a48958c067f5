"""Everything that the library returns can be drawn, in text and as pictures."""

import pickle

import numpy as np
import pytest
from PIL import Image
from support import grid_of

import gridwave as gw
from gridwave.grid.variants import with_marks
from gridwave.render.images.legend import MARGIN
from gridwave.render.model import colours
from gridwave.render.model.blocks import Blocks
from gridwave.render.model.many_routes import many_routes_of
from gridwave.render.model.overview import Overview
from gridwave.render.model.route_width import bold_width
from gridwave.render.scene import Scene

ROOM = grid_of("...../...../.....")
FRAME = gw.Frame((0.5, 0, 0, 0, -0.5, 0))
OCCUPANCY = np.array([[100, 0, 0, 0, 0, -1]], np.int8)


@pytest.fixture(params=["png", "gif"])
def is_coloured(request, tmp_path):
    """Whether a cell of a small map is near a colour, in a PNG or the last frame of a GIF."""

    def check(picture, cell, colour):
        picture.save(file := tmp_path / f"a.{request.param}")
        with Image.open(file) as image:
            image.seek(image.n_frames - 1)
            pixel = image.convert("RGB").getpixel((MARGIN + 48 * cell[1] + 24, MARGIN + 48 * cell[0] + 24))
        return np.abs(np.subtract(pixel, colour)).max() < 12

    return check


@pytest.fixture
def ros_map(tmp_path):
    Image.fromarray(np.array([[0, 254, 254, 254, 254, 205]], np.uint8)).save(tmp_path / "m.pgm")
    (tmp_path / "m.yaml").write_text(
        "image: m.pgm\nresolution: 0.5\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    return tmp_path / "m.yaml"


@pytest.mark.parametrize("kind", [list, tuple, np.array, iter])
def test_waypoints_are_joined_and_marked(kind):
    assert str(gw.draw(ROOM, path=kind([(0, 0), (2, 2), (2, 4)]))) == "S....\n.*...\n..o*G"


def test_waypoints_in_pictures(is_coloured):
    picture = gw.draw(ROOM, path=[(0, 0), (2, 2), (2, 4)])
    assert is_coloured(picture, (1, 1), colours.ROUTE)
    assert is_coloured(picture, (2, 2), colours.PAPER)


def test_no_line_is_drawn_across_a_link_or_a_seam():
    linked = grid_of("..#..").with_links((0, 1), (0, 3))
    assert str(gw.draw(linked, path=gw.smooth(linked, gw.shortest_path(linked, (0, 0), (0, 4))))).startswith("So#oG")
    ring = gw.Grid([[True] * 5], moves=gw.Moves(4, wrap=(False, True)))
    assert str(gw.draw(ring, path=[(0, 0), (0, 4)])) == "S...G"
    assert not len(
        many_routes_of(Overview(Scene(ring, paths=(gw.shortest_path(ring, (0, 0), (0, 4)),)), Blocks(ring.shape)))
        .lines[0]
        .steps
    )


def test_a_few_paths_have_a_colour_each(is_coloured):
    top, bottom = gw.shortest_paths(ROOM, [(0, 0), (2, 0)], [(0, 4), (2, 4)])
    picture = gw.draw(ROOM, path=[None, top, gw.smooth(ROOM, bottom)])
    assert str(picture).split("\n")[:4] == ["S***G", ".....", "S***G", "Path 0: none"]
    assert is_coloured(picture, (0, 4), colours.ROUTES[0])
    assert is_coloured(picture, (2, 4), colours.ROUTES[1])


def test_hundreds_of_paths_show_where_they_crowd(is_coloured):
    paths = gw.shortest_paths(ROOM, [(0, 0), (0, 4)] * 150 + [(2, 0)], [(0, 4), (0, 0)] * 150 + [(2, 4)])
    picture = gw.draw(ROOM, path=paths)
    assert many_routes_of(Overview(picture._scene, Blocks(picture._scene.grid.shape))).busiest == 300
    assert is_coloured(picture, (0, 2), colours.TRAFFIC[-1])
    assert not is_coloured(picture, (2, 2), colours.TRAFFIC[-1])
    assert str(picture).endswith("and 289 more")


@pytest.mark.parametrize("path", [[], [None], [[]], [(1, 1)], [[(1, 1)]], [[(1, 1)]] * 9])
def test_routes_with_no_steps(path, tmp_path):
    picture = gw.draw(ROOM, path=path, points=[])
    for kind in ("png", "gif", "html", "txt"):
        picture.save(tmp_path / f"a.{kind}")
    assert "*" not in (tmp_path / "a.txt").read_text()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"path": ROOM.passable}, "mask="),
        ({"path": "S"}, "must be a Path"),
        ({"path": 3}, "must be a Path"),
        ({"path": [(0.5, 1)]}, "whole numbers"),
        ({"path": [None, [(0, 0), (9, 9)]]}, "off the map"),
        ({"path": np.where(ROOM.passable)}, "np.where"),
        ({"points": (3, 0)}, "off the map"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(gw.GridwaveError, match=message):
        gw.draw(ROOM, **given)


def test_points(is_coloured):
    picture = gw.draw(ROOM, points=[(1, 2)])
    assert str(picture) == ".....\n..!..\n....."
    assert is_coloured(picture, (1, 2), colours.POINT)


def test_the_librarys_masks():
    grid = grid_of("..#..")
    for mask in (
        gw.reachable(grid, (0, 0)),
        gw.corridor(grid, (0, 0), (0, 1), slack=0),
        gw.flood(grid.passable, (0, 0)),
        gw.label(grid.passable).mask([1]),
    ):
        assert str(gw.draw(grid, mask=mask)) == "%%#.."


def test_marks_are_named_as_text(is_coloured):
    picture = gw.draw(with_marks(ROOM, {"door\x1b[2J\n": np.array([(1, 1), (1, 2), (1, 3)])}))
    *rows, note = str(picture).split("\n")
    assert rows == [".....", "..&..", "....."]
    assert note.isprintable()
    assert note.startswith("Mark door")
    assert is_coloured(picture, (1, 2), colours.MARK)


def test_ros_tells_unknown_from_occupied(ros_map, is_coloured):
    grid = gw.load(ros_map)
    assert is_coloured(gw.draw(grid), (0, 0), colours.WALL)
    assert is_coloured(gw.draw(grid), (0, 5), colours.UNKNOWN)
    assert str(gw.draw(pickle.loads(pickle.dumps(grid.with_walls((0, 2)))))) == "#.#..?"
    assert str(gw.draw(gw.inflate(grid, 0.3))) == "##..#?"
    assert str(gw.draw(gw.load(ros_map, unknown="free"))) == "#....:"


@pytest.mark.parametrize(
    ("tiles", "walls", "frame"),
    [
        (OCCUPANCY, [-1, 100], None),
        (OCCUPANCY, [-1], FRAME),
        (OCCUPANCY, [-1, 100], gw.Frame(FRAME.transform, crs="EPSG:32633")),
        (OCCUPANCY.astype(int), [-1, 100], FRAME),
        (OCCUPANCY.clip(-1, 5), [-1, 5], FRAME),
    ],
)
def test_other_maps_are_not_taken_for_ros(tiles, walls, frame):
    assert str(gw.draw(gw.Grid.from_tiles(tiles, walls=walls, frame=frame))).endswith("#")


def test_a_maze_of_fences_has_an_outer_wall(tmp_path):
    gw.draw(ROOM.with_fences((1, 1), (1, 2))).save(tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as image:
        assert image.getpixel((MARGIN - 2, 60)) == image.getpixel((60, MARGIN - 2)) == colours.WALL


def test_only_a_route_down_the_middle_of_a_corridor_is_bold():
    passable = np.zeros((25, 100), bool)
    passable[1:-1] = True
    grid = gw.Grid(passable)
    assert [bold_width(Scene(grid, gw.shortest_path(grid, (row, 0), (row, 99)))) for row in (12, 1)] == [4, 0]


def test_pickles_old_and_new():
    picture = gw.draw(ROOM, path=[None, [(0, 0), (2, 2)]], points=(0, 4))
    assert str(pickle.loads(pickle.dumps(picture))) == str(picture)
    old = object.__new__(Scene)
    vars(old).update(grid=ROOM)
    assert str(gw.Picture(old)) == str(gw.draw(ROOM))
