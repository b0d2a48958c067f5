"""A drawing of a map and what was found on it."""

import io
from typing import Any, BinaryIO, Self

import numpy as np

from gridwave.errors import InputError, brief
from gridwave.formats.files import FilePath, as_path, extension, replacing
from gridwave.formats.saving import check_format
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellsLike, Shape, as_cells
from gridwave.grid.grid import GridLike, as_grid
from gridwave.grid.planes import Mask
from gridwave.pickling import Pickled
from gridwave.regions.regions import Regions
from gridwave.render.scene import Scene
from gridwave.render.text import as_text
from gridwave.search.fields.result import Field
from gridwave.search.paths.result import Path

PICTURE_FORMATS = (".png", ".gif", ".html", ".txt")
PARTS = ("distance", "nearest", "flow")


class Picture(Pickled, pickled_as="Picture"):
    """`str()` gives it as text, a notebook shows it as an image, and `save` writes it to a file."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def _parts(self) -> dict[str, Any]:
        return dict(vars(self._scene))

    @classmethod
    def _from_parts(cls, parts: dict[str, Any]) -> Self:
        return cls(Scene(**parts))

    def save(self, path: FilePath) -> None:
        """Write a .png, a .gif of the wave, an interactive .html page, or .txt."""
        name = as_path(path)
        check_format(name, PICTURE_FORMATS)
        with replacing(name) as scratch, open(scratch, "wb") as file:
            self._write(extension(name), file)

    def _write(self, kind: str, file: BinaryIO) -> None:
        from gridwave.render import images, page

        if kind == ".txt":
            file.write(f"{self}\n".encode())
        else:
            {".png": images.write_png, ".gif": images.write_gif, ".html": page.write_page}[kind](self._scene, file)

    def __str__(self) -> str:
        return as_text(self._scene)

    def __repr__(self) -> str:
        rows, cols = self._scene.grid.shape
        return str(self) if max(rows, cols) <= 80 else f"<Picture of {rows} × {cols} cells>"

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self._write(".png", file)
        return file.getvalue()


def draw(
    grid: GridLike,
    *,
    path: Path | None = None,
    field: Field | None = None,
    regions: Regions | None = None,
    part: str = "distance",
    mask: CellsLike | None = None,
) -> Picture:
    """A picture of a grid, with a path, and a field or regions. `part` is "distance", "nearest" or "flow".

    `mask` picks out some cells, such as a corridor: a boolean array of the grid's shape, or a list of cells.

    >>> from gridwave import parse, shortest_path
    >>> grid = parse("S#G\\n...")
    >>> draw(grid, path=shortest_path(grid, (0, 0), (0, 2)))
    S#G
    ***
    """
    grid = as_grid(grid)
    for name, given, kind in (("path", path, Path), ("field", field, Field), ("regions", regions, Regions)):
        if given is not None and not isinstance(given, kind):
            raise InputError(f"{name} must be a {kind.__name__}; got {brief(given)}.")
    if field is not None and regions is not None:
        raise InputError("A picture can show a field or regions, since each colours the cells. Draw two.")
    if part not in PARTS or (field is None and part != "distance"):
        raise InputError(f"part picks one of a field's {', '.join(PARTS)}; got {brief(part)}, or no field.")
    shape = field.distance.shape if field else regions.labels.shape if regions else grid.shape
    if shape != grid.shape:
        raise InputError(f"That result is of a map of shape {shape}, and this grid's is {grid.shape}.")
    if path is not None:
        as_cells(path.cells, grid.shape, "The path's cell")
    return Picture(Scene(grid, path, field, regions, part, mask=None if mask is None else _as_mask(mask, grid.shape)))


def _as_mask(cells: CellsLike, shape: Shape) -> Mask:
    """A copy, so that the picture stays as it was drawn."""
    mask: Mask = allocate(shape, bool, "The mask of this picture", fill=False)
    if isinstance(cells, np.ndarray) and cells.shape == shape and cells.dtype == bool:
        mask[:] = np.ma.filled(cells, False) if type(cells) is not np.ndarray else cells
    else:
        mask[tuple(as_cells(cells, shape, "mask").T)] = True
    return mask
