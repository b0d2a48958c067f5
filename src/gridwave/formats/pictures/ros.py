"""ROS occupancy maps: a YAML file and the picture that it names."""

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, option, printable, warn
from gridwave.formats.files import Source, naming, reason, refusing_damage
from gridwave.formats.pictures.pixels import Pixels, luma
from gridwave.formats.request import Found, Request
from gridwave.grid import Frame
from gridwave.grid.arrays import allocate
from gridwave.grid.conventions import OCCUPIED, UNKNOWN, Conventions
from gridwave.grid.grid import of_tiles
from gridwave.grid.tiles import Tiles
from gridwave.runtime.slices import bands

_UNKNOWN_GREY = 205
_NAN = re.compile(r"[-+]?\.?nan(\(ind\))?", re.IGNORECASE)


def read_ros(request: Request) -> Found:
    """The tiles are ROS's own values: 0 is free, 100 is occupied and -1 is unknown."""
    source, walls, costs = request.source, request.get("walls"), request.get("costs")
    if (unknown := request.get("unknown", "wall")) not in ("wall", "free"):
        raise InputError(f'unknown must be "wall" or "free"; got {brief(unknown)}.')
    settings = _Settings(_document(source))
    picture = source.beside(settings.image)
    with naming(picture.path):
        pixels = Pixels(picture)
    values = allocate(pixels.shape, np.int8, "This map")
    by_grey = settings.occupancy(np.arange(256.0))
    disputed = unknown_cells = 0
    for rows in bands(pixels.shape):
        colours, opacity = pixels.band(rows)
        is_bytes = colours.shape[2] == 1 and colours.dtype == np.uint8
        values[rows] = by_grey[colours[..., 0]] if is_bytes else settings.occupancy(colours.mean(axis=2))
        if opacity is not None:
            values[rows][opacity < 255] = UNKNOWN
        if colours.shape[2] > 1 or (opacity is not None and settings.mode == "raw"):
            disputed += _disputed(values[rows], colours, opacity, settings)
        unknown_cells += int(np.count_nonzero(values[rows] == UNKNOWN))
    if disputed:
        raise InputError(
            f"ROS 1 and the newest Nav2 would class {disputed:,} of the pixels differently: Nav2 weighs colours by "
            "luma, not by their mean, and ignores alpha in raw mode. Save the image as opaque grey."
        )
    if settings.lacks_yaw:
        warn(f"{printable(source.path)}: the origin's yaw is not a number, so it is taken as 0.")
    tiles = Tiles(values)
    if unknown == "wall" and isinstance(costs, Mapping) and UNKNOWN in map(tiles.stored, costs):
        raise InputError(f"To give unknown cells a cost, open them too: {option('unknown', 'free')}.")
    closed = [OCCUPIED, *[UNKNOWN] * (unknown == "wall")]
    blocked = [*{*closed} - {*tiles.absent(closed)}, *([] if walls is None else tiles.names(walls))]
    grid = of_tiles(tiles, blocked, costs, None, settings.frame(pixels.shape[0]))
    return Found(grid, Conventions(is_occupancy=True), unknown_cells, (picture.path,))


def _disputed(values: NDArray[Any], colours: NDArray[Any], opacity: NDArray[Any] | None, settings: "_Settings") -> int:
    """How many pixels the newest Nav2 would put in another class: occupied, unknown or open."""
    theirs = settings.occupancy(luma(colours).astype(np.float64))
    if opacity is not None and settings.mode != "raw":
        theirs[opacity < 255] = UNKNOWN
    differs = ((theirs == OCCUPIED) != (values == OCCUPIED)) | ((theirs == UNKNOWN) != (values == UNKNOWN))
    return int(np.count_nonzero(differs))


