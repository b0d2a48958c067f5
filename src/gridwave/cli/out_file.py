"""The file that --out names: the checks that come before any work, and how it is to be written."""

import os
import sys
from collections.abc import Callable
from typing import Any

from gridwave.errors import FileError, InputError, printable
from gridwave.formats.files import Source, extension
from gridwave.formats.placement import Placement
from gridwave.formats.saving import Target, check_format
from gridwave.grid import Grid
from gridwave.render.picture import PICTURE_FORMATS, Picture
from gridwave.render.scene import Scene


def check_out(out: str | None, formats: tuple[str, ...], source: Source, axes: int = 2) -> None:
    """Refuse, before any work is done, a file that can't be written or that the map was read from."""
    if out is None:
        return
    check_format(out, formats, axes)
    for path in [source.path] * (source.data is None) + source.companions:
        inside = os.path.realpath(out).startswith(os.path.realpath(path) + os.sep)
        if inside or (os.path.exists(out) and os.path.exists(path) and os.path.samefile(out, path)):
            raise InputError(f"--out would write over the input, {printable(path)}. Choose another name.")
    if source.path == "-" and _is_standard_input(out):
        raise InputError("--out would write over the input. Choose another name.")
    folder = os.path.dirname(out.rstrip("/" + os.sep))  # a store may be named with a slash at its end
    if not os.path.isdir(folder or "."):
        raise FileError(f"--out: there is no folder {printable(folder)}.")


def saving_options(
    out: str | None, given: dict[str, Any], grid: Grid, check: Callable[[Target], None] = Target.check_cells
) -> dict[str, Any]:
    """The options for `save`, checked before any work is done."""
    names = {"contours": "contours", "out_crs": "crs", "out_variable": "variable"}
    used = [name for name in names if given.get(name) is not None]
    chosen = {names[name]: given[name] for name in used}
    if out and extension(out) not in PICTURE_FORMATS:
        target = Target(out, axes=len(grid.shape), **chosen)
        target.check_axes()
        check(target)
        Placement(grid.frame, target.crs)  # which refuses a CRS that it can't reach
    elif used:
        kind = ".zarr" if used[0] == "out_variable" else ".geojson"
        raise InputError(f"--{used[0].replace('_', '-')} says how to write a file. It needs --out FILE{kind}.")
    return chosen


def _is_standard_input(path: str) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.fstat(sys.stdin.fileno()))
    except OSError:
        return False


def save_picture(out: str, scene: Scene) -> bool:
    """Write the scene if `out` is a kind of picture, and say whether it is."""
    if extension(out) in PICTURE_FORMATS:
        Picture(scene).save(out)
    return extension(out) in PICTURE_FORMATS
