"""Regions, beside OpenCV, cc3d, SciPy and fill-voids."""

import itertools

import cc3d
import cv2
import fill_voids
import maps
import numpy as np
from harness import compare, duration, judge, overall, race
from scipy import ndimage

import gridwave as gw

cv2.setNumThreads(1)


def cases():
    masks = {"caves": maps.caves(), "maze": maps.maze(), "50% noise": maps.noise() > 0.5}
    for (name, mask), connectivity in itertools.product(masks.items(), (4, 8)):
        yield f"{name}, {connectivity}", mask, connectivity


def label():
    """Labelling, on one thread"""
    ratios = []
    for name, mask, connectivity in cases():
        structure = ndimage.generate_binary_structure(2, connectivity // 4)
        peers = {
            "OpenCV": lambda: cv2.connectedComponents(mask.view(np.uint8), connectivity=connectivity),
            "cc3d": lambda: cc3d.connected_components(mask, connectivity=connectivity, binary_image=True),
            "SciPy": lambda: ndimage.label(mask, structure),
        }
        assert np.array_equal(gw.label(mask, connectivity=connectivity).labels, peers["SciPy"]()[0])
        ratios.append(compare(name, lambda: gw.label(mask, connectivity=connectivity, workers=1), peers, least=1))
    overall(ratios, 1.7, 2.2)


def measures():
    """Labelling with areas, boxes and centroids"""
    ratios = []
    for name, mask, connectivity in cases():

        def ours():
            regions = gw.label(mask, connectivity=connectivity, workers=1)
            return regions.areas, regions.boxes, regions.centroids

        def theirs():
            return cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=connectivity)

        assert sorted(ours()[0]) == sorted(theirs()[2][1:, cv2.CC_STAT_AREA])
        ratios.append(compare(name, ours, {"OpenCV": theirs}, least=2))
    overall(ratios, 2)


def fills():
    """Flood fill, and filling holes"""
    for name, mask in (("caves", maps.caves()), ("maze", maps.maze())):
        image, seed = mask.astype(np.uint8), maps.centre(mask)

        def opencv():
            filled = np.zeros(np.add(mask.shape, 2), np.uint8)
            cv2.floodFill(image, filled, seed[::-1], 1, flags=4 | cv2.FLOODFILL_MASK_ONLY | cv2.FLOODFILL_FIXED_RANGE)
            return filled[1:-1, 1:-1]

        assert np.array_equal(gw.flood(image, seed), opencv())
        peers = {
            "OpenCV": opencv,
            "OpenCV, painting": lambda: cv2.floodFill(image.copy(), None, seed[::-1], 2),
        }
        compare(f"flood, {name}", lambda: gw.flood(image, seed), peers, least=1)
        assert np.array_equal(gw.fill_holes(mask), fill_voids.fill(mask))
        compare(
            f"fill_holes, {name}",
            lambda: gw.fill_holes(mask),
            {"fill-voids": lambda: fill_voids.fill(mask)},
            least=1,
        )


def islands():
    """Land that arrives a cell at a time, until it covers half the map"""

    def adding(count):
        side = int((2 * count) ** 0.5)
        cells = np.random.default_rng(maps.SEED).permutation(np.argwhere(np.ones((side, side))))[:count]
        return lambda: gw.Islands((side, side)).add_many(cells)

    many, few = race(adding(1_000_000), adding(100_000))
    judge(
        "a million cells over 100,000",
        many / few,
        most=20,
        detail=f"{duration(many)} against {duration(few)}",
    )
