import math
from graphlib import CycleError

import numpy as np
import pytest
from support import grid_of, open_cells, pick, random_grid, random_volume, seeds

import gridwave as gw
from gridwave import reference


@seeds(6)
def test_counts_equal_the_twin(seed):
    rng, counted = np.random.default_rng(seed), 0
    for _ in range(40):
        grid = random_volume(rng, (2, 3, 4)) if seed % 2 else random_grid(rng, pick(rng, [(1, 7), (2, 5), (6, 7)]))
        start, goal = open_cells(rng, grid, 2)
        try:
            count = gw.count_paths(grid, start, goal)
        except ValueError as error:
            if "cycle of free steps" in str(error):
                with pytest.raises(CycleError):
                    reference.count_paths(grid, start, goal)
            elif "whole numbers" not in str(error):
                raise
        else:
            assert count == reference.count_paths(grid, start, goal)
            counted += 1
    assert counted >= 8


def test_counts_are_exact_at_any_size():
    assert gw.count_paths(np.ones((90, 70), bool), (0, 0), (89, 69)) == math.comb(158, 69)
    assert gw.count_paths(np.ones((200, 400), bool), (0, 0), (199, 399), moves="octile") == math.comb(399, 199)
    cubes = gw.Grid(np.ones((4, 9, 20), bool), moves=gw.Moves(26, metric="length"))
    assert gw.count_paths(cubes, (0, 0, 0), (3, 8, 19)) == math.comb(19, 8) * math.comb(8, 3)


@pytest.mark.parametrize(
    ("whole", "diagonal"), [(1023286908188737, 723573111879672), (423859315570607, 299713796309065)]
)
def test_lengths_too_close_for_floats_are_told_apart(whole, diagonal):
    """One diagonal step, against two ways round whose cost differs from it in the thirtieth digit."""
    table = np.array([[1, whole - diagonal], [whole - diagonal, diagonal]], float)
    count = gw.count_paths(gw.Grid.from_cost(table, moves="octile"), (0, 0), (1, 1))
    assert count == (2 if whole**2 < 2 * diagonal**2 else 1)


def test_ends_and_cells_to_avoid():
    room = np.ones((3, 3), bool)
    assert gw.count_paths(room, (0, 0), (0, 0)) == 1
    assert gw.count_paths(room, (0, 0), (2, 2), avoid=[(1, 1)]) == 2
    assert gw.count_paths(room, [(0, 0), (0, 0), (0, 2)], [(2, 1), (2, 1)]) == 6
    assert gw.count_paths(grid_of(".#."), (0, 0), (0, 2)) == gw.count_paths(grid_of(".#."), (0, 1), (0, 1)) == 0


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        (gw.Grid.from_cost(np.zeros((2, 2))), "cycle of free steps"),
        (gw.Grid.from_cost([[1, 1.5], [1, 1]]), "a cell costs 1.5"),
        (gw.Grid.from_cost([[1, 1e17], [1, 1]]), "too large"),
        (gw.Grid.from_heights(np.zeros((2, 2))), "heights"),
        (grid_of("../..", moves=16), "2.23607 long"),
        (grid_of("../..", moves="any"), "a count of routes"),
    ],
)
def test_a_refusal_names_its_cause(grid, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.count_paths(grid, (0, 0), (1, 1))
