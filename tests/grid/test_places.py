"""World coordinates for rows and columns that have fractions."""

import math

import numpy as np
import pytest

import gridwave as gw

FRAME = gw.Frame((2, 0.5, 10, 0.25, -3, 20))
GRID = gw.Grid.from_tiles(["..#.", ".##.", "###."], frame=FRAME)


@pytest.mark.parametrize("frame", [FRAME, GRID.frame])
def test_a_centroid_lies_at_the_mean_of_its_cells_places(frame):
    regions = gw.label(GRID)
    means = [frame.to_world(np.argwhere(regions.labels == label)).mean(axis=0) for label in (1, 2)]
    np.testing.assert_allclose(frame.to_world(regions.centroids), means)
    np.testing.assert_allclose(frame.to_world(regions.centroids[0]), means[0])
    np.testing.assert_allclose(frame.to_world(map(tuple, regions.centroids)), means)
    assert frame.to_world(regions.centroids[:0]).shape == (0, 2)
    assert frame.to_world((1.0, 2)).tolist() == frame.to_world((1, 2)).tolist()


@pytest.mark.parametrize("place", [(-0.6, 0), (0, 3.6), (math.nan, 0), (0, math.inf)])
def test_a_place_off_the_map_is_refused(place):
    with pytest.raises(gw.GridwaveError, match="off the map"):
        GRID.frame.to_world([(0, 0), place])


def test_a_tuple_of_arrays_could_still_be_read_two_ways():
    with pytest.raises(gw.GridwaveError, match="two ways"):
        GRID.frame.to_world((np.zeros(2), np.ones(2)))
