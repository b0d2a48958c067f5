"""Where a picture lies, or how large its pixels are, if its tags or a world file say."""

import os

from gridwave.formats.files import Source
from gridwave.formats.rasters.tiff_spacing import stated_spacing
from gridwave.formats.rasters.tiff_tags import PLACING, Tags, first_tags
from gridwave.formats.request import Request
from gridwave.grid import Frame


def world_file(source: Source) -> str | None:
    """For map.png, it is map.pgw, map.pngw or map.wld."""
    stem, suffix = os.path.splitext(source.path)
    ends = (f"{suffix[:2]}{suffix[-1:]}w", f"{suffix}w", ".wld") if suffix and source.data is None else ()
    return next(filter(os.path.isfile, (stem + case(end) for end in ends for case in (str.lower, str.upper))), None)


def is_placed(source: Source, tags: Tags) -> bool:
    return any(tag in tags for tag in PLACING) or world_file(source) is not None


def picture_frame(request: Request) -> tuple[Frame | None, tuple[str, ...]]:
    """Its frame, and the other files that gave it."""
    if not request.needs_frame:
        return None, ()
    if not is_placed(request.source, tags := first_tags(request.source)):
        return stated_spacing(tags, "YX"), ()
    from gridwave.formats.rasters.gdal import read_frame

    return read_frame(request, world_file(request.source))
