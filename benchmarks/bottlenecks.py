"""Bottleneck fields, beside scikit-image."""

import maps
import numpy as np
from harness import compare
from scipy import ndimage
from skimage.morphology import reconstruction

import gridwave as gw

SOURCE = (1025, 1022)


def bottleneck():
    """From the array, with 4 moves, against reconstruction by erosion"""
    cross = ndimage.generate_binary_structure(2, 1)
    # In a maze of ridges, the water comes back to each block many times.
    ridges = np.where(maps.four_kinds()["maze"], 1.0, 100.0) + maps.noise(maps.SHAPE)
    for name, values, bar in (
        ("noise smoothed over 8 cells", maps.terrain(), 25),
        ("white noise", maps.terrain(smoothing=0), None),
        ("a maze of ridges", ridges, None),
    ):
        seed = np.full(values.shape, values.max())
        seed[SOURCE] = values[SOURCE]

        def ours():
            return gw.bottleneck_field(np.ones(values.shape, bool), SOURCE, values).distance

        def theirs():
            return reconstruction(seed, values, "erosion", cross)

        assert (ours() == theirs()).all()
        compare(name, ours, {"scikit-image": theirs}, least=bar, rounds=3)
