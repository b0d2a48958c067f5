"""The size of a pixel or a voxel, as OME's or ImageJ's notes in a TIFF give it."""

import math
import re
from typing import Any

from gridwave.errors import InputError, brief, option
from gridwave.formats.files import refusing_damage
from gridwave.formats.rasters.tiff_tags import X_RESOLUTION, Y_RESOLUTION, Tags, description, imagej_notes
from gridwave.grid.geo.frame import Spacing
from gridwave.grid.geo.units import length_symbol, metres_in

_Size = tuple[Any, str]  # a number, or None if the file gives none, and its unit


def stated_spacing(tags: Tags, axes: str) -> Spacing | None:
    """Along "ZYX" or "YX", all in the unit of the columns. None if the file gives no spacing."""
    with refusing_damage("The TIFF is cut short or damaged"):
        sizes = (_of_ome(description(tags), axes) or _of_imagej(tags))[-len(axes) :]
    if all(number is None for number, _ in sizes):
        return None
    units = [unit.lower() for _, unit in sizes]
    scales = [
        1 if unit == units[-1] else (metres_in(unit) or math.nan) / (metres_in(units[-1]) or math.nan) for unit in units
    ]
    spacing = tuple(_number(number) * scale for (number, _), scale in zip(sizes, scales, strict=True))
    if not all(1e-100 <= size <= 1e100 for size in spacing):
        stated = " by ".join("nothing" if number is None else brief(f"{number} {unit}") for number, unit in sizes)
        raise InputError(f"This TIFF's spacing, {stated}, can't be used. Give a cell's size as {option('spacing')}.")
    return Spacing(spacing, length_symbol(sizes[-1][1]))


def ome_pixels(notes: str) -> list[dict[str, str]]:
    """The attributes of each image in OME's XML. Other notes have none."""
    if not notes.rstrip().endswith("OME>"):
        return []
    if re.search("<!(ENTITY|ATTLIST)", notes):
        raise InputError("This TIFF's notes declare an XML entity or default, which OME never does.")
    from xml.etree import ElementTree  # which a picture can do without

    return [pixels.attrib for pixels in ElementTree.fromstring(notes).iterfind(".//{*}Pixels")]


def _number(stated: Any) -> float:
    try:
        return abs(float(stated))  # a stack may be taken from the top down
    except (TypeError, ValueError):
        return math.nan


def _of_ome(notes: str, axes: str) -> list[_Size]:
    return [
        (stated.get(f"PhysicalSize{axis}"), stated.get(f"PhysicalSize{axis}Unit", "\u00b5m"))
        for stated in ome_pixels(notes)[:1]
        for axis in axes
    ]


def _of_imagej(tags: Tags) -> list[_Size]:
    """ImageJ leaves out a size of 1, and gives those within a page as pixels per unit."""
    notes = imagej_notes(tags)
    numbers = [notes.get("spacing", 1), *(1 / (float(tags.get(tag, 1)) or 1) for tag in (Y_RESOLUTION, X_RESOLUTION))]
    if not notes or (numbers == [1, 1, 1] and "unit" not in notes):
        return []
    units = [notes.get(key, notes.get("unit", "")) for key in ("zunit", "yunit", "unit")]
    return list(zip(numbers, units, strict=True))
