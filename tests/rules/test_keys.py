"""`Keys`: collecting them, and which letters it takes for doors and keys."""

import pytest
from support import grid_of

import gridwave as gw
from gridwave import reference, rules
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


def test_a_path_goes_back_over_its_cells_with_more_keys():
    path = gw.shortest_path(grid_of("a.S.A.G"), (0, 2), (0, 6), rules=rules.Keys())
    assert (path.cost, path.states[0], path.states[-1]) == (8, set(), {"a"})


def test_keys_by_name_and_collected_without_a_goal():
    assert gw.shortest_path(grid_of("b.S.a"), (0, 2), None, rules=rules.Keys(collect_all=True)).cost == 6
    numbered = gw.Grid.from_tiles([[2, 0, 3, 0]], walls=[])
    assert gw.shortest_path(numbered, (0, 1), (0, 3), rules=rules.Keys({"3": 2})).cost == 4
    assert gw.shortest_path(grid_of("g.SG"), (0, 2), (0, 3), rules=rules.Keys()).cost == 5


def test_walls_and_conveyors_are_not_keys_to_collect():
    for grid in (grid_of("S.a/xxx", walls="x"), grid_of("S.a/v.<")):
        assert gw.shortest_path(grid, (0, 0), None, rules=rules.Keys(collect_all=True)).cost == 2


@pytest.mark.parametrize("order", [1, -1])
def test_under_conveyors_v_is_no_key(order):
    grid, both = grid_of("S.a.G/.####/v####"), [rules.Keys(collect_all=True), rules.Conveyors()][::order]
    assert gw.shortest_path(grid, (0, 0), (0, 4), rules=both).cost == 4
    assert reference.search_states(grid, (0, 0), (0, 4), both)[0] == 4
    assert gw.shortest_path(grid, (0, 0), (0, 4), rules=rules.Keys(collect_all=True)).cost == 8


def test_under_conveyors_a_door_v_must_be_named():
    grid = grid_of("v.S.V.G")
    with pytest.raises(gw.GridwaveError, match="conveyor, or the key to the door V"):
        gw.shortest_path(grid, (0, 2), (0, 6), rules=[rules.Keys(), rules.Conveyors()])
    assert gw.shortest_path(grid, (0, 2), (0, 6), rules=[rules.Keys({"V": "v"}), rules.Conveyors()]).cost == 8
