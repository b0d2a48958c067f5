"""Which kinds of result go to which files, and with which options. `save` and the command line both check here."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, option
from gridwave.formats.files import extension, naming
from gridwave.formats.results.placement import Placement
from gridwave.grid import Frame
from gridwave.grid.arrays import as_numbers
from gridwave.grid.geo.data_arrays import GRID_MAPPING
from gridwave.grid.geo.frame import Spacing

MOST_BANDS = 10_000

SCANS = (".nii", ".nii.gz", ".nrrd", ".nhdr", ".mha", ".mhd")
_CELLS = (".npy", ".csv", ".json", ".asc", ".tif", ".tiff", ".zarr", ".geojson", *SCANS)
FORMATS = {
    "path": (".csv", ".json", ".geojson"),
    "plan": (".csv", ".json"),
    "distance": _CELLS,
    "nearest": _CELLS,
    "flow": (".npy", ".csv", ".json", ".tif", ".tiff", ".zarr"),
    "traffic": _CELLS,
    "regions": _CELLS,
    "grid": _CELLS,
    "mask": _CELLS,
    "numbers": _CELLS,
}
PICTURE_FORMATS = (".png", ".gif", ".html", ".txt")
STILL_FORMATS = (".png", ".html", ".txt")  # for a result with no wave to play
CONTOUR_FORMATS = (".png", ".gif", ".html")
_ONLY_2D = (".asc", ".geojson")
_VARIABLES = {"regions": "label", "grid": "cells", "numbers": "value"}  # other kinds go by their own names
_TAKEN = ("x", "y", "xc", "yc", "offset", GRID_MAPPING, "zarr.json")  # in a store


def check_format(file: str, formats: tuple[str, ...], axes: int = 2) -> None:
    unfit = _ONLY_2D if axes == 3 else ()
    offered = [each for each in formats if each not in unfit]
    if extension(file) not in offered:
        cause = f": a {extension(file)} is only 2-D, and this is a volume" if extension(file) in unfit else ""
        hint = "" if ".png" in formats else " For a picture, use draw(...).save."
        raise InputError(f"Can't write this result as {brief(file)}{cause}. Use one of {', '.join(offered)}.{hint}")


def is_group(store: str) -> bool:
    """Whether a Zarr store of named variables is there."""
    from pathlib import Path  # which start-up can do without

    notes = Path(store, "zarr.json")
    with naming(store):
        if notes.is_file():
            return re.search(rb'"node_type"\s*:\s*"group"', notes.read_bytes()) is not None
        return Path(store, ".zgroup").is_file()


class Target:
    """A file for one `kind` of result, from a map with so many `axes`. An option that doesn't apply is an error."""

    def __init__(
        self,
        file: str,
        kind: str,
        axes: int = 2,
        frame: Frame | None = None,
        *,
        contours: Any = None,
        crs: Any = None,
        variable: str | None = None,
    ) -> None:
        check_format(file, FORMATS[kind], axes)
        self.file, self.format, self.kind = file, extension(file), kind
        self.axes, self.frame, self.variable = axes, frame, variable
        self.is_named = variable is not None  # by the user
        self.contours = None if contours is None else self._checked_contours(contours)
        if contours is None and (kind, self.format) == ("distance", ".geojson"):
            raise InputError(
                f"A .geojson holds polygons. For bands of distance, add their interval, as in {option('contours', 10)}."
                f" For catchments, add {option('part', 'nearest')}."
            )
        if variable is not None:
            self._check_variable(variable)
        elif self.format == ".zarr" and (frame is not None or is_group(file)):  # a bare array has no coordinates
            self.variable = _VARIABLES.get(kind, kind)
        if crs is not None and kind not in ("path", "plan") and self.format != ".geojson":
            raise InputError(
                f"{option('crs')} reprojects lines and polygons, but a {self.format} keeps the map's own cells. "
                "Leave it out, or write a .geojson."
            )
        if crs is None and self.format == ".geojson" and frame is not None and frame.crs is not None:
            crs = 4326  # as RFC 7946 has it, and web maps assume
        self.placement = Placement(frame, crs)

    def _check_variable(self, name: Any) -> None:
        """The name becomes that of a folder in the store."""
        if self.format != ".zarr":
            raise InputError(f"{option('variable')} names an array in a .zarr, and this is a {self.format}.")
        if not isinstance(name, str) or not re.fullmatch(r"(?!__)\w([\w .-]*\w)?", name):
            raise InputError(f"A variable's name is made of letters, digits and _, as in 'cost'; got {brief(name)}.")
        if name.lower() in _TAKEN or (
            isinstance(self.frame, Spacing) and name in (axis.name for axis in self.frame.axes)
        ):
            raise InputError(f"The store keeps the name {brief(name)} for its own use. Choose another variable name.")
        if name == "z" and self.axes == 3:
            raise InputError("The store keeps the name 'z' for a volume's layers. Choose another variable name.")

    def _checked_contours(self, contours: Any) -> NDArray[np.float64]:
        if self.kind not in ("distance", "traffic", "numbers"):
            raise InputError(f"{option('contours')} is for a field's distances or traffic, or an array of numbers.")
        if self.format != ".geojson":
            raise InputError(f"{option('contours')} makes polygons, which need a .geojson, not a {self.format}.")
        return as_contours(contours)


def as_contours(contours: Any) -> NDArray[np.float64]:
    """An interval, with no axis, or else the limits."""
    given = as_numbers(contours)
    if given.dtype.kind in "iuf" and given.ndim <= 1 and 0 < given.size <= MOST_BANDS and np.isfinite(given).all():
        numbers = given.astype(np.float64)
        if (np.diff(numbers) > 0).all() if numbers.ndim else numbers > 0:
            return numbers
    raise InputError(
        f"{option('contours')} must be one interval above zero, or a list of up to {MOST_BANDS:,} finite limits "
        f"in rising order; got {brief(contours)}."
    )
