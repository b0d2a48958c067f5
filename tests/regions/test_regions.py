import math
from functools import partial

import numpy as np
import pytest
from scipy import ndimage
from skimage import measure, segmentation
from support import KINDS, SHAPES, digits, grid_of, layouts, pick, random_mask, random_moves, seeds

import gridwave as gw
from gridwave import reference
from gridwave.errors import InputError
from gridwave.runtime import slices
from gridwave.search.labels import runs as components

STRUCTURE = {4: ndimage.generate_binary_structure(2, 1), 8: np.ones((3, 3))}
DTYPES = [bool, np.uint8, np.int8, np.uint16, np.int64, np.float32, np.float64]


@pytest.fixture(autouse=True)
def thin_bands(monkeypatch):
    """Small images then have seams, and are shared among threads."""
    monkeypatch.setattr(slices, "_BAND_CELLS", 700)
    monkeypatch.setattr(components, "_CELLS_PER_WORKER", 100)


def random_image(rng, levels=2):
    shape = pick(rng, [*SHAPES, (40, 63), (30, 128), (25, 200)])
    return rng.integers(1, levels, shape) * (rng.random(shape) < pick(rng, [0.1, 0.45, 0.6, 0.95]))


@pytest.mark.usefixtures("either_kernel")
@seeds(80)
def test_labels_and_measures_equal_scipy(seed):
    rng = np.random.default_rng(seed)
    mask, connectivity = random_image(rng), pick(rng, [4, 8])
    expected, count = ndimage.label(mask, STRUCTURE[connectivity])
    image = pick(rng, layouts(mask.astype(pick(rng, DTYPES))))
    regions = gw.label(image, connectivity=connectivity, workers=pick(rng, [1, 2, 5]))
    np.testing.assert_array_equal(regions.labels, expected)
    assert (regions.count, regions.labels.dtype) == (count, np.int32)
    assert regions.areas.tolist() == np.bincount(expected.ravel())[1:].tolist()
    boxes = [[rows.start, cols.start, rows.stop, cols.stop] for rows, cols in ndimage.find_objects(expected)]
    assert regions.boxes.tolist() == boxes
    centres = ndimage.center_of_mass(mask, expected, range(1, count + 1))
    np.testing.assert_allclose(regions.centroids, np.reshape(centres, (-1, 2)))
    for index in range(min(count, 6)):
        alone = np.pad(expected == index + 1, 1)
        assert regions.perimeters[index] == np.diff(alone, axis=0).sum() + np.diff(alone, axis=1).sum()
        assert regions.touches_border[index] == (alone.sum() > alone[2:-2, 2:-2].sum())


