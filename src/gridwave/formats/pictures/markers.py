"""Coloured markers in a picture: their pixels, and the walls that they hide."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from gridwave.errors import InputError, brief
from gridwave.formats.pictures.pixels import Pixels, luma
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray
from gridwave.grid.planes import Mask
from gridwave.problem.outer_wall import usual_run
from gridwave.regions.labelling import label
from gridwave.runtime import memory
from gridwave.runtime.slices import bands

Colour = tuple[int, ...]

_COMMON_COLOURS = ("red", "orange", "yellow", "green", "cyan", "blue", "purple")
_HUE_COSINE = np.cos(np.radians(22))
_NOISE = 32  # how far JPEG may move a channel
_RIM = 2  # how many pixels it may blend at an edge
_DIRECTIONS = 48
_SMALLEST_DISC, _LARGEST_DISC = 5, 512  # across, in pixels: the blobs that may hide a wall


def is_colour(name: str) -> bool:
    try:
        ImageColor.getrgb(name)
    except ValueError:
        return False
    return True


def as_colours(markers: Any) -> dict[str, Colour]:
    names = [markers] if isinstance(markers, str) or not isinstance(markers, Iterable) else list(markers)
    try:
        return {name: ImageColor.getrgb(name)[:3] for name in names}
    except (ValueError, TypeError, AttributeError):
        raise InputError(f'markers must name colours, as in ["red", "#0000ff"]; got {brief(markers)}.') from None


def find_markers(pixels: Pixels, colours: dict[str, Colour], is_open: Mask) -> dict[str, CellArray]:
    """Each colour's cells, which are also opened in `is_open`."""
    memory.require(8 * is_open.size, "Finding the markers")
    palette = list(dict.fromkeys(colours.values()))
    nearest = allocate(pixels.shape, np.min_scalar_type(len(palette)), "Finding the markers")
    for rows in bands(pixels.shape):
        nearest[rows] = _nearest(pixels.on_white(rows), palette)
    thickness = max(1, usual_run(~is_open))
    cells = {
        colour: _open_marker(pixels, colour, nearest == number, is_open, thickness)
        for number, colour in enumerate(palette, 1)
    }
    return {name: cells[colour] for name, colour in colours.items()}


def marked_pixels(pixels: Pixels, colours: dict[str, Colour], rows: slice) -> Mask:
    return _nearest(pixels.on_white(rows), list(colours.values())) > 0


def colours_seen(pixels: Pixels) -> list[str]:
    """The strong colours in a picture, by names that `markers` would find them under."""
    seen: set[str] = set()
    for rows in bands(pixels.shape):
        seen.update(colour_names(pixels.on_white(rows)))
    return sorted(seen)


def colour_names(rgb: NDArray[Any]) -> list[str]:
    strong = rgb[_spread(rgb) >= 2 * _NOISE]
    counts = np.bincount(_nearest(strong, list(as_colours(_COMMON_COLOURS).values())))
    return [name for name, count in zip(_COMMON_COLOURS, counts[1:], strict=False) if count]


def _spread(rgb: NDArray[Any]) -> NDArray[Any]:
    red, green, blue = np.moveaxis(rgb, -1, 0)
    spread: NDArray[Any] = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    return spread


def _strength(rgb: NDArray[Any], colour: Colour) -> NDArray[Any]:
    """How much of the colour each pixel holds, as if mixed with white or black. It is 0 for another hue."""
    if max(colour) - min(colour) < _NOISE:  # a grey has no hue
        return np.where(np.abs(rgb - np.array(colour)).max(axis=-1) <= _NOISE, 1.0, 0.0)
    wanted = np.array(colour) - np.mean(colour)
    chroma = rgb - rgb.mean(axis=-1, keepdims=True)
    along = chroma @ wanted / np.linalg.norm(wanted)
    return np.where(along >= _HUE_COSINE * np.linalg.norm(chroma, axis=-1), along / np.linalg.norm(wanted), 0)


def _nearest(rgb: NDArray[Any], palette: list[Colour]) -> NDArray[np.intp]:
    """The number, from 1, of the colour that each pixel is near, or 0."""
    numbers = np.zeros(rgb.shape[:-1], np.intp)
    tinted = _spread(rgb) >= min(max(colour) - min(colour) for colour in palette) // 4 - _NOISE // 4
    candidates = rgb[tinted].astype(np.float64)
    chosen, least = np.zeros(len(candidates), np.intp), np.full(len(candidates), np.inf)
    for number, colour in enumerate(palette, 1):
        strength, distance = _strength(candidates, colour), np.linalg.norm(candidates - colour, axis=-1)
        is_best = (strength >= 0.5) & (strength <= 2.2) & (distance < least)
        chosen[is_best], least[is_best] = number, distance[is_best]
    numbers[tinted] = chosen
    return numbers


