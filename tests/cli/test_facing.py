"""--facing reaches each rule that turns."""

import json

import pytest


@pytest.mark.parametrize(("way", "cost"), [("right", 2), ("Up", 12), ("left", 22), ("-1,1", 7)])
def test_the_first_turn_is_charged(run, way, cost):
    assert json.loads(run(f"path map.txt --turn-cost 10 --facing {way} --json", "S.G")[1])["cost"] == cost


@pytest.mark.parametrize(("way", "corner"), [("right", [0, 1]), ("down", [1, 0])])
def test_the_first_turn_is_counted(run, way, corner):
    assert json.loads(run(f"path map.txt --fewest-turns --facing {way} --json", "S.\n.G")[1])["cells"][1] == corner


def test_the_first_run_cannot_reverse(run):
    assert [run(f"path map.txt --runs 1:3 --facing {way}", "S.G")[0] for way in ("right", "up", "left")] == [0, 0, 1]


@pytest.mark.parametrize("flags", ["up", "sideways --turn-cost 1", "0,0 --fewest-turns"])
def test_bad_input(run, flags):
    status, _, errors = run(f"path map.txt --facing {flags}")
    assert status == 2
    assert "facing" in errors
