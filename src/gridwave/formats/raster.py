"""An array of values as its file gives it, before anything says what they mean."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, option
from gridwave.grid import Frame
from gridwave.grid.arrays import as_count, as_table, is_masked
from gridwave.grid.cells import Shape
from gridwave.grid.costs import equals
from gridwave.grid.planes import Mask
from gridwave.grid.tiles import Tiles, read_tiles


class Unread(Protocol):
    """Values that are still in their store."""

    shape: Shape
    dtype: Any

    def read(self) -> NDArray[Any]: ...


@dataclass(frozen=True, eq=False)
class Raster:
    """With no option, the values of a raster of "costs" are costs. "tiles" and "classes" must be named or priced.

    "tiles" are those of a game or an exercise, where a step pays for the cell that it enters. The others are
    measurements of the ground, where a step pays the mean of its two cells, and a cell may have no data.
    """

    values: Tiles | NDArray[Any] | Unread  # a grid takes over Tiles, and copies an array
    kind: Literal["tiles", "costs", "classes"] = "costs"
    frame: Frame | None = None
    nodata: float | None = None
    missing: Mask | None = None  # cells that are walls whatever they hold
    unit: str | None = None
    is_depth: bool = False  # its values grow downwards
    unpacked: Callable[[float], float] | None = None  # what a stored number became, under a scale and an offset
    files: tuple[str, ...] = ()  # the other files that were read

    @property
    def dtype(self) -> np.dtype[Any]:
        if isinstance(self.values, Tiles):
            return np.dtype("U") if self.values.is_text else self.values.values.dtype
        return np.dtype(self.values.dtype)

    def array(self) -> NDArray[Any]:
        if isinstance(self.values, Tiles):
            return self.values.values
        return self.values if isinstance(self.values, np.ndarray) else self.values.read()

    def tiles(self) -> Tiles:
        return self.values if isinstance(self.values, Tiles) else read_tiles(self.array(), says_volume=True)

    def without_data(self, tiles: Tiles, nodata: float | None) -> Mask | None:
        """Which of its `tiles` are missing, or hold the file's nodata or the one given."""
        missing = self.missing
        for value in (self.nodata, nodata):
            if value is not None:
                found = tiles.mask([value], slice(None)) if tiles.is_text else equals(tiles.values, value)
                missing = found if missing is None else missing | found
        return missing


def table_raster(values: Any, name: str) -> Raster:
    """From a 2-D array, which may be masked."""
    table = as_table(values, name)
    return Raster(np.ma.getdata(table), missing=np.ma.getmaskarray(table)) if is_masked(table) else Raster(table)


def check_band(band: int | None, count: int) -> None:
    if band is not None and as_count(band, "band", 1) > count:
        raise InputError(f"band must be from 1 to {count}; got {brief(band)}.")


def picture_advice(threshold: float = 128) -> str:
    return f"To read it as a picture, whose dark pixels are walls, pass {option('threshold', threshold)}."


def stack_advice() -> str:
    return f"To read them as the layers of a volume, pass {option('stack', True)}."


def several_pages() -> InputError:
    return InputError(
        f"This TIFF has several pages. {stack_advice()} To read one as a raster, pass {option('band', 1)}."
    )
