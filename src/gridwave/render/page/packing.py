"""Arrays in few bytes, as document.js unpacks them."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

MANY_VALUES = 1 << 18


def packed(array: NDArray[Any]) -> dict[str, str]:
    """An array, compressed and in base 64. Every value's first byte comes first, and so on, which compresses well."""
    if array.dtype.kind == "f":
        # The page shows six digits of a float, so a large map makes do with float32.
        kind = (
            "Float32"
            if array.size > MANY_VALUES and np.abs(array).max(where=np.isfinite(array), initial=0) < 3e38
            else "Float64"
        )
    elif array.dtype in (np.uint8, np.int8):
        kind = array.dtype.name.capitalize()
    else:
        kind = "Int32" if array.max(initial=0) < 2**31 else "Float64"
    stored = np.ascontiguousarray(array, np.dtype(kind.lower())).ravel()
    shuffled = stored.view(np.uint8).reshape(-1, stored.itemsize).T.tobytes()
    return {"type": kind, "bytes": base64.b64encode(zlib.compress(shuffled, 6)).decode()}
