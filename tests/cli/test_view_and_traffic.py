"""gridwave view, and field --part traffic."""

import json
from pathlib import Path

import numpy as np
import pytest
from cli.running import result

import gridwave as gw

TRAFFIC = "field map.txt --part traffic"


def test_a_view_is_printed_and_saved(run):
    assert result(run("view map.txt --at 0,0 --json", "..#.\n")) == {
        "count": 3,
        "walls": 1,
        "mask": [[True, True, True, False]],
    }
    words = run("view map.txt --at 0,0 --radius 1 --out seen.csv", "..#.\n")[1]
    assert words.endswith("2 open cells and 0 walls are seen from (0, 0)\n")
    assert Path("seen.csv").read_text() == "1,1,0,0\n"


@pytest.mark.parametrize("name", ["people.csv", "people.npy", "people.json", "people.asc"])
def test_weights_come_from_a_file(run, name):
    gw.save("people.asc", [[0, 2, 5, 9]], like=[[True] * 4])
    np.save("people.npy", [[0, 2, 5, 9]])
    Path("people.csv").write_text("0;2;5;9\n")
    Path("people.json").write_text("[[0, 2, 5, 9]]")
    assert result(run(f"{TRAFFIC} --weights {name} --json --out out.json", "S..#\n"))["traffic"] == [[7, 7, 5, 0]]
    assert json.loads(Path("out.json").read_text())["traffic"] == [[7, 7, 5, 0]]


def test_nodata_adds_no_weight(run):
    Path("people.asc").write_text("ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 -9999 5\n")
    assert result(run(f"{TRAFFIC} --weights people.asc --json", "S..\n"))["traffic"] == [[6, 5, 5]]


def test_a_volume_takes_weights(run):
    np.save("rock.npy", np.ones((2, 2, 5), bool))
    np.save("people.npy", np.full((2, 2, 5), 3))
    line = "field rock.npy --from 0,0,0 --part traffic --weights people.npy --json"
    assert result(run(line))["traffic"][0][0][0] == 60


@pytest.mark.parametrize(
    ("flags", "table", "cause"),
    [
        ("", "1,2\n", "shape"),
        ("", "1,nan,1\n", "NaN at (0, 1)"),
        ("", "a,b,c\n", "must be numbers"),
        ("--out people.csv", "1,2,3\n", "write over"),
        ("--part flow", "1,2,3\n", "needs --part traffic"),
    ],
)
def test_bad_weights_are_refused(run, flags, table, cause):
    Path("people.csv").write_text(table)
    status, _, errors = run(f"{TRAFFIC} --weights people.csv {flags}", "S..\n")
    assert status == 2
    assert cause in errors
