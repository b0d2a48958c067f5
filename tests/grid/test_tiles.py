"""Grids from tiles: how walls and costs name them, and names that the map lacks."""

import warnings

import numpy as np
import pytest
from support import grid_of

import gridwave as gw


@pytest.mark.parametrize(
    ("tiles", "costs", "names"),
    [
        ([".~"], {"~": 5, "^": 9}, "'^'"),
        ([".~"], {"~": 5, "water": 9, 3: 1}, "'water', 3"),
        ([[0, 1]], {"1": 5, 300: 9, "x": 2}, "300, 'x'"),
        ([["road", "sea"]], {"sea": 5, "see": 9}, "'see'"),
        ([["1", "2"]], dict.fromkeys(range(2, 30), 5), "3, 4, 5, 6, 7, 8, ..."),
    ],
)
def test_it_is_warned_of_and_the_rest_are_priced(tiles, costs, names):
    with pytest.warns(UserWarning, match="costs names") as caught:
        grid = gw.Grid.from_tiles(tiles, costs=costs)
    assert [str(each.message) for each in caught] == [f"costs names {names}, which no cell of this map holds."]
    assert grid.cost.tolist() == [[1, 5]]


def test_a_program_that_loads_many_levels_is_warned_once(tmp_path):
    (tmp_path / "level.txt").write_text("S.\n#G")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        for _ in range(3):
            gw.load(tmp_path / "level.txt", costs={"~": 5})
    assert [each.filename for each in caught] == [__file__]


@pytest.mark.filterwarnings("error")
def test_a_tile_in_the_last_band_or_under_a_wall_is_there():
    tiles = np.zeros((1100, 1000), np.uint8)
    tiles[-1, -2:] = 7, 8
    gw.Grid.from_tiles(tiles, walls=[8], costs={0: 1, 7: 2, 8: 3})


@pytest.mark.parametrize(
    ("tiles", "slip", "meant", "cost"),
    [
        (["S#G", ".#.", "..."], {"walls": "X"}, {"walls": "#"}, 6),
        (["S#G", ".T.", "..."], {"walls": "#t"}, {"walls": "#T"}, 6),
        (["S#G", ".#.", "..."], {"walls": "X"}, {"walls": ""}, 2),
        ([[0, 255, 0], [0, 0, 0]], {"walls": [1]}, {"walls": [255]}, 4),
        (["S~G"], {"costs": {"-": 5}}, {"costs": {"~": 5}}, 6),
        (["S~G"], {"costs": {"-": 5}}, {"costs": {"-": 5, "other": 1}}, 2),
        ([["road", "sea", "road"]], {"costs": {"road": 2, "see": 5}}, {"costs": {"road": 2, "sea": 5}}, 7),
    ],
)
@pytest.mark.filterwarnings("ignore:costs names")
def test_a_name_that_may_be_a_slip_is_refused(tiles, slip, meant, cost):
    with pytest.raises(gw.GridwaveError, match=f"No cell holds .* named in {next(iter(slip))}="):
        gw.Grid.from_tiles(tiles, **slip)
    assert gw.shortest_path(gw.Grid.from_tiles(tiles, **meant), (0, 0), (0, 2)).cost == cost


@pytest.mark.parametrize(("tiles", "walls"), [([[0, 0]], [1]), (["S.G"], "X"), ([[0, 0]], "1-5")])
def test_a_level_may_have_no_walls(tiles, walls):
    assert gw.Grid.from_tiles(tiles, walls=walls).passable.all()


def test_unused_costs_are_named_on_a_level_and_on_friction(examples):
    with pytest.warns(UserWarning, match="costs names 99"):
        gw.load(examples / "level.tmx", property="collides", costs={99: 2, "other": 1})
    with pytest.warns(UserWarning, match="costs names 99"):
        gw.load(examples / "hill.asc", friction=examples / "cover.asc", costs={99: 2, "other": 1})


def test_a_number_and_its_digit_name_one_tile():
    for tiles in (["01"], [[0, 1]], [["0", "1"]], np.array([[0.0, 1.0]])):
        for walls in ([1], ["1"], "1", 1):
            grid = gw.Grid.from_tiles(tiles, walls=walls, costs={"0": 4})
            assert (grid.cost.tolist(), grid.find(1), grid.find("0")) == ([[4, np.inf]], (0, 1), (0, 0))
    assert grid_of("S3#", costs="values").cost.tolist() == [[1, 3, np.inf]]


def test_tiles_take_a_frame():
    grid = gw.Grid.from_tiles(["S.G"], frame=gw.Frame((2, 0, 0, 0, -2, 0)))
    assert (grid.frame.to_cell(5, -1), gw.shortest_path(grid, (0, 0), (0, 2)).cost) == ((0, 2), 4)
