"""The size of a voxel, as OME's or ImageJ's notes in a TIFF give it."""

import math
from typing import Any
from xml.etree import ElementTree

from gridwave.errors import brief, warn

_METRES = {"pm": 1e-12, "å": 1e-10, "nm": 1e-9, "mm": 1e-3, "cm": 1e-2, "dm": 0.1, "m": 1.0, "km": 1e3}
_METRES |= dict.fromkeys(("um", "\u00b5m", "\u03bcm", "\\u00b5m", "micron", "microns"), 1e-6)
_METRES |= dict.fromkeys(("in", "inch"), 0.0254)
_ADVICE = "so a cell is 1 wide. Pass --spacing L,R,C (spacing=)."

_Size = tuple[Any, str]  # a number, or None if the file gives none, and its unit


def stated_spacing(tiff: Any) -> tuple[float, ...] | None:
    """By layer, row and column, all in the unit of the columns. None if the file gives no spacing."""
    sizes = _of_ome(tiff.ome_metadata) if tiff.is_ome else _of_imagej(tiff) if tiff.is_imagej else []
    if all(number is None for number, _ in sizes):
        if tiff.is_geotiff:
            warn(f"A volume can't keep this GeoTIFF's frame, {_ADVICE}")
        return None
    units = [unit.lower() for _, unit in sizes]
    scales = [
        1 if unit == units[2] else _METRES.get(unit, math.nan) / _METRES.get(units[2], math.nan) for unit in units
    ]
    spacing = tuple(_number(number) * scale for (number, _), scale in zip(sizes, scales, strict=True))
    if all(0 < size < math.inf for size in spacing):
        return spacing
    stated = " by ".join("nothing" if number is None else brief(f"{number} {unit}") for number, unit in sizes)
    warn(f"This TIFF's spacing, {stated}, can't be used, {_ADVICE}")
    return None


def _number(stated: Any) -> float:
    try:
        return abs(float(stated))  # a stack may be taken from the top down
    except (TypeError, ValueError):
        return math.nan


def _of_ome(notes: str) -> list[_Size]:
    pixels = ElementTree.fromstring(notes).find(".//{*}Pixels")
    stated = {} if pixels is None else pixels.attrib
    return [(stated.get(f"PhysicalSize{axis}"), stated.get(f"PhysicalSize{axis}Unit", "\u00b5m")) for axis in "ZYX"]


def _of_imagej(tiff: Any) -> list[_Size]:
    """ImageJ leaves out a size of 1, and gives those within a page as pixels per unit."""
    notes, tags = tiff.imagej_metadata, tiff.pages.first.tags
    resolutions = [tags.valueof(f"{axis}Resolution", (1, 1)) for axis in "YX"]
    numbers = [notes.get("spacing", 1), *(units / pixels if pixels else 1 for pixels, units in resolutions)]
    if numbers == [1, 1, 1] and not notes.keys() & {"unit", "spacing"}:
        return []
    units = [str(notes.get(key, notes.get("unit", ""))) for key in ("zunit", "yunit", "unit")]
    return list(zip(numbers, units, strict=True))
