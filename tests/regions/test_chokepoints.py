import numpy as np
import pytest
from support import grid_of, open_cells, pick, random_grid, random_volume, seeds, snake

import gridwave as gw
from gridwave import reference


@seeds(6)
def test_chokepoints_equal_walling_each_cell(seed):
    rng, marked = np.random.default_rng(seed), 0
    for _ in range(15):
        grid = random_volume(rng, (2, 2, 4)) if seed > 3 else random_grid(rng, pick(rng, [(1, 7), (2, 6), (4, 5)]))
        grid = grid.with_walls(open_cells(rng, grid, 3)) if grid.passable.sum() > 3 else grid
        for ends in ((), open_cells(rng, grid, 2)):
            try:
                mask = gw.chokepoints(grid, *ends)
            except ValueError as error:
                if "Finding chokepoints" not in str(error):
                    raise
            else:
                assert np.array_equal(mask, reference.chokepoints(grid, *ends))
                marked += mask.any()
    assert marked


def test_a_long_corridor_is_all_chokepoints_but_its_ends():
    mask = snake(401, 400)
    assert gw.chokepoints(mask).sum() == mask.sum() - 2


def test_several_ends_and_cells_to_avoid():
    grid = grid_of("..#../...../..#..")
    sides = [(0, 0), (2, 0)], [(0, 4), (2, 4)]
    assert np.argwhere(gw.chokepoints(grid, *sides, moves="any")).tolist() == [[1, 1], [1, 2], [1, 3]]
    assert not gw.chokepoints(grid, [(0, 0), (2, 4)], (0, 4)).any()
    assert not gw.chokepoints(grid, *sides, avoid=[(1, 2)]).any()
    assert np.argwhere(gw.chokepoints(grid_of("../.."), avoid=[(0, 0)])).tolist() == [[1, 1]]


def test_a_refusal_names_its_cause():
    with pytest.raises(ValueError, match="or neither"):
        gw.chokepoints(grid_of("..."), (0, 0))
    with pytest.raises(ValueError, match="one-way links"):
        gw.chokepoints(grid_of("...").with_links((0, 0), (0, 2), one_way=True))
