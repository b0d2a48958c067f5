"""`smooth` reads a path by the moves that it was found with."""

import numpy as np
import pytest

import gridwave as gw

OPEN = np.ones((5, 9), bool)
FINDERS = {
    "path": gw.shortest_path,
    "rules": lambda *ends, **options: gw.shortest_path(*ends, rules=gw.rules.FewestTurns(), **options),
    "field": lambda grid, start, goal, **options: gw.distance_field(grid, start, **options).path_to(goal),
    "batch": lambda grid, start, goal, **options: gw.shortest_paths(grid, [start], [goal], **options)[0],
    "timed": gw.timed_path,
}


@pytest.mark.parametrize("find", FINDERS.values(), ids=FINDERS)
def test_a_step_around_an_edge_is_kept_though_the_grid_does_not_wrap(find):
    grid = gw.Grid(OPEN)
    path = find(grid, (0, 1), (0, 7), moves=gw.Moves(4, wrap=True))
    assert gw.smooth(grid, path)[:, 1].tolist() == gw.smooth(OPEN, path)[:, 1].tolist() == [1, 0, 8, 7]


def test_a_path_on_hexes_is_refused_though_the_grid_is_square():
    with pytest.raises(gw.GridwaveError, match="found on hexes"):
        gw.smooth(gw.Grid(OPEN), gw.shortest_path(OPEN, (0, 0), (4, 4), moves="hex"))


def test_a_link_is_kept_though_only_the_walls_are_given():
    path = gw.shortest_path(gw.Grid(OPEN).with_links((0, 1), (4, 7)), (0, 0), (4, 8))
    assert gw.smooth(OPEN, path).tolist() == [[0, 0], [0, 1], [4, 7], [4, 8]]


def test_a_paths_moves_say_that_an_array_is_a_volume():
    volume = np.ones((3, 3, 3), bool)
    path = gw.shortest_path(volume, (0, 0, 0), (2, 2, 2), moves=6)
    assert gw.smooth(volume, path).tolist() == [[0, 0, 0], [2, 2, 2]]
