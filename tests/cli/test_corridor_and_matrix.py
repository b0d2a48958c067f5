import json
from pathlib import Path

import numpy as np
import pytest
from cli.running import result
from PIL import Image


def test_slack_widens_a_corridor(run):
    room = "S.G\n...\n...\n"
    best = {"found": True, "cost": 2, "count": 3, "mask": [[True] * 3, [False] * 3, [False] * 3]}
    assert result(run("corridor map.txt --json --out out.json", room)) == best
    assert json.loads(Path("out.json").read_text()) == best
    assert run("corridor map.txt --slack 2 --out out.csv", room)[1].endswith("6 cells on routes that cost 2 to 4\n")
    assert Path("out.csv").read_text() == "1,1,1\n1,1,1\n0,0,0\n"
    assert run("corridor map.txt --slack 9 --max-cost 4", room)[1].endswith("6 cells on routes that cost 2 to 4\n")


def test_a_corridor_is_drawn(run):
    pictures = []
    for slack in (0, 2):
        assert run(f"corridor map.txt --slack {slack} --out out.png", "S.G\n...\n")[0] == 0
        with Image.open("out.png") as image:
            pictures.append(image.convert("RGB").tobytes())
    assert pictures[0] != pictures[1]


def test_both_obey_rules(run):
    assert result(run("corridor map.txt --breaks 1 --json", "S#G"))["count"] == 3
    assert result(run("matrix map.txt --breaks 1 --json", "S#G"))["cost"] == [[2]]


def test_a_matrix_has_a_row_for_each_source(run):
    found = result(run("matrix map.txt --from-tile a --to 0,1 --to-tile b --json", "a.a.b"))
    assert found == {
        "sources": [[0, 0], [0, 2]],
        "targets": [[0, 1], [0, 4]],
        "cost": [[1, 4], [1, 2]],
        "unreachable": 0,
    }
    found = result(run("matrix map.txt --pace naismith --from 0,0 --from 0,1 --json", "5,6\n"))
    assert np.array(found["cost"]) == pytest.approx(np.array([[0, 6.72], [2.7198, 0]]))


def test_a_pair_with_no_path_fails_but_the_matrix_is_whole(run):
    line, text = "matrix map.txt --from 0,0 --to 0,1 --to 0,3", "..#."
    table = "from \\ to  0,1  0,3\n      0,0    1    -\nNo path for 1 of 2 pairs\n"
    assert run(f"{line} --out out.csv", text) == (1, table, "")
    assert Path("out.csv").read_text() == "1.0,inf\n"
    status, out, _ = run(f"{line} --json --out out.npy", text)
    assert (status, json.loads(out)["cost"], np.load("out.npy").tolist()) == (1, [[1, None]], [[1, np.inf]])
