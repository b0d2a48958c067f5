"""The number types of fields: -1 or inf for unreached, and conversions that never give a wrong number."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridwave.errors import InputError, RangeError, brief
from gridwave.grid.arrays import allocate
from gridwave.grid.planes import Mask
from gridwave.runtime.slices import bands

FIELD_REMEDY = "Pass a narrower dtype (int16, float32), crop the map, or use gridwave.distributed."


def as_dtype(dtype: DTypeLike | None) -> np.dtype[Any] | None:
    if dtype is None:
        return None
    try:
        checked = np.dtype(dtype)
    except (TypeError, ValueError, SyntaxError):
        checked = np.dtype(object)
    if checked.kind not in "if" or checked.itemsize > 8:
        raise InputError(f"dtype must be a signed integer or a float, of up to 64 bits; got {brief(dtype)}.")
    return checked.newbyteorder("=")


def reached_in(distance: NDArray[Any]) -> Mask:
    return distance >= 0 if distance.dtype.kind == "i" else distance != math.inf


def count_reached(distance: NDArray[Any]) -> int:
    return sum(int(np.count_nonzero(reached_in(distance[rows]))) for rows in bands(distance.shape))


def greatest_in(dtype: np.dtype[Any]) -> float:
    return int(np.iinfo(dtype).max) if dtype.kind == "i" else float(np.finfo(dtype).max)


def too_narrow(dtype: np.dtype[Any]) -> RangeError:
    most = greatest_in(dtype)
    return RangeError(f"A distance is past {most:,}, the most that {dtype} holds. Use a wider dtype, or max_cost.")


def too_many_steps() -> RangeError:
    return RangeError("The cost is past 2**53, and can't be counted exactly. Scale the costs down.")


def converted(field: NDArray[Any], dtype: np.dtype[Any], scale: float) -> NDArray[Any]:
    """A field times `scale`, in another type. Between types of one size, it reuses the memory."""
    if field.dtype == dtype and scale == 1:
        return field
    same_size = field.dtype.itemsize == dtype.itemsize
    result = field.view(dtype) if same_size else allocate(field.shape, dtype, "This field", remedy=FIELD_REMEDY)
    most = float(greatest_in(dtype))
    for rows in bands(field.shape):
        reached = reached_in(field[rows])
        with np.errstate(over="ignore"):
            values = field[rows] * np.float64(scale)
        if np.abs(values).max(where=reached, initial=0) > (min(most, 2.0**53) if dtype.kind == "i" else most):
            raise too_narrow(dtype)
        values[~reached] = -1 if dtype.kind == "i" else math.inf
        if dtype.kind == "i" and (values != np.floor(values)).any():
            raise InputError(f"dtype {dtype} would round these distances, which aren't whole. Use a float dtype.")
        result[rows] = values
    return result
