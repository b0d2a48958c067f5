import math
import pickle

import numpy as np
import pytest
from support import grid_of, pick, random_mask, seeds

import gridwave as gw

INF = math.inf


@pytest.mark.usefixtures("either_kernel")
@pytest.mark.parametrize("cols", [1, 7, 8, 31, 32, 33, 63, 64, 65, 130])
def test_walls_survive_packing(cols):
    mask = np.random.default_rng(cols).random((3, cols)) > 0.5
    np.testing.assert_array_equal(gw.Grid(mask).passable, mask)


def test_a_grid_owns_its_data_and_cannot_be_changed():
    tiles = np.array([[1.0, 2.0]])
    grids = [gw.Grid.from_cost(tiles), gw.Grid.from_tiles(tiles, costs="values")]
    tiles[:] = 9
    for grid in (*grids, pickle.loads(pickle.dumps(grids[1]))):
        assert grid.cost.tolist() == [[1, 2]]
        for array in (grid.cost, grid.passable, grids[1].tiles, grid_of("..").tiles):
            with pytest.raises(ValueError, match="WRITEABLE"):
                array.flags.writeable = True
        with pytest.raises(AttributeError):
            grid.shape = 3, 3


def test_edits_return_new_grids_and_remember_costs():
    grid = grid_of("~#.", costs={"~": 5})
    walled = grid.with_walls((0, 0))
    assert (grid.cost.tolist(), walled.cost.tolist()) == ([[5, INF, 1]], [[INF, INF, 1]])
    assert walled.without_walls([(0, 0), (0, 1)]).cost.tolist() == [[5, 1, 1]]
    repriced = grid.with_cost([(0, 1), (0, 2), (0, 1), (0, 0)], [3, 2, 0.1, INF])
    assert (repriced.cost.tolist(), repriced.tiles.tolist()) == ([[INF, 0.1, 2]], [["~", "#", "."]])
    assert not grid.with_cost((0, 2), np.ma.masked).passable[0, 2]
    assert repriced.without_walls((0, 0)).cost[0, 0] == 5
    assert gw.shortest_path(grid_of("...").with_cost((0, 1), 0), (0, 0), (0, 2)).cost == 1


def test_every_kind_of_missing_cost_is_a_wall():
    cost = np.ma.masked_equal(np.array([[1, 2, -3.4e38, np.nan, INF]], np.float32), 2)
    assert gw.Grid.from_cost(cost, nodata=-3.4e38).cost.tolist() == [[1, INF, INF, INF, INF]]


def test_each_way_of_giving_cells():
    grid, mask = gw.Grid(np.ones((2, 2), bool)), np.eye(2, dtype=bool)
    for cells in ([(0, 0), (1, 1), (0, 0)], {(0, 0), (1, 1)}, np.argwhere(mask).astype(">u2"), mask, mask.tolist()):
        np.testing.assert_array_equal(grid.with_walls(cells).passable, ~mask)
    assert grid.with_walls([]).passable.all()


@seeds(20)
def test_nearest_open_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    mask = random_mask(rng, pick(rng, [(9, 9), (7, 6000)]))
    mask[rng.random(mask.shape) > 20 / mask.size] = False
    mask[0, 0], cell = True, tuple(rng.integers(mask.shape))
    best = min(map(tuple, np.argwhere(mask).tolist()), key=lambda other: math.dist(cell, other))
    assert gw.Grid(mask).nearest_open(cell) == best


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: gw.Grid([[0, 1]]), ValueError, r"from_tiles\(a, walls=\[1\]\).*from_cost\(a\)"),
        (lambda: gw.Grid(np.ones((2, 2, 2), bool)), ValueError, "3-D"),
        (lambda: gw.Grid([[True], [True, False]]), ValueError, "row 1 has 2"),
        (lambda: gw.Grid([]), ValueError, "empty"),
        (lambda: gw.Grid.from_tiles([[0, 1]]), ValueError, "walls"),
        (lambda: gw.Grid.from_cost([[1, -2]]), ValueError, r"\(0, 1\) costs -2"),
        (lambda: gw.Grid.from_cost([[1]], charge="exit"), ValueError, "mean"),
        (lambda: grid_of("..").with_cost((0, 1), -1), ValueError, "negative"),
        (lambda: grid_of("SS").find("S"), ValueError, "2 of 'S'"),
        (lambda: grid_of("..").find("S"), ValueError, "no 'S'"),
        (lambda: grid_of("##").nearest_open((0, 0)), ValueError, "no open"),
        (lambda: gw.shortest_path(grid_of("..../###."), (0, 0), (3, 1)), IndexError, r"shape is \(2, 4\)"),
        (lambda: gw.shortest_path(grid_of("../.."), (-1, 0), (1, 1)), IndexError, "off the map"),
        (lambda: gw.shortest_path(grid_of("../.."), (0, 2**70), (1, 1)), IndexError, "off the map"),
        (lambda: gw.distance_field(grid_of("../.."), [(0, 0), (0, 2**70)]), IndexError, "off the map"),
        (lambda: gw.shortest_path(grid_of("../.."), (0.0, 0), (1, 1)), ValueError, "whole"),
        (lambda: gw.shortest_path(grid_of("../.."), (0, 0), (1, 1), max_cost=-1), ValueError, "max_cost"),
        (lambda: gw.distance_field(grid_of("../.."), np.where(np.eye(2))), ValueError, "argwhere"),
        (lambda: gw.distance_field(grid_of("../.."), np.ones((3, 3), bool)), ValueError, "mask of shape"),
        (lambda: gw.Moves(7), ValueError, "octile"),
        (lambda: gw.Moves([(0, 0)]), ValueError, "nowhere"),
        (lambda: gw.Moves(8, corners="cut"), ValueError, "forbid"),
        (lambda: grid_of("././.", moves=gw.Moves("hex", wrap=True)), ValueError, "even number"),
        (lambda: gw.Frame((1, 0, 0, 0, 0, 0)), ValueError, "area"),
        (lambda: gw.Grid(np.broadcast_to(True, (2**30, 2**30))), MemoryError, "would need .* available"),
    ],
)
def test_bad_input_names_its_cause(call, kind, cause):
    with pytest.raises(kind, match=cause) as caught:
        call()
    assert isinstance(caught.value, gw.GridwaveError)


def test_a_frame_goes_both_ways_and_floors():
    frame = gw.Grid(np.ones((4, 6), bool), frame=gw.Frame((17.3, 5, 100, 10, -8.6, 200))).frame
    cells = np.argwhere(np.ones((4, 6)))
    np.testing.assert_array_equal(frame.to_cell(*frame.to_world(cells).T), cells)
    half = gw.Grid(np.ones((2, 2), bool), frame=gw.Frame((0.5, 0, 0, 0, 0.5, 0))).frame
    for x in (-0.25, 1.0, math.nan):
        with pytest.raises(IndexError, match="outside the map"):
            half.to_cell(x, 0.25)


def test_a_measured_frame_gives_every_move_its_length():
    mask, transform = np.ones((2, 2), bool), (3, 0, 0, 0, -4, 0)

    def cost(moves, **options):
        return gw.shortest_path(gw.Grid(mask, frame=gw.Frame(transform, **options)), (0, 0), (1, 1), moves=moves).cost

    assert [cost(4), cost(8), cost(gw.Moves(4, metric="steps")), cost(8, measured=False)] == [7, 5, 2, 1]