def _open_marker(pixels: Pixels, colour: Colour, marked: Mask, is_open: Mask, thickness: int) -> CellArray:
    blobs = label(marked, connectivity=8)
    if not blobs.count:
        return np.empty((0, 2), np.int64)
    is_speck = (blobs.areas < 9) & (blobs.areas * 16 < blobs.areas.max()) & pixels.is_lossy
    if is_speck.any():
        marked[marked] = ~is_speck[blobs.labels[marked] - 1]
    sizes = (blobs.boxes[:, 2:] - blobs.boxes[:, :2]).max(axis=1)
    reach = max(4, 5 * thickness // 2)  # a line that stays in a wall for so long runs along it, not across
    opened = marked.copy()
    for index in np.flatnonzero(~is_speck & (sizes >= (1 if pixels.is_lossy else 3))):
        top, left, bottom, right = blobs.boxes[index].tolist()
        margin = min(reach, _LARGEST_DISC) + _RIM + 1
        window = rows, cols = (
            slice(max(0, top - margin), min(bottom + margin, pixels.shape[0])),
            slice(max(0, left - margin), min(right + margin, pixels.shape[1])),
        )
        core = blobs.labels[window] == index + 1
        blob = core | _rim(pixels.on_white(rows, cols), colour, core)
        if _SMALLEST_DISC <= sizes[index] <= _LARGEST_DISC:
            blob &= ~_hidden_walls(core, blob, ~is_open[window] & ~blob & ~marked[window], thickness, reach)
        opened[window] = opened[window] & ~core | blob
        # What spills over a wall is open, but it isn't the place that was meant.
        pieces = label(blob).labels if (core & ~blob).any() else blob.astype(np.int32)
        main = np.bincount(pieces[core & blob], minlength=1).argmax()
        marked[window] &= ~core | (pieces == main)
        is_open[window] &= ~core
    is_open |= opened
    return np.argwhere(marked & opened)


def _rim(rgb: NDArray[Any], colour: Colour, core: Mask) -> Mask:
    """Where the marker blends into the floor. Where it blends into a wall, the pixels are darker than its own."""
    light = luma(rgb)
    blended = (_strength(rgb, colour) >= 0.12) & (light >= 0.8 * np.median(light[core]))
    grown = core
    for _ in range(_RIM):
        wide = np.pad(grown, 1)
        grown = grown | blended & (wide[:-2, 1:-1] | wide[2:, 1:-1] | wide[1:-1, :-2] | wide[1:-1, 2:])
    return grown


def _hidden_walls(core: Mask, blob: Mask, walls: Mask, thickness: int, reach: int) -> Mask:
    """The blob's pixels on a line along which a wall runs in at one side and out at the other.

    A line through the middle is left out, as is one along a straight edge: a marker that fills a doorway looks so.
    """
    hidden = np.zeros_like(blob)
    if not walls.any():
        return hidden
    cells, own = np.argwhere(blob), np.argwhere(core)
    centre = np.rint(own.mean(axis=0))
    half = int(np.linalg.norm(cells - centre, axis=1).max()) + 2
    across, along = np.ogrid[-half : half + 1, -half - reach : half + reach + 1]
    kinds = np.pad(blob + 2 * walls.astype(np.uint8), 1)
    for angle in np.linspace(0, np.pi, _DIRECTIONS, endpoint=False):
        cos, sin = np.cos(angle), np.sin(angle)
        turn = np.array([[cos, -sin], [sin, cos]])
        rows = np.rint(centre[0] + across * cos - along * sin).astype(int) + 1
        cols = np.rint(centre[1] + across * sin + along * cos).astype(int) + 1
        lines = kinds[rows.clip(0, len(kinds) - 1), cols.clip(0, kinds.shape[1] - 1)]
        is_wall = _is_walled(lines, reach) & _is_walled(lines[:, ::-1], reach)
        offsets, places = ((own - centre) @ turn).T
        low, high, offset = offsets.min(), offsets.max(), across[:, 0]
        is_off_centre = np.abs(offset - (low + high) / 2) > (high - low) / 8
        is_full_width = np.count_nonzero(lines == 1, axis=1) >= np.ptp(places)
        spills = (offset - low > thickness) & (high - offset > thickness) & (high - low < 1.5 * np.ptp(places))
        is_wall &= is_off_centre & (spills | ~is_full_width)
        line_of_cell = np.rint((cells - centre) @ turn[:, 0]).astype(int) + half
        hidden[tuple(cells[is_wall[line_of_cell]].T)] = True
    return hidden if (core & ~hidden).any() else np.zeros_like(blob)


def _is_walled(lines: NDArray[Any], reach: int) -> Mask:
    """Whether each line runs through wall (2) just before it meets the blob (1). A blended pixel may lie between."""
    entry = (lines == 1).argmax(axis=1)
    before = np.take_along_axis(lines, (entry[:, None] - np.arange(2, reach + 2)).clip(0), axis=1)
    is_walled: Mask = (entry > 0) & (before == 2).all(axis=1)
    return is_walled
