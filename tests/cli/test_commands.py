import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest
import samples
from cli.running import MAZE, result
from PIL import Image

from gridwave.cli import output


def test_path_prints_the_maze_and_its_route(run):
    drawn = "S**#.\n##*#.\n..***\n.###*\n...#G\n8 moves from (0, 0) to (4, 4)\n"
    assert run("path map.txt") == (0, drawn, "")
    assert result(run("path map.txt --to 0,1 --json")) == {
        "found": True,
        "cost": 1,
        "steps": 1,
        "length": 1,
        "cells": [[0, 0], [0, 1]],
    }


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"@~E")))
    assert result(run("path - --costs ~=5,==2 --json"))["cost"] == 6
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"1,2\n2,2")))
    assert result(run("regions - --by-value --json"))["areas"] == [1, 3]


@pytest.mark.parametrize(
    ("options", "text", "why"),
    [("--from 1,0", MAZE, "start (1, 0) is on a wall"), ("", "S#G", "cut off"), ("--max-cost 7", MAZE, "cost limit")],
)
def test_no_path_says_why(run, options, text, why):
    status, out, _ = run(f"path map.txt {options}", text)
    assert (status, why in out) == (1, True)
    status, out, _ = run(f"path map.txt {options} --json", text)
    assert (status, json.loads(out)["found"], why in json.loads(out)["reason"]) == (1, False, True)


