"""Finding a colour among pixels."""

import numpy as np


def is_near(pixels, ink, within):
    """Where red, green and blue each differ from the ink's by less than this. A band at a time is much the quickest."""
    return np.all([abs(pixels[..., band].astype(np.int16) - part) < within for band, part in enumerate(ink)], axis=0)
