"""What the other packages use to read a call's grid."""

import numpy as np
import pytest

from gridwave import Grid, GridwaveError, Moves
from gridwave.grid.grid import data_of, grid_and_moves


def test_a_grid_comes_back_as_it_is_with_the_moves_to_use():
    grid = Grid([[True]], moves=8)
    assert grid_and_moves(grid, None) == (grid, Moves(8))
    assert grid_and_moves(grid, "hex") == (grid, Moves("hex"))


def test_an_array_takes_the_moves_even_if_they_can_be_read_only_once():
    grid, moves = grid_and_moves(np.ones((2, 2, 2), bool), iter([(0, 0, 1)]))
    assert grid.moves == moves == Moves([(0, 0, 1)])


def test_a_refusal_gives_its_reason_and_advice():
    data = data_of(Grid.from_cost([[2]]))
    with pytest.raises(GridwaveError, match=r"^job can't take a grid with costs\.$"):
        data.refuse("job", "links", "costs")
    with pytest.raises(GridwaveError, match=r"^job can't take a grid with costs, since it counts\. Drop them\.$"):
        data.refuse("job", "costs", reason="it counts", advice="Drop them.")
