"""The vector code and its portable twin, at the values and widths where their instructions differ."""

import numpy as np
import pytest
from fingerprints import fingerprints
from support import as_float, snake

import gridwave as gw
from gridwave import reference
from gridwave._kernels import core


@pytest.mark.usefixtures("either_kernel")
@pytest.mark.parametrize("start", [2**15 - 9, 65000 - 9, 2**16 - 9, 2**31 - 999])
@pytest.mark.parametrize("moves", [4, 8])
def test_distances_that_cross_the_sign_bit_or_the_top_of_a_lane(start, moves):
    mask = np.random.default_rng(start).random((37, 41)) > 0.2
    mask[:, 20] = False
    sources = {(3, 3): 0, (30, 30): start, (5, 36): start + 11}
    mask[tuple(np.transpose(list(sources)))] = True
    grid = gw.Grid(mask, moves=moves)
    field = gw.distance_field(grid, list(sources), initial=list(sources.values())).distance
    assert field.dtype == np.int32
    np.testing.assert_array_equal(as_float(field), reference.dijkstra_field(grid, sources))


@pytest.mark.usefixtures("either_kernel")
def test_a_corridor_longer_than_a_lane_can_count():
    mask = snake(401, 403)
    distance = gw.distance_field(mask, (0, 0), moves=8).distance
    np.testing.assert_array_equal(np.sort(distance[mask]), np.arange(mask.sum()))


@pytest.mark.usefixtures("either_kernel")
def test_rows_of_every_width_are_packed_unpacked_and_painted():
    rng = np.random.default_rng(0)
    for cols in range(1, 131):
        cells = rng.choice(np.array([0, 0, 1, 2, 128, 255], np.uint8), (2, cols))
        grid = gw.Grid(cells.view(bool))
        np.testing.assert_array_equal(grid.passable.view(np.uint8), cells != 0)
        assert gw.label(grid).labels.tolist() == reference.label_bfs(grid, None)


@pytest.mark.skipif(not core.vectors_enabled(), reason="only the portable twin runs here")
def test_both_twins_give_the_same_bytes():
    expected = fingerprints()
    core.enable_vectors(False)
    try:
        assert fingerprints() == expected
    finally:
        core.enable_vectors(True)
