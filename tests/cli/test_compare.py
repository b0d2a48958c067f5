"""gridwave compare, and the search that gridwave path shows."""

import json
import re
from pathlib import Path

import pytest
from cli.running import MAZE, result
from cli.test_agents_command import terminal  # noqa: F401 - a fixture
from PIL import Image

import gridwave as gw
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.paths import shortest

YARD = "........\n.S..#...\n....#.G.\n........\n"


def test_each_method_that_fits_has_a_row(run):
    status, printed, _ = run("compare map.txt --moves octile", YARD)
    heading, *rows, _, bfs, zero_one = printed.splitlines()
    paths = [
        gw.shortest_path(gw.parse(YARD), (1, 1), (2, 6), moves="octile", method=method, trace=True)
        for method in ("dijkstra", "astar", "bidirectional", "jps")
    ]
    assert (status, heading.split()) == (0, ["method", "cost", "steps", "cells", "expanded"])
    assert [row.split() for row in rows] == [
        [path.method, f"{path.cost:.10g}", str(path.steps), str(len(path.trace))] for path in paths
    ]
    assert bfs == "bfs is left out: it needs every step to cost the same."
    assert zero_one.startswith("zero_one is left out: it needs every step to be free")


def test_methods_that_rules_make_inexact_are_left_out(run):
    found = result(run("compare map.txt --turn-cost 2.5 --json", YARD))
    assert [row["method"] for row in found["methods"]] == ["dijkstra", "astar"]
    assert found["unfit"] == ["bfs", "zero_one", "bidirectional", "jps"]
    assert {row["cost"] for row in found["methods"]} == {
        result(run("path map.txt --turn-cost 2.5 --json", YARD))["cost"]
    }


def test_named_methods_run_in_the_order_given(run):
    found = result(run("compare map.txt --method astar --method bfs --method astar --json"))
    assert ([row["method"] for row in found["methods"]], found["unfit"]) == (["astar", "bfs"], [])


@pytest.mark.parametrize(
    ("flags", "words"),
    [("--method jps", "jps"), ("--method bfs --turn-cost 2.5", "bfs"), ("--out a.csv", "Use one of .png, .gif, .html")],
)
def test_bad_input(run, flags, words):
    status, printed, errors = run(f"compare map.txt {flags}")
    assert (status, printed, errors.count("\n")) == (2, "", 1)
    assert words in errors


@pytest.mark.parametrize(("flags", "text"), [("", "S#G"), ("--from 0,1", "S#G"), ("--max-cost 1", MAZE)])
def test_no_path_is_reported_as_by_path(run, flags, text):
    status, printed, _ = run(f"compare map.txt --out a.png {flags}", text)
    assert (status, printed.splitlines(keepends=True)[-1], "") == run(f"path map.txt {flags}", text)
    assert status == 1
    assert Path("a.png").exists()


SEALED = "S..#..\n...#.G\n"


def test_a_search_that_fails_is_drawn_and_counted(run):
    lines = run("compare map.txt", SEALED)[1].splitlines()
    assert lines[:3] == ["S░░#..", "░░░#.G", "░ bfs: 6 cells expanded"]
    assert lines[4].split() == ["bfs", "-", "-", "6"]
    status, printed, _ = run("compare map.txt --turn-cost 2.5 --json", SEALED)
    found = json.loads(printed)
    assert (status, found["found"], [row["method"] for row in found["methods"]]) == (1, False, ["dijkstra", "astar"])
    assert "cut off" in found["reason"]


@pytest.mark.parametrize("flags", ["--moves octile --weight 2", "--from 0,3", "--turn-cost 1"])
@pytest.mark.usefixtures("short_gifs")
def test_a_search_that_fails_is_played_in_files(run, flags):
    assert run(f"compare map.txt --out a.html {flags}", SEALED)[0] == 1
    assert run(f"compare map.txt --out a.gif {flags}", SEALED)[0] == 1
    with Image.open("a.gif") as image:
        assert (image.n_frames > 1) == ("--from" not in flags)


@pytest.mark.usefixtures("terminal")
@pytest.mark.usefixtures("short_gifs")
def test_a_search_that_fails_is_played_in_a_terminal(run):
    status, printed, _ = run("compare map.txt --method astar --animate", SEALED)
    assert (status, re.findall(r"astar: (\d) of 6", printed)) == (1, list("12345"))


