"""Pictures with markers and an outer wall, WebP and TIFF, and the ROS maps that robots really save."""

import re
import warnings

import numpy as np
import pytest
from pictured_mazes import Maze
from PIL import Image, ImageDraw

import gridwave as gw

YAML = "image: map.png\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"


def saved(path, pixels, **settings):
    Image.fromarray(np.array(pixels, np.uint8)).save(path, **settings)
    return path


def ros(folder, pixels, text=YAML, name="map.png"):
    saved(folder / name, pixels)
    (folder / "map.yaml").write_text(text, "utf-8")
    return gw.load(folder / "map.yaml")


def test_markers_are_open_and_named(tmp_path):
    path = saved(tmp_path / "a.png", [[(237, 28, 36), (255, 255, 255), (0, 0, 255), (0, 0, 0), (0, 128, 0)]])
    grid = gw.load(path, markers=["red", "#0000ff"])
    assert grid.passable.tolist() == [[True, True, True, False, False]]
    assert {name: cells.tolist() for name, cells in grid.marks.items()} == {"red": [[0, 0]], "#0000ff": [[0, 2]]}
    with pytest.raises(gw.GridwaveError, match=r"nothing yellow\. Its strong colours are blue, green, red"):
        gw.load(path, markers="yellow")


@pytest.mark.parametrize("markers", ["reddish", [3], 7, [None], [["red"]]])
def test_a_marker_must_be_a_colour(tmp_path, markers):
    with pytest.raises(gw.GridwaveError, match="markers must name colours"):
        gw.load(saved(tmp_path / "a.png", [[0, 255]]), markers=markers)


@pytest.mark.parametrize("kind", ["png", "jpg"])
@pytest.mark.parametrize("angle", [0, 20, 45, 90])
@pytest.mark.parametrize("colour", ["red", "blue"])
@pytest.mark.parametrize("wall", [3, 6])
def test_a_marker_that_spills_over_a_wall_leaves_it_whole(tmp_path, kind, angle, colour, wall):
    image = Image.new("RGB", (200, 200), "white")
    pen = ImageDraw.Draw(image)
    pen.line([(0, 100), (200, 100)], "black", wall)
    pen.circle((100, 91), 15, colour)
    image.rotate(angle, Image.Resampling.BICUBIC).crop((50, 50, 150, 150)).save(tmp_path / f"a.{kind}")
    grid = gw.load(tmp_path / f"a.{kind}", markers=[colour])
    near, far = ((5, 50), (95, 50)) if angle < 90 else ((50, 5), (50, 95))
    assert gw.shortest_path(grid, grid.marks[colour], near) is not None
    assert gw.shortest_path(grid, grid.marks[colour], far) is None


@pytest.mark.parametrize("shape", ["ellipse", "rectangle"])
def test_a_marker_that_fills_a_doorway_leaves_it_open(tmp_path, shape):
    image = Image.new("RGB", (100, 100), "white")
    pen = ImageDraw.Draw(image)
    pen.line([(0, 50), (100, 50)], "black", 4)
    getattr(pen, shape)((40, 40, 60, 60), "red")
    image.save(tmp_path / "a.png")
    assert gw.shortest_path(gw.load(tmp_path / "a.png", markers="red"), (0, 50), (99, 50)).steps == 99


def test_inside_follows_a_hollow_outline_and_ignores_a_caption(tmp_path):
    image = Image.new("L", (260, 260), 255)
    pen = ImageDraw.Draw(image)
    pen.polygon([(30, 30), (230, 30), (230, 90), (90, 90), (90, 230), (30, 230)], 0)
    for place in range(34, 80, 12):
        pen.line([(226, place + 3), (place + 3, place + 3), (place + 3, 226)], 255, 8)
    pen.rectangle((100, 20, 107, 36), 255)
    pen.text((90, 8), "Start here", 0)
    image.save(tmp_path / "a.png")
    is_open = gw.load(tmp_path / "a.png", inside=True).passable
    assert is_open[30:40, 103].all()
    assert is_open[73, 150]
    assert not is_open[:30].any()
    assert not is_open[91:, 91:].any()


