"""Regions of volumes, held to SciPy and to the plain twins."""

import pickle
import tracemalloc
from itertools import product

import numpy as np
import pytest
from scipy import ndimage

import gridwave as gw
from gridwave import reference
from gridwave.errors import InputError
from gridwave.runtime import slices

SHAPES = [(1, 1, 1), (1, 1, 70), (70, 1, 1), (1, 70, 1), (7, 8, 9), (3, 17, 15), (16, 2, 64), (2, 5, 65), (63, 3, 5)]
STRUCTURES = {count: ndimage.generate_binary_structure(3, rank) for rank, count in enumerate((6, 18, 26), 1)}

each_shape = pytest.mark.parametrize("shape", SHAPES, ids=str)
each_connectivity = pytest.mark.parametrize("connectivity", STRUCTURES)


@pytest.fixture(params=["C", "F"])
def order(request, monkeypatch):
    """The order of the arrays. One of the two also gets bands of a few layers."""
    if request.param == "F":
        monkeypatch.setattr(slices, "_BAND_CELLS", 100)
    return request.param


def noise(shape, share, order="C"):
    return np.asarray(np.random.default_rng(shape).random(shape) < share, order=order)


def test_two_cells_that_meet_at_a_corner():
    cells = [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]
    assert [gw.label(cells, connectivity=each).count for each in (6, 18, 26)] == [2, 2, 1]


@each_shape
@each_connectivity
def test_labels_and_measures_are_scipys(shape, connectivity, order):
    mask = noise(shape, 2 / connectivity, order)
    labels, count = ndimage.label(mask, STRUCTURES[connectivity])
    regions = gw.label(mask, connectivity=connectivity)
    np.testing.assert_array_equal(regions.labels, labels)
    assert regions.areas.tolist() == np.bincount(labels.ravel())[1:].tolist()
    boxes = [[side.start for side in box] + [side.stop for side in box] for box in ndimage.find_objects(labels)]
    assert regions.boxes.tolist() == boxes
    assert regions.boxes.shape == (count, 6)
    centroids = np.reshape(ndimage.center_of_mass(mask, labels, range(1, count + 1)), (count, 3))
    np.testing.assert_allclose(regions.centroids, centroids)
    assert regions.touches_border.tolist() == [0 in box[:3] or any(np.equal(box[3:], shape)) for box in boxes]
    np.testing.assert_array_equal(regions.mask(regions.areas > 1), np.r_[False, regions.areas > 1][labels])


@each_connectivity
@pytest.mark.parametrize("wrap", [False, True, (True, False, False), (False, True, True)])
def test_values_and_wraps_match_the_twin(connectivity, wrap, order):
    values = np.asarray(np.random.default_rng(1).integers(0, 7, (4, 5, 6)), order=order)
    regions = gw.label(values, connectivity=connectivity, by_value=True, background=2, wrap=wrap)
    moves = gw.Moves(connectivity, corners="allow", wrap=wrap)
    assert regions.labels.tolist() == reference.label_bfs(gw.Grid(values != 2, moves=moves), values)
    faces = np.zeros(regions.count + 1, int)
    for axis, way in product(range(3), (1, -1)):
        beside = np.roll(regions.labels, way, axis)
        if not moves.wrap[axis]:
            beside.swapaxes(0, axis)[min(way, 0)] = 0
        np.add.at(faces, regions.labels[beside != regions.labels], 1)
    assert regions.perimeters.tolist() == faces[1:].tolist()
    assert regions.touches_border.any() == (wrap is not True)


def test_measures_match_the_twin(order):
    regions = gw.label(noise((5, 6, 7), 0.3, order))
    for index in range(regions.count):
        assert reference.measure(regions.labels, index + 1) == {
            "area": regions.areas[index],
            "box": regions.boxes[index].tolist(),
            "centroid": pytest.approx(regions.centroids[index]),
            "perimeter": regions.perimeters[index],
        }


@each_shape
@each_connectivity
def test_holes_are_scipys(shape, connectivity, order):
    mask = noise(shape, 1 - 1.5 / connectivity, order)
    filled = ndimage.binary_fill_holes(mask, STRUCTURES[connectivity])
    np.testing.assert_array_equal(gw.fill_holes(mask, connectivity=connectivity), filled)
    np.testing.assert_array_equal(gw.enclosed(~mask, connectivity=connectivity), filled & ~mask)


def test_a_wrapped_side_is_no_border():
    tunnel = np.zeros((5, 3, 3), bool)
    tunnel[:, 1, 1] = True
    assert not gw.enclosed(gw.Grid(tunnel, moves=6)).any()
    assert gw.enclosed(gw.Grid(tunnel, moves=gw.Moves(6, wrap=(True, False, False)))).sum() == 5


