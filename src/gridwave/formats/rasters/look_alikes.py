"""Tells rasters of costs from the pictures and masks that are stored as they are. Read as costs, black is free."""

import contextlib
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import GridwaveError, InputError, option
from gridwave.formats.raster import Raster, picture_advice
from gridwave.formats.rasters.picture_frames import is_placed
from gridwave.formats.rasters.tiff_tags import NODATA, calibration, first_tags, is_saved_grid
from gridwave.formats.request import Request
from gridwave.runtime.slices import bands

_WHITES = (1, 255, 65535)


def is_black_and_white(request: Request) -> bool:
    """Whether a TIFF is plainly a picture: it lies nowhere, has true black, and is mostly near black or white."""
    tags = first_tags(request.source)
    if is_placed(request.source, tags) or NODATA in tags or is_saved_grid(tags):
        return False
    from gridwave.formats.pictures.pixels import Pixels
    from gridwave.formats.pictures.threshold import histogram

    try:
        with warnings.catch_warnings(action="ignore"):
            pixels = Pixels(request.source)
        if pixels.is_bilevel or calibration(tags) != (1, 0):
            return pixels.is_bilevel
    except (GridwaveError, ValueError):
        return False
    counts = np.sum([histogram(pixels.greys(rows)) for rows in bands(pixels.shape)], axis=0)
    dark, _, _, light = counts.reshape(4, -1).sum(axis=1)
    return bool(
        counts[0] and light and dark + light > 0.8 * counts.sum() and (light > 0.1 * dark or counts[1:-1].sum() == 0)
    )


def refuse_look_alikes(raster: Raster, request: Request, *, may_be_picture: bool) -> None:
    """For a raster that no option gives a meaning."""
    if not takes_values_as_costs(request):
        return
    values = raster.array()
    if raster.kind == "classes":
        if may_be_picture:
            raise InputError(
                f"This TIFF has a palette, so it needs {option('walls')} or {option('costs')}. {picture_advice()}"
            )
    elif white := _white_of_mask(raster):
        raise unnamed_mask(white)
    elif may_be_picture and values.dtype in (np.uint8, np.uint16) and _seems_a_picture(raster):
        from gridwave.formats.pictures.threshold import find_threshold

        lines, threshold = values.reshape(-1, values.shape[-1]), 128.0
        with contextlib.suppress(InputError):
            threshold = find_threshold(lines.shape, lines.__getitem__, invert=False)
        raise InputError(f"This TIFF seems to be a picture. {picture_advice(round(threshold))} {_costs_advice()}")


def takes_values_as_costs(request: Request) -> bool:
    return request.holds == "costs" and request.needs_walls and not request.has("walls", "costs", "nodata")


def unnamed_mask(white: int) -> InputError:
    return InputError(
        f"This is a mask of 0 and {white}. Say which is wall: {option('walls', [0])} or "
        f"{option('walls', [white])}. {_costs_advice()}"
    )


def _costs_advice() -> str:
    return f"If its values are costs, pass {option('costs', 'values')}."


def _known(raster: Raster, rows: slice) -> NDArray[Any]:
    values = raster.array()[rows]
    values = values if raster.missing is None else values[~raster.missing[rows]]
    return values if raster.nodata is None else values[values != raster.nodata]


def _white_of_mask(raster: Raster) -> int | None:
    """The other value, if it holds just 0 and that. What a scan's mask marks may be a tiny share of it."""
    seen: set[float] = set()
    for rows in bands(raster.values.shape) if raster.dtype != bool else ():
        known = _known(raster, rows)
        others = known[(known > 0) | (known < 0)]
        seen |= {0} if (known == 0).any() else set()
        seen |= {others.min().item(), others.max().item()} if others.size else set()
        if not any(seen <= {0, white} for white in _WHITES):
            return None
    return int(max(seen)) if len(seen) == 2 else None


def _seems_a_picture(raster: Raster) -> bool:
    """It is mostly near white, or mostly near black and white."""
    quarter = np.iinfo(raster.dtype).max // 4
    dark = light = size = 0
    for rows in bands(raster.values.shape):
        known = _known(raster, rows)
        dark += int(np.count_nonzero(known <= quarter))
        light += int(np.count_nonzero(known > 3 * quarter))
        size += known.size
    return 0.1 * size < light < size and (light > size / 2 or dark + light > 0.8 * size)