def test_inside_says_when_there_is_no_wall(tmp_path):
    with pytest.raises(gw.GridwaveError, match="no outer wall"):
        gw.load(saved(tmp_path / "a.png", [[255, 255]]), inside=True)
    assert gw.load(tmp_path / "a.png").passable.all()


@pytest.mark.parametrize(
    ("name", "settings"),
    [("a.webp", {"lossless": True}), ("a.tif", {}), ("a.TIFF", {"compression": "tiff_lzw"})],
)
def test_webp_and_tiff(tmp_path, name, settings):
    path = saved(tmp_path / name, [[(0, 0, 0, 255), (255, 255, 255, 255), (0, 0, 0, 0)]], **settings)
    assert gw.load(path, threshold=128).passable.tolist() == [[False, True, True]]
    path.write_bytes(path.read_bytes()[:24])
    with warnings.catch_warnings(), pytest.raises(gw.GridwaveError, match="damaged"):  # noqa: PT012
        warnings.simplefilter("ignore")
        gw.load(path, threshold=128)


@pytest.mark.parametrize("order", ["<u2", ">u2"])
def test_a_deep_tiff_is_scaled_and_may_pass_pillows_limit(tmp_path, monkeypatch, order):
    Image.fromarray(np.array([[300, 40000] * 500] * 1100, order)).save(tmp_path / "a.tif")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 530_000)  # it refuses twice as many
    assert (gw.load(tmp_path / "a.tif", threshold=128).passable == [False, True] * 500).all()


@pytest.mark.parametrize("yaw", ["-nan", "nan", ".nan", "-nan(ind)"])
def test_ros_yaw_that_is_no_number(tmp_path, yaw):
    with pytest.warns(UserWarning, match="yaw is not a number"):
        grid = ros(tmp_path, [[0, 254]], YAML.replace("0, 0, 0", f"0, 0, {yaw}"))
    assert grid.frame.to_cell(1.5, 0.5) == (0, 1)


@pytest.mark.parametrize(
    "header", ["%YAML:1.0\n", "\ufeff%YAML:1.0\r\n---\r\n", "# Café\n%YAML:1.0\n", "%YAML 1.1\n---\n"]
)
def test_ros_header_and_tiff(tmp_path, header):
    grid = ros(tmp_path, [[0, 205, 254]], header + YAML.replace("png", "tif"), "map.tif")
    assert grid.tiles.tolist() == [[100, -1, 0]]


def test_ros_is_refused_only_where_its_versions_would_differ(tmp_path):
    for pixels, yaml in ([(0, 255, 0), (255, 0, 0)], YAML), ([(0, 0), (200, 0)], YAML + "mode: raw\n"):
        with pytest.raises(gw.GridwaveError, match=r"Nav2 would class 1 of.*opaque grey"):
            ros(tmp_path, [pixels], yaml)
    assert ros(tmp_path, [[150, 76]]).tiles.tolist() == [[-1, 100]]  # the first, as grey
    with warnings.catch_warnings(action="error"):
        ros(tmp_path, [[(255, 0, 0, 255), (205, 205, 205, 255), (0, 255, 0, 0)]])


def paper(wall, floor=255, dtype=np.uint8):
    pixels = np.full((21, 21, *np.shape(wall)), floor, dtype)
    pixels[:16, 10] = wall
    return pixels


def across(path, pixels, **options):
    Image.fromarray(pixels).save(path)
    return gw.shortest_path(gw.load(path, **options), (0, 0), (0, 20)).cost


@pytest.mark.parametrize(
    "pixels",
    [paper(150), paper((0, 255, 0)), paper(0, 1), paper(20, 100), paper(0, 1, "u2"), paper(300, 4095, "u2")],
    ids=["pencil", "green", "0 and 1", "dim", "0 and 1 in 16 bits", "12 bits"],
)
def test_the_threshold_comes_from_the_picture(tmp_path, pixels):
    assert across(tmp_path / "a.png", pixels) == 52
    assert gw.load(tmp_path / "a.png", invert=True).passable.sum() == 16


