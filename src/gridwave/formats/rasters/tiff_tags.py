"""What a TIFF's tags say of it. Pillow reads them, so no extra is needed to tell a picture from a raster."""

import contextlib
import re
import warnings
from collections.abc import Mapping
from typing import Any

from gridwave.errors import InputError
from gridwave.formats.files import Source

Tags = Mapping[int, Any]

KIND, DESCRIPTION, X_RESOLUTION, Y_RESOLUTION, SOFTWARE, NODATA = 254, 270, 282, 283, 305, 42113
PLACING = (33550, 33922, 34264, 34735, 50844)  # GeoTIFF's scale, tie points, matrix and keys, and a camera model
_NO_PAGE = 0b101  # the kinds that are an overview or a mask
_MOST_OVERVIEWS = 64


def page_tags(source: Source) -> list[Tags]:
    """Those of the first page, and of the second if there is one. A damaged file is left for its reader to refuse."""
    if not (head := source.head(16)).startswith((b"II", b"MM")):
        return []
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    pages: list[Tags] = []
    with source.open() as file, contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
        page = ImageFileDirectory_v2(head if head[2] == 43 else head[:8])  # BigTIFF's header is longer
        for _ in range(_MOST_OVERVIEWS):
            file.seek(place := page.next)
            page.load(file)
            if page.next == place:  # which a failed load leaves as it was
                break
            if not (pages and page.get(KIND, 0) & _NO_PAGE):
                wanted = (DESCRIPTION, X_RESOLUTION, Y_RESOLUTION, SOFTWARE, NODATA, *PLACING)
                pages.append({tag: page[tag] for tag in wanted if tag in page})
            if not page.next or len(pages) == 2:
                break
    return pages


def first_tags(source: Source) -> Tags:
    return next(iter(page_tags(source)), {})


def has_pages(source: Source) -> bool:
    """In a very large stack, ImageJ only counts the pages after the first."""
    pages = page_tags(source)
    return len(pages) > 1 or any(imagej_notes(tags).get("images", "1") != "1" for tags in pages)


def description(tags: Tags) -> str:
    """Pillow decodes it as Latin-1, but OME writes UTF-8."""
    text = str(tags.get(DESCRIPTION, ""))
    with contextlib.suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def imagej_notes(tags: Tags) -> dict[str, str]:
    text = description(tags)
    return dict(re.findall(r"(?m)^(\w+)=(.*?)\s*$", text)) if text.startswith("ImageJ=") else {}


def calibration(tags: Tags) -> tuple[float, float]:
    """ImageJ's scale and offset, by which it also stores signed 16 bits."""
    notes = imagej_notes(tags)
    if "cf" not in notes:
        return 1, 0
    if notes["cf"] != "0":
        raise InputError(
            "ImageJ calibrates this TIFF by a curve. Convert it to 32 bits there, which applies the curve."
        )
    return float(notes.get("c1", 1)), float(notes.get("c0", 0))


def is_saved_grid(tags: Tags) -> bool:
    """Whether `save` wrote it from a grid, so that its values are costs whatever they look like."""
    return tags.get(SOFTWARE) == "gridwave"
