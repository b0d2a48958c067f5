"""The reason that a search gives None."""

import inspect

import numpy as np
import pytest

import gridwave as gw

ROOMS = gw.parse("..#.\n..#.")


@pytest.mark.parametrize(
    ("start", "goal", "options", "sentence"),
    [
        ((0, 0), (1, 1), {}, None),
        ((0, 0), (0, 3), {"moves": [(0, 3)]}, None),
        ((0, 0), (0, 2), {"rules": gw.rules.WallBreaks(1)}, None),
        ((0, 0), (0, 3), {}, "The goal (0, 3) is cut off from the start (0, 0)."),
        ((0, 0), [(0, 3), (0, 2)], {}, "Every goal is cut off from the start (0, 0)."),
        ((0, 2), (0, 3), {}, "The start (0, 2) is on a wall."),
        ((0, 0), [(0, 2), (1, 2)], {}, "The goal (0, 2) is on a wall, and no other goal is open."),
        ((0, 0), np.zeros((2, 4), bool), {}, "There is no goal."),
        ((0, 0), (1, 1), {"max_cost": 1}, "The cheapest costs 2, which is past the cost limit, max_cost=1."),
        ((0, 0), (0, 3), {"max_cost": 1}, "The goal (0, 3) is cut off from the start (0, 0)."),
        (
            (0, 0),
            (1, 1),
            {"avoid": [(0, 1), (1, 0)]},
            "The goal (1, 1) is cut off from the start (0, 0), with those cells avoided.",
        ),
        (
            (0, 0),
            (1, 1),
            {"rules": gw.rules.Momentum(2, 3)},
            "The goal (1, 1) is cut off from the start (0, 0) under these rules.",
        ),
    ],
)
def test_reasons(start, goal, options, sentence):
    assert gw.why_no_path(ROOMS, start, goal, **options) == sentence
    assert (gw.shortest_path(ROOMS, start, goal, **options) is None) == (sentence is not None)


def test_keys_slopes_and_move_costs():
    stuck = gw.Grid.from_move_costs(np.full((1, 2, 4), np.inf))
    assert "cut off" in gw.why_no_path(stuck, (0, 0), (0, 1), max_cost=5)
    found = gw.why_no_path(gw.parse("S#a"), (0, 0), None, rules=gw.rules.Keys(collect_all=True))
    assert found == "Some keys are cut off from the start (0, 0)."
    assert gw.why_no_path(gw.Grid.from_heights([[0, 9]], max_slope=0.5), (0, 0), (0, 1)).endswith("max_slope=0.5.")


@pytest.mark.parametrize(("axes", "kind"), [(2, 8), (2, "octile"), (3, 26)])
def test_corners_are_named_where_they_are_the_cause(axes, kind):
    mask, ends = np.zeros((3,) * axes, bool), [(0,) * axes, (1,) * axes]
    mask[ends[0]] = mask[ends[1]] = True
    assert gw.why_no_path(mask, *ends, moves=kind).endswith("corners='allow'.")
    assert gw.shortest_path(mask, *ends, moves=gw.Moves(kind, corners="allow")).steps == 1
    assert "corners" not in gw.why_no_path(ROOMS, (0, 0), (0, 3), moves=8)


def test_the_strictest_corners_that_serve_are_named():
    assert gw.why_no_path(gw.parse(".#\n.."), (0, 0), (1, 1), moves=[(1, 1)]).endswith("corners='one'.")


def test_it_takes_what_shortest_path_takes():
    assert inspect.signature(gw.why_no_path).parameters == inspect.signature(gw.shortest_path).parameters
    reports = []
    once = {"moves": iter([(0, 1)]), "rules": iter([gw.rules.Turns(1)]), "avoid": iter([(1, 1)])}
    found = gw.why_no_path(ROOMS, (0, 0), (0, 1), max_cost=0, progress=lambda *now: reports.append(now), **once)
    assert found.startswith("The cheapest costs 1,")
    assert [done == total for done, total in reports].count(True) == 1


@pytest.mark.parametrize(
    "bad", [{"start": (9, 9)}, {"goal": None}, {"max_cost": "far"}, {"method": "best"}, {"rules": 1}, {"progress": 1}]
)
def test_it_refuses_what_shortest_path_refuses(bad):
    messages = set()
    for call in (gw.shortest_path, gw.why_no_path):
        with pytest.raises(gw.GridwaveError) as caught:
            call(ROOMS, **{"start": (0, 0), "goal": (1, 1)} | bad)
        messages.add(str(caught.value))
    assert len(messages) == 1