def test_a_grainy_pencil_scan(tmp_path):
    grain = np.random.default_rng(0).normal(0, 5, (21, 21))
    assert across(tmp_path / "a.png", (paper(150, 230) + grain).astype(np.uint8)) == 52


def test_pale_rooms_among_black_walls_are_open(tmp_path):
    pixels = paper(0)
    pixels[:, :10] = 190
    assert across(tmp_path / "a.png", pixels) == 52


def test_a_marker_has_no_say_in_the_threshold(tmp_path):
    pixels = paper((150, 150, 150))
    pixels[:4, :4] = 0, 0, 255
    assert across(tmp_path / "a.png", pixels, markers="blue") == 52


@pytest.mark.parametrize(("wall", "blot", "costs"), [(225, 225, [52]), (150, 0, [52, 20])])
def test_a_tone_that_could_be_either_is_refused(tmp_path, wall, blot, costs):
    pixels = paper(wall)
    pixels[20] = blot
    with pytest.raises(gw.GridwaveError, match="threshold=") as refusal:
        across(tmp_path / "a.png", pixels)
    advice = re.findall(r"threshold=(\d+)", str(refusal.value))
    assert [across(tmp_path / "a.png", pixels, threshold=int(level)) for level in advice] == costs


@pytest.mark.parametrize("name", ["a.png", "a.webp"])
def test_a_picture_is_turned_as_a_viewer_turns_it(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    grid = gw.load(saved(tmp_path / name, [[0, 255, 255]], exif=exif, lossless=True))
    assert grid.passable.tolist() == [[False], [True], [True]]


@pytest.mark.parametrize(("seed", "is_round"), [(1, False), (5, False), (7, False), (2, True)])
def test_a_large_maze_is_closed_outside(tmp_path, seed, is_round):
    is_open = gw.load(Maze(seed, is_round, has_markers=False).save(tmp_path), inside=False).passable
    is_open = np.pad(is_open, 9, constant_values=True)
    scale = 1 + int(510 / is_open.size**0.5)
    path = saved(tmp_path / "a.png", np.kron(is_open, np.full((scale, scale), 255)))
    assert [gw.load(path, inside=inside).passable[0, 0] for inside in (None, False)] == [False, True]


def test_a_marker_outside_a_maze_stands_for_its_opening(tmp_path):
    rows = ["...r......", ".#.######.", ".#......#.", ".######.#.", ".#......#.", ".#.######.", ".........."]
    inks = {".": (255, 255, 255), "#": (0, 0, 0), "r": (255, 0, 0)}
    maze = gw.load(saved(tmp_path / "a.png", [[inks[tile] for tile in row] for row in rows]), markers="red")
    assert gw.shortest_path(maze, maze.marks["red"], (5, 2)).cost == 14


@pytest.mark.parametrize(("rooms", "is_furnished"), [(1, False), (2, False), (5, False), (3, True)])
def test_a_house_with_two_doors_stays_open(tmp_path, rooms, is_furnished):
    room = np.full((40, 40), 255)
    room[:2] = room[:, :2] = 0
    room[:2, 15:25] = room[15:25, :2] = 255
    if is_furnished:
        room[4:10, 4:12] = room[30:37, 28:37] = room[4:8, 30:38] = 0
    house = np.pad(np.tile(room, (rooms, rooms))[2:, 2:], 2)
    house[:2, 15:25] = house[-2:, 15:25] = 255
    path = saved(tmp_path / "a.png", np.pad(house, 20, constant_values=255))
    assert gw.load(path).passable[0, 0]
    with pytest.raises(gw.GridwaveError, match="inside=True"):
        gw.find_ends(gw.load(path))
    indoors = gw.load(path, inside=True)
    assert gw.shortest_path(indoors, *gw.find_ends(indoors)).cost == 40 * rooms + 1
