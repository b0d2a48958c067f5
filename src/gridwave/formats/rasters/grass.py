"""GRASS's ASCII rasters, as r.out.ascii writes them."""

import re

import numpy as np

from gridwave.errors import InputError
from gridwave.formats.files import refusing_damage
from gridwave.formats.raster import Raster
from gridwave.formats.rasters.text_values import read_values
from gridwave.formats.request import Request
from gridwave.grid import Frame
from gridwave.grid.tiles import Tiles

_HEADER_LINE = re.compile(r"\s*([a-z]+)[ \t]*:[ \t]*(\S+)", re.IGNORECASE)
_EDGES = ("north", "south", "east", "west")
_DEGREES = re.compile(r"([\d.]+)(?::([\d.]+))?(?::([\d.]+))?([nsew])")


def read_grass(request: Request) -> Raster:
    text, header, start = request.source.text(), {}, 0
    while match := _HEADER_LINE.match(text, start):
        header[match[1].lower()], start = match[2].lower(), match.end()
    if absent := [key for key in (*_EDGES, "rows", "cols") if key not in header]:
        raise InputError(f"A GRASS raster's header needs {absent[0]}.")
    with refusing_damage("This GRASS raster's header holds something that isn't a number"):
        north, south, east, west = (_edge(header[key]) for key in _EDGES)
        rows, cols, scale = int(header["rows"]), int(header["cols"]), float(header.get("multiplier", 1))
    if min(rows, cols) < 1:
        raise InputError(f"A GRASS raster's rows and cols must be positive; got {rows:,} and {cols:,}.")
    null = header.get("null", "*")
    values = read_values(text, start, rows, cols, {null, "*"})
    if re.fullmatch(r"-?\d+(\.\d*)?", null):
        values[values == float(null)] = np.nan
    in_degrees = _DEGREES.fullmatch(header["north"]) or _DEGREES.fullmatch(header["south"])
    east += 360 if in_degrees and east <= west else 0
    if not (north > south and east > west):
        raise InputError("A GRASS raster's north must be more than its south, and its east more than its west.")
    transform = (east - west) / cols, 0, west, 0, (south - north) / rows, north
    values *= scale
    return Raster(
        Tiles(values), frame=Frame(transform, crs="EPSG:4326" if in_degrees else None), missing=np.isnan(values)
    )


def _edge(word: str) -> float:
    """A number, or degrees, minutes and seconds, as in 35:30:15n."""
    if not (match := _DEGREES.fullmatch(word)):
        return float(word)
    degrees = sum(float(part or 0) / 60.0**place for place, part in enumerate(match.groups()[:3]))
    return -degrees if match[4] in "sw" else degrees
