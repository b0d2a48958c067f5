"""An xarray's values as CF defines them: unpacked, with NaN for those that are missing or out of range."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, need

_PACKING = ("scale_factor", "add_offset", "_Unsigned")


class Decoded:
    """Nothing is read until `variable` is, and what is read of it must go through `valid`."""

    def __init__(self, array: Any) -> None:
        notes, is_numeric = array.encoding | array.attrs, array.dtype.kind in "iuf"
        # A mask may have inherited the attributes of the numbers that it was made from.
        self.variable = _decoded(array.variable) if is_numeric else array.variable
        self._packing = {name: notes[name] for name in _PACKING if name in notes and is_numeric}
        self._stored_dtype = np.dtype(array.encoding.get("dtype", array.dtype))
        limits = self._valid_range(notes) if self.variable.dtype.kind in "iuf" else None
        self.dtype = self.variable.dtype if limits is None else np.result_type(self.variable.dtype, np.float32)
        self.valid = partial(_within, limits, self.dtype)  # it travels in tasks, so it holds no values

    def unpacked(self, number: float) -> float:
        """What a stored number becomes under the scale and the offset."""
        if not self._packing:
            return number
        with np.errstate(all="ignore"):
            stored = np.array([number]).astype(self._stored_dtype)
        if stored.dtype.kind != "f" and stored[0] != number:
            return number
        return float(_decoded(_xarray().Variable("cell", stored, self._packing)).values[0])

    def _valid_range(self, notes: dict[str, Any]) -> list[float] | None:
        if notes.keys().isdisjoint(("valid_range", "valid_min", "valid_max")):
            return None
        stated = notes.get("valid_range", [notes.get("valid_min", -math.inf), notes.get("valid_max", math.inf)])
        try:
            ends = [np.asarray(end).item() for end in stated]
            least, most = map(float, ends)
        except (TypeError, ValueError):
            least = most = math.nan
        is_whole = self._stored_dtype.kind in "iu"
        if is_whole and str(self._packing.get("_Unsigned")).lower() == "true":
            least, most = (end + 256**self._stored_dtype.itemsize * (-math.inf < end < 0) for end in (least, most))
        if not least <= most:
            raise InputError(f"Its valid range must be two numbers, the least first; got {brief(stated)}.")
        # CF gives the range as stored. Files that give it unpacked show that by giving floats for whole numbers.
        if not self._packing or (is_whole and any(isinstance(end, float) and math.isfinite(end) for end in ends)):
            return [least, most]
        scale = np.asarray(self._packing.get("scale_factor", 1)).item()
        offset = np.asarray(self._packing.get("add_offset", 0)).item()
        margin = 0.5 * is_whole  # for the rounding in unpacked values
        return sorted(end * scale + offset for end in (least - margin, most + margin))


def _within(limits: list[float] | None, dtype: Any, values: NDArray[Any]) -> NDArray[Any]:
    if limits is None:
        return values
    values = values.astype(dtype)
    with np.errstate(over="ignore"):
        least, most = np.array(limits).astype(dtype)
    values[(values < least) | (values > most)] = math.nan
    return values


def as_decoded(array: Any, values: Any) -> Any:
    """The DataArray with its decoded values. As in xarray, the attributes that were used move to the encoding."""
    used = {name: array.attrs[name] for name in (*_PACKING, "_FillValue", "missing_value") if name in array.attrs}
    decoded = array.copy(deep=False, data=values)
    decoded.attrs = {name: note for name, note in array.attrs.items() if name not in (*used, "nodata", "dtype")}
    decoded.encoding = {"dtype": array.dtype} | array.encoding | used
    return decoded


def stated_unit(array: Any) -> str | None:
    return str(array.attrs["units"]) if array.attrs.get("units") else None


def is_depth(array: Any) -> bool:
    return str(array.attrs.get("positive")).strip().lower() == "down"


def _xarray() -> Any:
    return need("xarray", "xarray", "An xarray")


def _decoded(variable: Any) -> Any:
    """Decode lazily, by xarray's own rules. Decoding removes the attributes it uses, so nothing is decoded twice."""
    variable = variable.copy(deep=False)
    was_masked, variable.encoding = "_FillValue" in variable.encoding, {}
    if isinstance(variable.attrs.get("nodata"), int | float | np.number) and not was_masked:
        variable.attrs.setdefault("_FillValue", variable.attrs["nodata"])  # as rioxarray takes it
    untouched = dict.fromkeys(("decode_times", "decode_timedelta", "decode_coords", "concat_characters"), False)
    try:
        for name in _PACKING[:2]:
            np.asarray(variable.attrs.get(name, 1)).astype(np.float64, casting="same_kind").item()
        return _xarray().decode_cf(_xarray().Dataset({"the map": variable}), **untouched)["the map"].variable
    except (TypeError, ValueError) as error:
        raise InputError(f"Its _FillValue, scale_factor or add_offset is faulty: {brief(str(error))}.") from None
