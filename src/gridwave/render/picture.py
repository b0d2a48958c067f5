"""A drawing of a map and what was found on it."""

import io
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, BinaryIO, Self

import numpy as np

from gridwave.errors import InputError, brief
from gridwave.formats.files import FilePath, as_path, extension
from gridwave.formats.replacing import replacing
from gridwave.formats.saving import check_format
from gridwave.grid.arrays import allocate
from gridwave.grid.cells import CellArray, CellsLike, Shape, as_cells
from gridwave.grid.grid import GridLike, as_grid
from gridwave.grid.planes import Mask
from gridwave.pickling import Pickled
from gridwave.regions.regions import Regions
from gridwave.render.scene import Scene
from gridwave.runtime.memory import guarded
from gridwave.search.fields.result import Field
from gridwave.search.paths.result import Path

if TYPE_CHECKING:
    from gridwave.agents.plan import Plan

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

    @guarded
    def save(self, path: FilePath) -> None:
        """Write a .png, a .gif of the search, the wave or the plan, an interactive .html page, or .txt."""
        name = as_path(path)
        check_format(name, PICTURE_FORMATS)
        with replacing(name) as scratch, open(scratch, "wb") as file:
            self._write(extension(name), file)

    def _write(self, kind: str, file: BinaryIO) -> None:
        if kind == ".txt":
            file.write(f"{self}\n".encode())
        elif kind == ".html":
            from gridwave.render.page.map_page import write_page

            write_page(self._scene, file)
        else:
            from gridwave.render.images.writers import write_gif, write_png

            (write_png if kind == ".png" else write_gif)(self._scene, file)

    def __str__(self) -> str:
        from gridwave.render.text import as_text

        return as_text(self._scene)

    def __repr__(self) -> str:
        shape = self._scene.grid.shape
        is_small = max(shape) <= 80 and math.prod(shape) <= 80 * 80
        return str(self) if is_small else f"<Picture of {' × '.join(map(str, shape))} cells>"

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self._write(".png", file)
        return file.getvalue()


@guarded
def draw(
    grid: GridLike,
    *,
    path: Path | CellsLike | Iterable[Path | CellsLike | None] | None = None,
    field: Field | None = None,
    regions: Regions | None = None,
    part: str = "distance",
    mask: CellsLike | None = None,
    points: CellsLike | None = None,
    plan: "Plan | None" = None,
) -> Picture:
    """A picture of a grid, with a path, and a field or regions. `part` is "distance", "nearest" or "flow".

    `path` is a path, waypoints, or a list of either, in which None is skipped. `points` are cells to mark.
    `mask` picks out some cells, such as a corridor: a boolean array of the grid's shape, or a list of cells.
    A lone path that was found with `trace=True` is drawn over the cells that its search expanded.
    `plan` is a fleet's, in place of a path, a field or regions. In a .gif or a page, its agents move.
    A volume's layers are drawn side by side, or if there are many, as projections.

    >>> from gridwave import parse, shortest_path
    >>> grid = parse("S#G\\n...")
    >>> draw(grid, path=shortest_path(grid, (0, 0), (0, 2)))
    S#G
    ***
    """
    grid = as_grid(grid)
    for name, given, kind in (("field", field, Field), ("regions", regions, Regions)):
        if given is not None and not isinstance(given, kind):
            raise InputError(f"{name} must be a {kind.__name__}; got {brief(given)}.")
    if field is not None and regions is not None:
        raise InputError("A picture can show a field or regions, since each colours the cells. Draw two.")
    if part not in PARTS or (field is None and part != "distance"):
        raise InputError(f"part picks one of a field's {', '.join(PARTS)}; got {brief(part)}, or no field.")
    shape = field.distance.shape if field else regions.labels.shape if regions else grid.shape
    if shape != grid.shape:
        raise InputError(f"That result is of a map of shape {shape}, and this grid's is {grid.shape}.")
    shown = _routes(path, shape)
    if mask is not None:
        shown["mask"] = _as_mask(mask, shape)
    if points is not None:
        shown["points"] = as_cells(points, shape, "points")
    if plan is not None:
        if path is not None or field is not None or regions is not None:
            raise InputError("A picture of a plan can't also show a path, a field or regions. Draw two.")
        shown["plan"] = _as_plan(plan, shape)
    return Picture(Scene(grid, field=field, regions=regions, part=part, **shown))


def _as_plan(plan: Any, shape: Shape) -> "Plan":
    from gridwave.agents.plan import Plan

    if not isinstance(plan, Plan):
        raise InputError(f"plan must be a Plan; got {brief(plan)}.")
    if plan.cells.shape[2] != len(shape) or (plan.cells.max(axis=(0, 1), initial=0) >= shape).any():
        raise InputError(f"That plan is for another map: its cells don't lie on this one, of shape {shape}.")
    return plan


def _routes(path: Any, shape: Shape) -> dict[str, Any]:
    """What `path` holds, under the scene's name for it."""
    if path is None:
        return {}
    if isinstance(path, Path):
        return {"path": _as_route(path, shape)}
    if isinstance(path, str | bytes | set | frozenset | dict) or not np.iterable(path):
        hint = " Pass it as plan=." * hasattr(path, "makespan")
        raise InputError(f"path must be a Path, a list of paths, or waypoints in order; got {brief(path)}.{hint}")
    items: Any = path if isinstance(path, np.ndarray | tuple) else list(path)
    is_where = isinstance(items, tuple) and all(isinstance(item, np.ndarray) and item.ndim == 1 for item in items)
    if len(items) and (is_where or not _is_route(items[0])):
        return {"waypoints": _as_route(items, shape)}
    return {"paths": tuple(None if item is None else _as_route(item, shape) for item in items)}


def _is_route(item: Any) -> bool:
    """Whether an item of a list is a whole route, rather than one cell."""
    if item is None or isinstance(item, Path):
        return True
    return isinstance(item, list | tuple | np.ndarray) and (not len(item) or np.iterable(item[0]))


def _as_route(route: Any, shape: Shape) -> Path | CellArray | None:
    if isinstance(route, Path):
        as_cells(route.cells, shape, "The path's cell")
        if route.trace is not None:
            as_cells(route.trace.max(axis=0, initial=0), shape, "The far corner of the path's trace")
        return route
    if getattr(route, "dtype", None) == np.bool_:
        raise InputError("A mask has no order, so it can't be a path. Pass it as mask= or points=.")
    cells = as_cells(route, shape, "path")
    return cells if len(cells) else None


def _as_mask(cells: CellsLike, shape: Shape) -> Mask:
    """A copy, so that the picture stays as it was drawn."""
    mask: Mask = allocate(shape, bool, "The mask of this picture", fill=False)
    if isinstance(cells, np.ndarray) and cells.shape == shape and cells.dtype == bool:
        mask[:] = np.ma.filled(cells, False) if type(cells) is not np.ndarray else cells
    else:
        mask[tuple(as_cells(cells, shape, "mask").T)] = True
    return mask