@each_shape
@each_connectivity
def test_a_flood_is_the_seeds_region(shape, connectivity, order):
    colours = np.asarray(np.random.default_rng(2).integers(0, 5, (*shape, 2)), order=order)
    seed = tuple(side // 2 for side in shape)
    close = np.abs(colours - colours[seed]) <= 1
    for image, mask in ((colours, close.all(axis=3)), (colours[..., 0], close[..., 0])):
        labels, _ = ndimage.label(mask, STRUCTURES[connectivity])
        np.testing.assert_array_equal(
            gw.flood(image, seed, connectivity=connectivity, tolerance=1), labels == labels[seed]
        )


def test_the_seed_says_whether_the_last_axis_is_channels():
    image = np.zeros((2, 2, 3))
    assert gw.flood(image, (0, 0)).shape == (2, 2)
    assert gw.flood(image, np.array([0, 0, 0])).shape == (2, 2, 3)


def test_a_flood_keeps_masked_cells_apart():
    image = np.ma.zeros((3, 2, 5, 2))
    image[1, :, :, 1] = np.ma.masked
    assert gw.flood(image, (0, 0, 0)).sum(axis=(1, 2)).tolist() == [10, 0, 0]
    assert gw.flood(image, (1, 1, 4)).sum(axis=(1, 2)).tolist() == [0, 10, 0]


@each_connectivity
def test_islands_match_the_twin(connectivity):
    shape = (4, 7, 9)
    cells = np.random.default_rng(3).integers(0, shape, (60, 3))
    sea = gw.Grid(np.ones(shape, bool), moves=gw.Moves(connectivity, corners="allow"))
    islands = gw.Islands(shape, connectivity=connectivity)
    counts = islands.add_many(cells[:30]).tolist()
    islands = pickle.loads(pickle.dumps(islands))
    counts += [islands.add(cell) for cell in cells[30:]]
    assert counts == reference.count_islands(sea, map(tuple, cells.tolist()))
    land = np.zeros(shape, bool)
    land[tuple(cells.T)] = True
    labels, count = ndimage.label(land, STRUCTURES[connectivity])
    assert [islands.size(cell) for cell in cells] == np.bincount(labels.ravel())[labels[tuple(cells.T)]].tolist()
    assert repr(islands) == f"<Islands: {count} in 4 × 7 × 9>"


def test_regions_of_a_volume_pickle_with_its_spacing():
    regions = pickle.loads(pickle.dumps(gw.label(gw.Grid(np.ones((2, 3, 4), bool), spacing=(3, 4, 12)))))
    assert (repr(regions), regions.perimeters.tolist()) == ("<Regions: 1 in 2 × 3 × 4>", [52])


@pytest.mark.parametrize("shape", [(0, 3, 5), (3, 0, 5), (3, 5, 0)])
def test_an_empty_volume(shape):
    regions = gw.label(np.ones(shape), connectivity=6)
    assert (regions.labels.shape, regions.boxes.shape, regions.centroids.shape) == (shape, (0, 6), (0, 3))
    assert regions.perimeters.size == regions.touches_border.size == 0
    assert gw.fill_holes(np.ones(shape), connectivity=6).shape == shape


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gw.label(np.ones((8, 8, 3))), "colour picture"),
        (lambda: gw.enclosed(np.ones((8, 8, 4)), connectivity=8), "colour picture"),
        (lambda: gw.fill_holes(np.ones((8, 8, 1))), "colour picture"),
        (lambda: gw.label(np.ones((8, 8, 8)), connectivity=8), "6, 18 or 26 in a volume"),
        (lambda: gw.label(np.ones((8, 8)), connectivity=6), "4 or 8 on a 2-D map"),
        (lambda: gw.label(np.ones((8, 8, 8)), wrap=(True, False)), "three of them"),
        (lambda: gw.flood(np.ones((8, 8)), (0, 0, 0)), "2-D, with no layers"),
        (lambda: gw.flood(np.ones((8, 8, 8, 3)), (0, 0)), r"seed of \(layer, row, col\)"),
        (lambda: gw.flood(np.ones((8, 8, 8)), (0, 0), connectivity=6), r"seed is \(layer, row, col\)"),
        (lambda: gw.Islands((3, 3, 3)).add((0, 0)), "three numbers"),
        (lambda: gw.Islands((3, 3, 3), connectivity=4), "6, 18 or 26"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("dtype", [bool, np.float32])
def test_labelling_needs_little_more_than_its_output(dtype, monkeypatch):
    monkeypatch.setattr(slices, "_BAND_CELLS", 1 << 14)
    volume = noise((8, 8, 8), 0.5).repeat(8, 0).repeat(16, 1).repeat(32, 2).astype(dtype, order="F")
    tracemalloc.start()
    try:
        labels = gw.label(volume).labels
        assert tracemalloc.get_traced_memory()[1] < 1.2 * labels.nbytes
    finally:
        tracemalloc.stop()