class _Settings:
    def __init__(self, document: dict[Any, Any]) -> None:
        for key in ("image", "resolution", "origin", "occupied_thresh", "free_thresh"):
            if document.get(key) is None:
                raise InputError(f"A ROS map needs the key {key}, and this file has none.")
        self.image, origin, mode = document["image"], document["origin"], document.get("mode") or "trinary"
        if not isinstance(self.image, str):
            raise InputError(f"image must be the name of a picture; got {brief(self.image)}.")
        if not isinstance(origin, list) or len(origin) != 3:
            raise InputError(f"origin must be [x, y, yaw]; got {brief(origin)}.")
        if not isinstance(mode, str) or mode.lower() not in ("trinary", "scale", "raw"):
            raise InputError(f"mode must be trinary, scale or raw; got {brief(mode)}.")
        # Some map savers print the yaw of an unset quaternion, as C or Windows spells it.
        self.lacks_yaw = isinstance(origin[2], str | float) and bool(_NAN.fullmatch(str(origin[2])))
        origin = [*origin[:2], 0] if self.lacks_yaw else origin
        self.mode, self.origin = mode.lower(), [_number("origin", part) for part in origin]
        self.resolution, self.occupied, self.free = (
            _number(key, document[key]) for key in ("resolution", "occupied_thresh", "free_thresh")
        )
        if self.resolution <= 0:
            raise InputError(f"resolution must be more than zero; got {self.resolution}.")
        if not 0 <= self.free <= self.occupied <= 1:
            raise InputError(f"Expected 0 <= free_thresh <= occupied_thresh <= 1; got {self.free} and {self.occupied}.")
        negate = document.get("negate", 0)
        if negate not in (0, 1, "0", "1", "true", "false"):
            raise InputError(f"negate must be 0, 1, true or false; got {brief(negate)}.")
        self.negate = negate in (1, "1", "true")

    def occupancy(self, grey: NDArray[Any]) -> NDArray[np.int8]:
        if self.mode == "raw":
            return np.where(np.rint(grey) > OCCUPIED, UNKNOWN, np.rint(grey)).astype(np.int8)
        chance = (grey if self.negate else 255 - grey) / 255
        scaled = np.rint(100 * (chance - self.free) / (self.occupied - self.free or 1))
        between = scaled if self.mode == "scale" else UNKNOWN
        # Map savers write this grey for unknown, beside a free_thresh of 0.25 that would take it in.
        is_free = (chance <= self.free) & ((grey != _UNKNOWN_GREY) | (self.mode != "trinary") | self.negate)
        return np.select([chance >= self.occupied, is_free], [OCCUPIED, 0], between).astype(np.int8)

    def frame(self, rows: int) -> Frame:
        """The origin is the picture's bottom left corner, and the yaw turns the map about it."""
        x, y, yaw = self.origin
        cos, sin = self.resolution * math.cos(yaw), self.resolution * math.sin(yaw)
        return Frame((cos, sin, x - sin * rows, sin, -cos, y + cos * rows))


class _Loader(yaml.SafeLoader):
    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        """Leave merge keys unexpanded: no map needs them, and nested ones grow exponentially."""


def _document(source: Source) -> dict[Any, Any]:
    if source.size > 1 << 16:
        raise InputError("A ROS map's YAML file is a few lines; this one is over 64 kB.")
    text = re.sub(r"(?m)^%YAML:.*", "", source.text())  # OpenCV's header, which isn't YAML
    with refusing_damage("This isn't plain YAML"):
        try:
            document = yaml.load(text.replace("\t", " "), _Loader)
        except yaml.MarkedYAMLError as error:
            where = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
            raise InputError(f"{where}this isn't plain YAML: {reason(error.problem)}.") from None
    if not isinstance(document, dict):
        raise InputError(f"A ROS map has keys such as image and resolution; got {brief(document)}.")
    return document


def _number(key: str, value: Any) -> float:
    try:
        number = float(value)  # YAML reads 5e-2 as text
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{key} must be a number, with a decimal point and no unit; got {brief(value)}.")
    return number
