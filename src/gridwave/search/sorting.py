"""A sort that lets Ctrl-C through. NumPy's own holds it up for a second at ten million values."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.arrays import allocate
from gridwave.runtime.slices import bands

_VALUES_AT_ONCE = 1 << 19
_MOST_SPLITTERS = 127  # so that a class fits in a byte
_SAMPLES_PER_CLASS = 64


def stable_order(values: NDArray[Any]) -> NDArray[np.intp]:
    """`np.argsort(values, kind="stable")`, for values that aren't nan.

    Many are first dealt into classes, by splitters drawn from a sample, and each class is sorted by itself.
    """
    count = min(len(values) // _VALUES_AT_ONCE, _MOST_SPLITTERS)
    if not count:
        return np.argsort(values, kind="stable")
    sample = np.random.default_rng(0).integers(len(values), size=_SAMPLES_PER_CLASS * (count + 1))
    splitters = np.sort(values[sample])[_SAMPLES_PER_CLASS::_SAMPLES_PER_CLASS]
    classes = allocate((len(values),), np.uint8, "Sorting that many cells")
    for part in bands((len(values), 1)):
        # Those equal to a splitter have a class of their own, which needs no sorting however large it is.
        classes[part] = splitters.searchsorted(values[part], "left") + splitters.searchsorted(values[part], "right")
    order, filled = allocate((len(values),), np.intp, "Sorting that many cells"), 0
    for number in range(2 * count + 1):
        members = np.flatnonzero(classes == number)
        order[filled : filled + len(members)] = members[np.argsort(values[members], kind="stable")]
        filled += len(members)
    return order
