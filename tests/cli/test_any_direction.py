"""--moves any on the commands, and its lines in pictures and files."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gridwave as gw
from gridwave import cli
from gridwave.render.model import colours

EXAMPLES = Path(__file__).parents[2] / "examples"
POINTS = [[3.0, 0.0], [0.0, 2.0], [0.0, 4.0], [3.0, 6.0]]


@pytest.fixture
def ask(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("room.txt").write_text(".......\n...#...\n...#...\nS..#..G\n")

    def ask(*words, status=0):
        with pytest.raises(SystemExit, match=f"^{status}$"):
            cli.main([*map(str, words), "--moves", "any"])
        return "".join(capsys.readouterr())

    return ask


def test_a_path_is_shown_and_saved_as_its_points(ask):
    shown = ask("path", "room.txt")
    assert shown.startswith("..o*o..\n")
    assert "An exact line with 2 bends from (3, 0) to (3, 6), length 9.2111" in shown
    described = json.loads(ask("path", "room.txt", "--json", "--out", "line.csv"))
    assert (described["points"], described["method"]) == (POINTS, "exact")
    assert np.loadtxt("line.csv", delimiter=",", skiprows=1).tolist() == POINTS
    ask("path", "room.txt", "--out", "line.geojson")
    (feature,) = json.loads(Path("line.geojson").read_text())["features"]
    assert feature["geometry"]["coordinates"] == [point[::-1] for point in POINTS]


@pytest.mark.parametrize("out", ["a.png", "a.gif", "a.html", "a.csv", "a.json"])
@pytest.mark.parametrize(
    "problem",
    [
        ("room.txt",),
        (EXAMPLES / "hill.asc", "--pace", "tobler", "--from", "0,0", "--to", "3,7"),
        (EXAMPLES / "tower.3dmap", "--from", "0,0,0", "--to", "2,1,2", "--snap"),
    ],
    ids=["walls", "heights", "volume"],
)
@pytest.mark.usefixtures("short_gifs")
def test_every_kind_of_line_goes_to_every_kind_of_file(ask, problem, out):
    ask("path", *problem, "--out", out)
    assert Path(out).stat().st_size


@pytest.mark.parametrize("count", [1, 3, 20])
def test_many_lines_are_drawn(tmp_path, count):
    grid = gw.Grid(np.ones((20, 30), bool), moves="any").with_walls([(9, 9), (10, 9)])
    paths = gw.shortest_paths(grid, [(9, 0)] * count, [(row, 29) for row in range(count)])
    for name in ("a.png", "a.html"):
        gw.draw(grid, path=paths).save(tmp_path / name)


@pytest.mark.parametrize("layers", [4, 30])
@pytest.mark.parametrize("count", [2, 20])
@pytest.mark.usefixtures("short_gifs")
def test_lines_through_a_volume_are_drawn(tmp_path, layers, count):
    grid = gw.Grid(np.ones((layers, 20, 30), bool), moves="any")
    paths = gw.shortest_paths(grid, [(0, 9, 0)] * count, [(3, row, 29) for row in range(count)])
    for name in ("a.png", "a.html"):
        gw.draw(grid, path=paths).save(tmp_path / name)
        gw.draw(grid, path=paths[0]).save(tmp_path / name)


def test_a_drawn_line_is_straight(tmp_path):
    grid = gw.Grid(np.ones((12, 40), bool), moves="any")
    gw.draw(grid, path=gw.shortest_path(grid, (1, 1), (6, 38))).save(tmp_path / "line.png")
    with Image.open(tmp_path / "line.png") as picture:
        is_route = (np.asarray(picture.convert("RGB")) == colours.ROUTE).all(axis=2)
    columns = np.arange(is_route.shape[1] // 3, 2 * is_route.shape[1] // 3)
    tops = is_route[:, columns].argmax(axis=0)
    assert np.abs(np.polyval(np.polyfit(columns, tops, 1), columns) - tops).max() < 1.5


def test_the_other_commands_take_it_or_refuse_it(ask):
    assert "eikonal" in ask("matrix", "room.txt")
    assert "eikonal" in ask("corridor", "room.txt", "--out", "a.png")
    ask("field", "room.txt", "--out", "a.html")
    ask("field", "room.txt", "--contours", "3", "--out", "a.geojson")
    ask("regions", "room.txt")
    ask("info", "room.txt")
    ask("estimate", "99x99x99", "field")
    for words in (["compare"], ["path", "--keys"], ["path", "--wrap"], ["path", "--method", "jps"]):
        assert "--moves any can't take" in ask(words[0], "room.txt", *words[1:], status=2)
    assert "--moves any can't take" in ask("agents", EXAMPLES / "warehouse.scen", "--count", 2, status=2)