def test_a_picture_changes_no_count(run):
    assert run("compare map.txt --out a.png", YARD) == run("compare map.txt", YARD)
    with Image.open("a.png") as image:
        assert image.width > image.height


@pytest.mark.parametrize(
    ("flags", "is_traced"),
    [
        ("--method astar --out a.txt", True),
        ("--method astar --out a.csv", False),
        ("--method astar", False),
        ("--out a.txt", False),
    ],
)
def test_path_traces_a_named_method_for_a_picture(run, flags, is_traced):
    assert ("░ astar" in run(f"path map.txt {flags}", YARD)[1]) == is_traced
    assert result(run(f"path map.txt {flags} --json", YARD)).keys() == result(run("path map.txt --json", YARD)).keys()


@pytest.mark.usefixtures("terminal")
@pytest.mark.parametrize(
    ("flags", "options"),
    [("--method astar", {"method": "astar"}), ("--turn-cost 1", {"rules": gw.rules.Turns(1)})],
)
def test_each_frame_in_a_terminal_shades_a_prefix_of_the_trace(run, flags, options):
    path = gw.shortest_path(gw.parse(YARD), (1, 1), (2, 6), trace=True, **options)
    *frames, last = run(f"path map.txt --animate {flags}", YARD)[1].replace("\x1b[K", "").split("\x1b[5F")
    turns = []
    for frame in frames:
        *rows, caption = frame.splitlines()
        turns.append(int(re.match(rf"░ {path.method}: (\d+)", caption)[1]))
        shaded = {(row, col) for row, line in enumerate(rows) for col, text in enumerate(line) if text == "░"}
        assert shaded == set(map(tuple, path.trace[: turns[-1]].tolist())) - {path[0], path[-1]}
    assert (turns[0], turns[-1], len(set(turns))) == (1, len(path.trace), min(60, len(path.trace)))
    assert last.count("*") == path.steps - 1


@pytest.mark.usefixtures("terminal")
def test_with_no_method_a_terminal_plays_the_wave_and_says_so(run):
    *frames, last = run("path map.txt --animate")[1].split("\x1b[6F")
    assert len(frames) == 9
    assert all("The wave of distances" in frame for frame in frames)
    assert "wave" not in last


def test_the_tutorials_picture_can_be_redrawn(run, examples):
    assert run("compare map.txt --moves octile --out a.png", (examples / "courtyard.txt").read_text())[0] == 0
    with Image.open("a.png") as new, Image.open(examples.parent / "docs" / "methods.png") as kept:
        assert new.size == kept.size


def test_astar_is_left_out_where_it_would_run_as_dijkstra(run):
    found = result(run("compare map.txt --conveyors --json", "S>>.G\n"))
    assert [row["method"] for row in found["methods"]] == ["zero_one", "dijkstra"]
    assert "astar" in found["unfit"]


@pytest.mark.parametrize(
    ("flags", "rules"), [("--breaks 1", gw.rules.WallBreaks(1)), ("--turn-cost 2", gw.rules.Turns(2))]
)
def test_under_rules_one_plain_search_serves_every_method(run, monkeypatch, flags, rules):
    searches, solve = [], shortest.solve
    monkeypatch.setattr(shortest, "solve", lambda job, query: searches.append(job) or solve(job, query))
    rows = result(run(f"compare map.txt {flags} --json", YARD))["methods"]
    assert searches.count(Job.STATE_PATH) == 1 < len(rows)
    for row in rows:
        path = gw.shortest_path(gw.parse(YARD), (1, 1), (2, 6), rules=rules, method=row["method"], trace=True)
        assert (row["cost"], row["explored"]) == (path.cost, path.explored)


def test_a_weight_adds_a_row_and_is_what_path_runs(run):
    for weight, method in (("1.5", "weighted"), ("inf", "greedy")):
        *_, row = result(run(f"compare map.txt --weight {weight} --json --out a.png", YARD))["methods"]
        assert row["method"] == method
        assert row["cost"] == result(run(f"path map.txt --weight {weight} --json --out a.html", YARD))["cost"]
    for command in ("path", "compare"):
        assert "--weight must be a number, 1 or more" in run(f"{command} map.txt --weight 0.5")[2]
        assert "--weight 2 can't be used with rules" in run(f"{command} map.txt --weight 2 --breaks 1")[2]