@pytest.mark.usefixtures("either_kernel")
@seeds(40)
def test_by_value_equals_scikit_image(seed):
    rng = np.random.default_rng(seed)
    image, connectivity, background = random_image(rng, 4), pick(rng, [4, 8]), pick(rng, [0, 2, None])
    expected = measure.label(image, -1 if background is None else background, connectivity=connectivity // 4)
    regions = gw.label(image, connectivity=connectivity, by_value=True, background=background)
    np.testing.assert_array_equal(regions.labels, expected)


@pytest.mark.usefixtures("either_kernel")
@pytest.mark.parametrize("cols", [1, 31, 32, 33, 64, 100])
def test_regions_that_interleave_are_measured_at_any_width(cols):
    regions = gw.label(np.random.default_rng(cols).integers(3, size=(9, cols)), connectivity=8, by_value=True)
    expected = measure.regionprops(np.array(regions.labels))
    assert regions.areas.tolist() == [region.area for region in expected]
    assert regions.boxes.tolist() == [list(region.bbox) for region in expected]
    np.testing.assert_allclose(regions.centroids, [region.centroid for region in expected])


@seeds(120)
def test_a_grid_is_joined_by_its_own_moves(seed):
    rng = np.random.default_rng(seed)
    mask = random_mask(rng)
    mask &= rng.random(mask.shape) < pick(rng, [0.5, 1])
    grid = gw.Grid(mask, moves=random_moves(rng, mask.shape, KINDS[:11] + KINDS[-1:]))
    assert gw.label(grid).labels.tolist() == reference.label_bfs(grid)


@pytest.mark.usefixtures("either_kernel")
@seeds(40)
def test_holes_equal_scipy(seed):
    rng = np.random.default_rng(seed)
    mask, connectivity = random_image(rng).astype(bool), pick(rng, [4, 8])
    expected = ndimage.binary_fill_holes(mask, STRUCTURE[connectivity])
    image = pick(rng, layouts(mask.astype(pick(rng, DTYPES))))
    np.testing.assert_array_equal(gw.fill_holes(image, connectivity=connectivity), expected)
    np.testing.assert_array_equal(gw.enclosed(~mask, connectivity=connectivity), expected & ~mask)


@seeds(60)
def test_flood_equals_scikit_image(seed):
    rng = np.random.default_rng(seed)
    image = random_image(rng, 5).astype(pick(rng, DTYPES[1:]))
    start, connectivity, tolerance = tuple(rng.integers(image.shape)), pick(rng, [4, 8]), pick(rng, [0, 1, 2])
    expected = segmentation.flood(image, start, connectivity=connectivity // 4, tolerance=tolerance or None)
    found = gw.flood(pick(rng, layouts(image)), start, connectivity=connectivity, tolerance=tolerance)
    np.testing.assert_array_equal(found, expected)


def test_flood_checks_every_channel_and_never_wraps():
    colours = np.array([[[9, 9, 9], [10, 8, 9], [9, 9, 12], [9, 9, 9]]], np.uint8)
    assert gw.flood(colours, (0, 0), tolerance=1).tolist() == [[True, True, False, False]]
    for row in ([2, 0, 255, 1], [253, 255, 0, 254]):
        assert gw.flood(np.array([row], np.uint8), (0, 0), tolerance=5).tolist() == [[True, True, False, False]]
    assert gw.flood([[math.nan, math.nan, 1]], (0, 0)).tolist() == [[True, True, False]]
    assert gw.flood(np.full((1, 2), 255, np.uint8).view(bool), (0, 0), tolerance=0.5).all()
    assert gw.flood(np.ma.array([[1, 1, 1]], mask=[[0, 1, 0]]), (0, 0)).sum() == 1
    with pytest.raises(IndexError, match=r"seed \(1, 0\).*\(1, 2\)"):
        gw.flood([[1, 1]], (1, 0))


def test_flood_of_any_layout():
    for image in layouts(digits("1101/0100")):
        assert np.argwhere(gw.flood(image, (0, 0))).tolist() == [[0, 0], [0, 1], [1, 1]]


def test_worked_islands():
    image = digits("11000/11010/00100/00011")
    assert (gw.label(image).areas.tolist(), gw.label(image, connectivity=8).count) == ([4, 1, 1, 2], 1)


def test_worked_surrounded_cells():
    grid = grid_of("XXXXX/XOOXO/XXOXX/XXXOX", walls="X")
    assert np.argwhere(gw.enclosed(grid)).tolist() == [[1, 1], [1, 2], [2, 2]]


@pytest.mark.parametrize(
    ("image", "options", "count"),
    [
        ([np.arange(1, 131_072) % 2], {}, 65_536),
        (digits("1010101"), {"connectivity": 8}, 4),
        (digits("1010101").T, {"connectivity": 8}, 4),
        (digits("1001"), {}, 2),
        (digits("1001"), {"wrap": (False, True)}, 1),
        (digits("1011"), {"wrap": (False, True)}, 1),
        ([[1, math.nan, 1]], {}, 2),
        ([[1, math.nan, math.nan]], {"by_value": True, "background": None}, 2),
        (np.ma.masked_equal([[1, 2, 1]], 2), {}, 2),
        (["aab", "cab"], {"by_value": True}, 3),
        (["110", "001"], {"by_value": True}, 2),
        (grid_of("aa#/b#a"), {"by_value": True}, 3),
        (grid_of("aa#/b#a"), {"by_value": True, "background": None}, 5),
        (np.zeros((0, 0)), {}, 0),
        (np.zeros((3, 0)), {}, 0),
        (np.zeros((3, 4)), {}, 0),
    ],
)
def test_known_counts(image, options, count):
    regions = gw.label(image, **options)
    assert regions.count == len(regions.areas) == len(regions.perimeters) == len(regions.boxes) == count


@pytest.mark.parametrize(
    ("row", "left", "right", "centre"),
    [("1100000011", 8, 12, 9.5), ("1110000001", 9, 13, 0.5), ("1111111000", 0, 7, 3), ("1111111111", 0, 10, 4.5)],
)
def test_a_region_is_measured_across_a_wrapped_edge(row, left, right, centre):
    regions = gw.label(digits(row), wrap=(False, True))
    assert (regions.boxes.tolist(), regions.centroids.tolist()) == ([[0, left, 1, right]], [[0, centre]])


@pytest.mark.parametrize("shape", [(12, 15), (7, 8, 9)])
@pytest.mark.parametrize("seed", range(5))
def test_rolling_a_wrapped_image_only_moves_its_regions(shape, seed):
    rng, axes = np.random.default_rng(seed), len(shape)
    image = np.pad(rng.random(np.subtract(shape, 1)) < 0.5, (0, 1))
    shift = rng.integers(shape)
    plain, rolled = gw.label(image), gw.label(np.roll(image, shift, range(axes)), wrap=True)
    assert rolled.count == plain.count
    for index in range(plain.count):
        cell = np.argwhere(plain.labels == index + 1)[0]
        same = rolled.labels[tuple((cell + shift) % shape)] - 1
        start = (plain.boxes[index, :axes] + shift) % shape
        assert rolled.boxes[same].tolist() == [*start, *(start + plain.boxes[index, axes:] - plain.boxes[index, :axes])]
        laps = (rolled.centroids[same] - plain.centroids[index] - shift) / shape
        np.testing.assert_allclose(laps, laps.round(), atol=1e-12)
    assert ((rolled.centroids >= -0.5) & (rolled.centroids <= np.subtract(shape, 0.5))).all()


def test_a_wrapped_edge_is_no_border():
    regions = gw.label(digits("0000/1001/0000"), wrap=(False, True))
    assert (regions.perimeters.tolist(), regions.touches_border.tolist()) == ([6], [False])


def test_a_hole_depends_on_the_connectivity():
    ring = digits("010/101/010")
    assert (gw.fill_holes(ring)[1, 1], gw.fill_holes(ring, connectivity=8)[1, 1]) == (True, False)


def test_all_land_and_a_large_checkerboard(monkeypatch):
    monkeypatch.undo()
    assert gw.label(np.ones((1000, 1000), bool)).areas.tolist() == [1_000_000]
    board = np.tile(np.eye(2, dtype=bool), (2048, 2048))
    regions = gw.label(board)
    assert (regions.count, regions.labels[-1, -1], gw.label(board, connectivity=8).count) == (2**23, 2**23, 1)


@pytest.mark.parametrize(
    ("image", "options", "cause"),
    [
        ([["1", "0"]], {}, "by_value"),
        (["10"], {}, "by_value"),
        ([[1]], {"connectivity": 2}, "4 or 8"),
        ([[1]], {"background": None}, "by_value"),
        (np.ones((2, 2, 3)), {}, "3-D"),
        ([[1, 1], [1]], {}, "row 1"),
    ],
)
def test_bad_input_names_its_cause(image, options, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.label(image, **options)


@pytest.mark.parametrize("connectivity", [4, 8])
@seeds(6)
def test_islands_equal_the_reference_and_the_labels(seed, connectivity):
    rng = np.random.default_rng(seed)
    shape = pick(rng, SHAPES)
    cells = list(map(tuple, rng.integers(shape, size=(shape[0] * shape[1] // 2 + 2, 2)).tolist()))
    islands = gw.Islands(shape, connectivity=connectivity)
    counts = [islands.add(cells[0]), *islands.add_many(cells[1:])]
    assert counts == reference.count_islands(gw.Grid(np.ones(shape, bool), moves=connectivity), cells)
    land = np.zeros(shape, bool)
    land[tuple(np.transpose(cells))] = True
    labels = ndimage.label(land, STRUCTURE[connectivity])[0]
    for cell in np.ndindex(shape):
        assert islands.size(cell) == (labels == labels[cell]).sum() * land[cell]
        assert islands.connected(cell, cells[0]) == (labels[cell] == labels[cells[0]])
    assert islands.add(cells[0]) == islands.count == labels.max()


def test_a_mask_of_chosen_regions():
    regions = gw.label([[1, 0, 1, 1, 0, 1]])
    for chosen in ([False, True, True], [3, 2], {2, 3}, np.array([2, 3, 3], np.uint8)):
        assert regions.mask(chosen).tolist() == [[False, False, True, True, False, True]]
    assert (regions.mask(1).sum(), regions.mask([]).sum()) == (1, 0)
    for chosen, cause in (([0], "no region 0"), (4, "no region 4"), ([True], "each of the 3"), ([1.5], "by label")):
        with pytest.raises(gw.GridwaveError, match=cause):
            regions.mask(chosen)


CALLS = [
    *(partial(job, np.ones(shape)) for job in (gw.label, gw.enclosed, gw.fill_holes) for shape in [(0, 3), (900, 900)]),
    partial(gw.label, np.ones((900, 900)), by_value=True),
    partial(gw.label, np.ones((20, 200, 200))),
    partial(gw.flood, np.ones((900, 900)), (0, 0)),
]


@pytest.mark.parametrize("call", CALLS)
def test_progress_is_checked_and_makes_one_climb(call):
    with pytest.raises(InputError, match="progress"):
        call(progress=5)
    reports = []
    call(progress=lambda done, total: reports.append((done, total)))
    assert reports == sorted(reports)
    assert [done == total for done, total in reports] == [False] * (len(reports) - 1) + [True]


@pytest.mark.parametrize("image", [np.ones((2, 2), bool), gw.Grid.from_tiles(["ab"])])
@pytest.mark.parametrize("by_value", [False, True])
def test_a_background_is_one_value(image, by_value):
    with pytest.raises(InputError, match="background must be one value"):
        gw.label(image, by_value=by_value, background=np.array([0, 1]))


def test_a_background_that_a_mask_cannot_hold_leaves_every_cell_in_the_foreground():
    assert gw.label([[True, False]], by_value=True, background=2**63).count == 2
