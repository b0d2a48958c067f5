"""The number types of fields: -1 or inf for unreached, and conversions that never give a wrong number."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridwave.errors import InputError, RangeError, brief, option
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import Shape
from gridwave.grid.planes import Mask
from gridwave.runtime.slices import bands


def new_field(shape: Shape, dtype: np.dtype[Any], fill: float | None) -> NDArray[Any]:
    remedy = f"Pass a narrower {option('dtype')} (int16, float32), crop the map, or use gridwave.distributed."
    return allocate(shape, dtype, "This field", fill, remedy)


def as_dtype(dtype: DTypeLike | None) -> np.dtype[Any] | None:
    if dtype is None:
        return None
    try:
        checked = np.dtype(dtype)
    except (TypeError, ValueError, SyntaxError):
        checked = np.dtype(object)
    if checked.kind not in "if" or checked.itemsize > 8:
        raise InputError(
            f"{option('dtype')} must be a signed integer or a float, of up to 64 bits; got {brief(dtype)}."
        )
    return checked.newbyteorder("=")


def reached_in(distance: NDArray[Any]) -> Mask:
    return distance >= 0 if distance.dtype.kind == "i" else distance != math.inf


def count_reached(distance: NDArray[Any]) -> int:
    return sum(int(np.count_nonzero(reached_in(distance[rows]))) for rows in bands(distance.shape))


def greatest_in(dtype: np.dtype[Any]) -> float:
    return int(np.iinfo(dtype).max) if dtype.kind == "i" else float(np.finfo(dtype).max)


def too_narrow(dtype: np.dtype[Any]) -> RangeError:
    most, advice = greatest_in(dtype), f"Use a wider {option('dtype')}, or set {option('max_cost')}."
    return RangeError(f"A distance is past {most:,}, the most that {dtype} holds. {advice}")


def too_many_steps() -> RangeError:
    return RangeError("The cost is past 2**53, and can't be counted exactly. Scale the costs down.")


def converted(field: NDArray[Any], dtype: np.dtype[Any], scale: float) -> NDArray[Any]:
    """A field times `scale`, in another type. Between types of one size, it reuses the memory."""
    if field.dtype == dtype and scale == 1:
        return field
    same_size = field.dtype.itemsize == dtype.itemsize
    result = field.view(dtype) if same_size else new_field(field.shape, dtype, None)
    most = float(greatest_in(dtype))
    for rows in bands(field.shape):
        reached = reached_in(field[rows])
        with np.errstate(over="ignore"):
            values = field[rows] * np.float64(scale)
        if np.abs(values).max(where=reached, initial=0) > (min(most, 2.0**53) if dtype.kind == "i" else most):
            raise too_narrow(dtype)
        values[~reached] = -1 if dtype.kind == "i" else math.inf
        if dtype.kind == "i" and (values != np.floor(values)).any():
            raise InputError(f"{option('dtype', dtype.name)} would round these distances. Use a float type.")
        result[rows] = values
    return result
