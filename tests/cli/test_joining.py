"""path --each, connect, and corridor --excess."""

import json
from pathlib import Path

import numpy as np
import pytest

ROOMS = "......#..\n......#..\n"
SITES = "--from 0,1 --from 0,8 --from 1,4"


@pytest.mark.parametrize("rules", ["", "--fewest-turns"])
def test_each_site_goes_to_its_nearest_goal(run, rules):
    line = f"path map.txt --each {SITES} --from 0,6 --to 0,0 --to 1,5 {rules}"
    status, out, _ = run(f"{line} --json --out a.csv", ROOMS)
    found = json.loads(out)
    assert (status, found["unreachable"]) == (1, [1, 3])
    assert [(each["to"], each.get("cost")) for each in found["paths"]] == [(0, 1), (None, None), (1, 1), (None, None)]
    assert Path("a.csv").read_text().startswith("from,to,row,col\n0,0,0,1\n")
    assert "No path from: 1, 3" in run(f"{line} --out a.png", ROOMS)[1]


def test_each_refuses_what_is_for_one_path(run):
    status, _, errors = run("path map.txt --each --smooth")
    assert status == 2
    assert "--smooth is for one path" in errors


def test_connect_says_which_groups_stay_apart(run):
    status, out, _ = run(f"connect map.txt {SITES} --out a.json", ROOMS)
    assert status == 1
    assert out.endswith("groups:\n  0, 2\n  1\n")
    assert json.loads(Path("a.json").read_text())["cost"] == 4
    assert run("connect map.txt --from 0,0 --from 0,3 --out a.geojson", ROOMS)[0] == 0


def test_excess_in_files_and_pictures(run):
    line = "corridor map.txt --from 0,0 --to 0,1 --excess --slack 3"
    for out in ("a.npy", "a.png", "a.html", "a.asc", "a.geojson --contours 1"):
        assert run(f"{line} --out {out}", "...\n...\n")[0] == 0
    assert np.load("a.npy").tolist() == [[0, 0, 2], [2, 2, np.inf]]
    assert json.loads(run(f"{line} --json", "...\n...\n")[1])["excess"] == [[0, 0, 2], [2, 2, None]]
