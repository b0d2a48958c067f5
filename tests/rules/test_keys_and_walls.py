"""Which letters `Keys` takes for doors and keys."""

import pytest

import gridwave as gw
from gridwave.rules import Keys, WallBreaks


@pytest.mark.parametrize(
    ("row", "walls", "doors", "cost"),
    [
        ("S.T.G", "T", None, 4),
        ("S.TAG", "T", None, None),
        ("SaTAG", "T", None, 4),
        ("S.aAG", "a", None, None),  # breaking a wall yields no key
        ("S.T.G", "T", {"T": "t"}, None),  # a door by name is one still
    ],
)
def test_a_letter_that_stands_for_walls_is_no_door_or_key(row, walls, doors, cost):
    path = gw.shortest_path(gw.Grid.from_tiles([row], walls=walls), (0, 0), (0, 4), rules=[WallBreaks(1), Keys(doors)])
    assert (path and path.cost) == cost


def test_a_wall_that_is_opened_becomes_a_door():
    grid, rules = gw.Grid.from_tiles(["S.T.G"], walls="T"), [WallBreaks(1), Keys()]
    assert gw.shortest_path(grid, (0, 0), (0, 4), rules=rules)
    assert gw.shortest_path(grid.without_walls((0, 2)), (0, 0), (0, 4), rules=rules) is None


@pytest.mark.parametrize(("row", "doors"), [("S.G", None), ("StG", None), ("SaG", {"B": "b"})])
def test_having_no_key_to_collect_is_warned_of(row, doors):
    grid = gw.Grid.from_tiles([row], walls="t")
    with pytest.warns(UserWarning, match="no keys to collect") as caught:
        assert gw.shortest_path(grid, (0, 0), None, rules=Keys(doors, collect_all=True)).cost == 0
    assert [each.filename for each in caught] == [__file__]


@pytest.mark.filterwarnings("error")
def test_there_is_no_warning_otherwise():
    gw.shortest_path(gw.parse("S.G"), (0, 0), (0, 2), rules=Keys())
    gw.shortest_path(gw.parse("SaG"), (0, 0), None, rules=Keys(collect_all=True))
