"""The commands, on volumes."""

import numpy as np
import pytest
import tifffile
from cli.running import result
from samples_volumes import IMAGEJ, SCENARIO, VOXELS

import gridwave as gw

ENDS = "--from 0,0,0 --to 2,4,5"


@pytest.fixture(autouse=True)
def volumes(tmp_path):
    """A room, and the same with a floor across it that has one hole."""
    room = np.ones((3, 5, 6), bool)
    np.save(tmp_path / "room.npy", room)
    room[1] = False
    np.save(tmp_path / "split.npy", room)
    room[1, 4, 0] = True
    np.save(tmp_path / "floors.npy", room)
    (tmp_path / "scan.tif").write_bytes(IMAGEJ)


@pytest.mark.parametrize(
    ("flags", "cost"),
    [
        ("", 11),
        ("--moves 18", 6),
        ("--moves 26", 5),
        ("--moves 1,1,1;0,1,1;0,0,1", 5),
        ("--spacing 10,2,1", 33),
        ("--wrap", 3),
        ("--wrap layers", 10),
        ("--wrap rows", 8),
        ("--wrap layers,cols", 6),
        ("--link 0,0,1:2,4,5:2", 3),
    ],
)
def test_path(run, flags, cost):
    found = result(run(f"path room.npy {ENDS} --json {flags}"))
    assert (found["cost"], found["cells"][-1], "world" in found) == (cost, [2, 4, 5], False)


def test_snap_and_no_path(run):
    assert result(run("path floors.npy --from 1,0,0 --to 0,0,2 --snap --json"))["cells"][0] == [0, 0, 0]
    assert run(f"path split.npy {ENDS}")[:2] == (
        1,
        "No path: the goal (2, 4, 5) is cut off from the start (0, 0, 0).\n",
    )


def test_room_for_a_unit(run):
    assert result(run("path room.npy --from 0,0,0 --to 1,3,4 --size 2x2x2 --json"))["cost"] == 8
    assert "with --size 1x2x2" in run("path floors.npy --from 0,0,0 --to 2,0,0 --size 1x2x2")[1]
    assert "within --radius of a wall" in run(f"path floors.npy {ENDS} --radius 1.5")[1]
    assert result(run(f"path room.npy {ENDS} --size 2x2x2 --snap --json"))["cells"][-1] == [1, 3, 4]
    assert [1, 4, 0] in result(run(f"path floors.npy {ENDS} --center --json"))["cells"]
    summary = run(f"path room.npy {ENDS} --smooth")[1]
    assert "2 waypoints (layer, row, col): (0, 0, 0) (2, 4, 5)" in summary
    assert f"Length through them: {45**0.5:.10g}" in summary


def test_field_corridor_and_matrix(run):
    assert "the farthest is (2, 0, 5), at 15" in run("field floors.npy --from 0,0,0 --out d.tif")[1]
    assert tifffile.imread("d.tif")[2, 0, 5] == 15
    assert result(run("field split.npy --from 0,0,0 --json"))["distance"][2][0][0] is None
    assert result(run("corridor room.npy --from 0,0,0 --to 1,1,1 --out c.npy --json"))["count"] == 8
    assert np.load("c.npy")[:2, :2, :2].all()
    assert run("matrix room.npy --from 0,0,0 --from 2,4,5")[1].split()[-3:] == ["2,4,5", "11", "0"]


def test_regions(run):
    np.save("corner.npy", np.eye(2, dtype=bool)[None] & np.eye(2, dtype=bool)[..., None])
    counts = [result(run(f"regions corner.npy --connectivity {n} --json"))["count"] for n in (6, 18, 26)]
    assert counts == [2, 2, 1]
    assert "2 30 2 0 0 3 5 6 2.0, 2.0, 2.5 yes" in " ".join(run("regions split.npy")[1].split())
    assert result(run("regions split.npy --enclosed --json"))["count"] == 0
    assert "60 regions" in run("regions scan.tif --stack --by-value --walls=")[1]


def test_fill(run):
    assert run("fill scan.tif --at 0,0,0 --color 200 --tolerance 2 --out f.tif")[1] == "Filled 3 cells\n"
    filled = gw.load("f.tif", stack=True)
    assert (filled.cost[0, 0, :4].tolist(), filled.spacing) == ([200, 200, 200, 4], (3, 0.5, 0.25))


def test_info_and_estimate(run):
    lines = run("info scan.tif --stack")[1].splitlines()
    assert {"shape    2 layers × 5 rows × 6 columns", "spacing  3 × 0.5 × 0.25"} <= set(lines)
    assert result(run("info floors.npy --json"))["walls"] == 29
    assert result(run("estimate 100x200x300 field --json"))["typical"] == gw.estimate((100, 200, 300), "field").typical


def test_scen(run, tmp_path):
    (tmp_path / "cave.3dmap").write_text(VOXELS)
    (tmp_path / "a.3dscen").write_text(SCENARIO)
    assert run("scen a.3dscen")[1].startswith("2 of 2 lengths match")
    assert "is for a volume" in run("scen a.3dscen --map map.txt")[2]
    (tmp_path / "a.3dscen").write_text(SCENARIO + "0 0 0 0 0 2 2.0 1.0\n")
    assert "line 5 has an end off the map" in run("scen a.3dscen")[2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("path room.npy --from 0,0 --to 1,1,1", "so a cell is LAYER,ROW,COL"),
        ("path map.txt --to 1,1,1", "so a cell is ROW,COL"),
        ("path room.npy --from 0,0,0,0", "LAYER,ROW,COL"),
        ("path map.txt --from 0,0,0", "If it is a TIFF or an array that holds layers, pass --stack"),
        ("path room.npy", "Pass --from L,R,C"),
        (f"path room.npy {ENDS} --link 0,0:1,1", "--link 0,0 has 2 numbers"),
        (f"path room.npy {ENDS} --moves 8", "volume"),
        (f"path room.npy {ENDS} --size 2x2", "--size"),
        (f"path room.npy {ENDS} --out a.geojson", "only 2-D"),
        ("path map.txt --wrap layers", "is for a volume"),
        ("regions room.npy --connectivity 8", "26"),
        ("regions map.txt --connectivity 26", "8"),
        ("fill scan.tif --at 0,0,0 --color red --out f.tif", "expected a number"),
        ("fill scan.tif --at 0,0,0 --color 256 --out f.tif", "can't be 256"),
        ("fill room.npy --at 0,0 --color 1 --out f.npy", "LAYER,ROW,COL"),
    ],
)
def test_bad_input(run, line, message):
    status, _, errors = run(line)
    assert (status, errors.count("\n")) == (2, 1)
    assert message in errors