@pytest.mark.parametrize(
    ("line", "text", "cause"),
    [
        ("path map.txt", "S..\n.G", "line 2"),
        ("path map.txt", "", "empty"),
        ("path map.txt", b"\0\1\2\3\xff", "binary"),
        ("path map.txt", "..G", "no S"),
        ("path map.txt", "S.S.G", "2 of S"),
        ("path map.txt", "S.G.E", "both G and E"),
        ("path map.txt --keys", "S.g.G", "door"),
        ("path map.txt", "[[[true]]]", "3-D"),
        ("path map.txt --to 9,9", MAZE, "(5, 5)"),
        ("path map.txt --from -1,0", MAZE, "off the map"),
        ("path map.txt --to 1", MAZE, "ROW,COL"),
        ("path map.txt --to-xy 1,1", MAZE, "world coordinates"),
        ("path map.txt --method jps", MAZE, "jps"),
        ("path map.txt --costs ~", MAZE, "--costs"),
        ("path map.txt --out map.txt", MAZE, "over the input"),
        ("path map.txt --out a.docx", MAZE, ".geojson"),
        ("path map.txt --out none/a.png", MAZE, "no folder"),
        ("path none.txt", MAZE, "none.txt"),
        ("path .", MAZE, "directory"),
        ("field map.txt --from-tile Q", MAZE, "no 'Q'"),
        ("field map.txt --from 1,0", MAZE, "--snap"),
        ("field map.txt --dtype uint8", MAZE, "signed"),
        ("field map.txt --scheduler tcp://localhost:1", MAZE, ".zarr"),
        ("estimate 0x5 path", MAZE, "positive"),
        ("solve map.txt", MAZE, "solve"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(run, line, text, cause):
    status, out, err = run(line, text)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("options", "text", "cost", "shown"),
    [
        ("--breaks 1", "S#G", 2, "broken at (0, 1)"),
        ("--keys", "a.S.A.G", 8, "a at (0, 0)"),
        ("--collect-all", "b@a", 3, "b at (0, 0)"),
        ("--turn-cost 2", "S.\n.G", 4, "cost 4"),
        ("--fewest-turns", "S.\n.G", 2, "2 moves"),
        ("--runs 2:2", "S..\n..G\n...", None, "these rules"),
        ("--conveyors", "S>>G", 1, "3 moves"),
        ("--wrap cols", "S.#.G", 1, "1 move "),
        ("--moves 8 --corners allow", "S#\n#G", 1, "1 move "),
        ("--moves 0,2", "S#G", 1, "1 move "),
        ("--from 0,0 --snap", "#.G", 1, "from (0, 1)"),
    ],
)
def test_options_of_the_search(run, options, text, cost, shown):
    assert json.loads(run(f"path map.txt {options} --json", text)[1]).get("cost") == cost
    assert shown in run(f"path map.txt {options}", text)[1]


def test_field(run):
    assert run("field map.txt", "S.#.")[1] == "0 1 # .\nReached 2 of 3 open cells; the farthest is (0, 1), at 1\n"
    assert run("field map.txt --layers", "S.")[1].startswith("Distance 0: 1 cell\n0 .\n\nDistance 1: 1 cell\n0 1\n")
    assert run("field map.txt --from-tile m --part flow", ".m.")[1].startswith("→ o ←\n")
    found = result(run("field map.txt --from 0,0 --from 0,2 --json", "...#."))
    assert (found["distance"], found["nearest"]) == ([[0, 1, 0, None, None]], [[0, 0, 1, None, None]])
    run("field map.txt --out a.npy --dtype int16")
    assert np.load("a.npy")[4, 2] == np.int16(10)


def test_regions(run):
    text = ".#####\n##..#.\n######"
    table = run("regions map.txt", text)[1].split("3 regions\n")[1]
    assert [line.split()[:2] for line in table.splitlines()] == [["label", "area"], ["2", "2"], ["1", "1"], ["3", "1"]]
    assert result(run("regions map.txt --enclosed --json", text))["boxes"] == [[1, 2, 2, 4]]
    assert result(run("regions map.txt --by-value --connectivity 8 --json", "1,2\n2,1"))["count"] == 2
    run("regions map.txt --out a.csv", text)
    assert np.loadtxt("a.csv", delimiter=",")[1].tolist() == [0, 0, 2, 2, 0, 3]


def test_a_robots_route_in_world_coordinates(run, tmp_path):
    (tmp_path / "room.png").write_bytes(samples.png(np.pad(np.full((5, 7), 254), 1)))
    line = "path map.txt --from-xy -0.2,-1.2 --to-xy 2.2,0.2 --radius 0.3"
    assert "within --radius" in run(line, samples.YAML)[1]
    found = result(run(f"{line} --snap --smooth --json", samples.YAML))
    assert (found["world"][0], found["world_waypoints"]) == ([0.25, -0.75], [[0.25, -0.75], [2.25, 0.25]])
    assert "over the input" in run(f"{line} --out room.png", samples.YAML)[2]


def test_info(run):
    facts = result(run("info map.txt --json", samples.ASC))
    assert [facts[key] for key in ("format", "shape", "open", "walls", "unknown", "cost")] == [
        "ESRI ASCII grid",
        [2, 3],
        5,
        0,
        1,
        [1, 6],
    ]
    assert "x 10 to 16 and y 20 to 24" in run("info map.txt", samples.ASC)[1]


def test_fill(run, tmp_path):
    (tmp_path / "a.png").write_bytes(samples.png([[250, 255, 0, 255]]))
    assert run("fill a.png --at 0,0 --color #ff0000 --tolerance 5 --out b.png")[:2] == (0, "Filled 2 pixels\n")
    assert np.asarray(Image.open("b.png")).tolist() == [[[255, 0, 0]] * 2 + [[0] * 3, [255] * 3]]


def test_scen(run, tmp_path):
    (tmp_path / "yard.map").write_text(samples.MOVING_AI)
    assert run("scen map.txt", samples.SCENARIO)[1].startswith("1 of 1 lengths match")
    prepared = result(run("scen map.txt --prepare --json", samples.SCENARIO))
    assert (prepared["mismatches"], prepared["seconds_to_prepare"] > 0) == ([], True)
    status, out, _ = run("scen map.txt", samples.SCENARIO + "0 yard.map 3 2 0 0 1 0 3\n0 yard.map 3 2 2 0 1 0 1")
    assert (status, "line 3: expected 3, but found 1" in out, "start (0, 2) is on a wall" in out) == (1, True, True)


def test_estimate(run):
    assert result(run("estimate 1000x2000 field --dtype int16 --json"))["parts"][1]["worst"] == 4_000_000


def test_real_maps(run, real_maps):
    out = run(f"path {real_maps}/movingai/dao/brc202d.map --moves 4 --from 240,102 --to 398,248 --snap")[1]
    assert "too big to print" in out
    assert "24668 moves" in run(f"path {real_maps}/images/mazes/perfect2k.png")[1]


@pytest.mark.parametrize("command", ["path", "field", "regions --by-value", "info"])
def test_control_characters_never_reach_the_terminal(run, command):
    for text in ("S\x1b\x07\n\x9b#G", "S\x1b]0;x\x07\n.G"):
        printed = "".join(run(f"{command} map.txt", text)[1:])
        assert printed.replace("\n", "").isprintable()


def test_a_terminal_gets_colour_animation_and_progress(run, monkeypatch):
    for stream in (sys.stdout, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    monkeypatch.setattr(output.time, "sleep", lambda _: None)
    monkeypatch.setattr(output, "PATIENCE", 0)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "48;5;" in run("path map.txt")[1]
    assert "Spreading" in run("field map.txt --from 0,0", ("." * 900 + "\n") * 900)[2]
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in run("path map.txt")[1]
    assert run("field map.txt --animate")[1].count("\x1b[5F") == 11


def test_version_completion_and_a_light_import():
    def python(*arguments, **env):
        return subprocess.check_output([sys.executable, *arguments], text=True, env=os.environ | env)

    assert python("-m", "gridwave", "--version").startswith("gridwave 0.")
    completing = {"_GRIDWAVE_COMPLETE": "bash_complete", "COMP_WORDS": "gridwave reg", "COMP_CWORD": "1"}
    assert python("-m", "gridwave", **completing) == "plain,regions\n"
    loaded = python("-c", "import sys, gridwave; print(*sys.modules)").split()
    assert not {"click", "rich", "PIL", "yaml", "dask", "rasterio", "scipy"} & set(loaded)


def test_a_field_written_as_data_prints_only_its_summary(run):
    *drawn, summary = run("field map.txt")[1].splitlines(keepends=True)
    assert drawn
    assert run("field map.txt --out d.tif") == (0, summary, "")
