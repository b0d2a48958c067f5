"""A drawing of a map and what was found on it."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable, Mapping
from typing import Any, BinaryIO, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.agents.result import Plan
from gridwave.errors import InputError, brief, option
from gridwave.formats.files import FilePath, as_path, extension
from gridwave.formats.results.names import caption, route_names
from gridwave.formats.results.targets import CONTOUR_FORMATS, PICTURE_FORMATS, as_contours, check_format
from gridwave.grid.arrays import allocate, shape_text
from gridwave.grid.cells import CellArray, CellsLike, Shape, as_cells
from gridwave.grid.grid import GridLike, as_grid
from gridwave.grid.planes import Mask
from gridwave.pickling import Pickled
from gridwave.regions.result import Regions
from gridwave.render.model.excess import excess_field
from gridwave.render.scene import Scene
from gridwave.render.text import as_text
from gridwave.runtime.memory import guarded
from gridwave.search.fields.result import Field
from gridwave.search.paths.result import Path

PARTS = ("distance", "nearest", "flow", "traffic")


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
        from gridwave.formats.results.replacing import binary_file  # here, to keep start-up quick

        with binary_file(name) as file:
            self._write(extension(name), file)

    def _write(self, kind: str, file: BinaryIO) -> None:
        if self._scene.contours is not None and kind not in CONTOUR_FORMATS:
            raise InputError(
                f"{option('contours')} can't be drawn in a {kind}. Use one of {', '.join(CONTOUR_FORMATS)}."
            )
        if kind == ".txt":
            file.write(f"{self}\n".encode())
        elif kind == ".html":
            from gridwave.render.page.map_page import write_page

            write_page(self._scene, file)
        else:
            from gridwave.render.images.writers import write_gif, write_png

            (write_png if kind == ".png" else write_gif)(self._scene, file)

    def __str__(self) -> str:
        return as_text(self._scene)

    def __repr__(self) -> str:
        shape = self._scene.grid.shape
        is_small = max(shape) <= 80 and math.prod(shape) <= 80 * 80
        return str(self) if is_small else f"<Picture of {shape_text(shape)} cells>"

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self._write(".png", file)
        return file.getvalue()


@guarded
def draw(
    grid: GridLike,
    *,
    path: Path | CellsLike | Iterable[Path | CellsLike | None] | Mapping[Any, Path | CellsLike | None] | None = None,
    field: Field | None = None,
    regions: Regions | None = None,
    part: str = "distance",
    mask: CellsLike | None = None,
    points: CellsLike | None = None,
    plan: Plan | None = None,
    excess: ArrayLike | None = None,
    contours: ArrayLike | None = None,
) -> Picture:
    """A picture of a grid, with a path, and a field or regions.

    A field's `part` is "distance", "nearest", "flow", or "traffic", which is what `accumulate()` gives.
    `path` is a path, waypoints, or a list of either, in which None is skipped. `points` are cells to mark.
    It may also be a mapping of names, or pairs of names, to paths, and the legend then has the names.
    `mask` picks out some cells, such as a corridor: a boolean array of the grid's shape, or a list of cells.
    `excess` is a corridor's, and colours the cells in place of a field or regions.
    `contours` are lines across a field's distances or traffic, or an excess: an interval, or a list of limits.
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
    for name, given, kind in (("field", field, Field), ("regions", regions, Regions), ("plan", plan, Plan)):
        if given is not None and not isinstance(given, kind):
            raise InputError(f"{name} must be a {kind.__name__}; got {brief(given)}.")
    if sum(each is not None for each in (field, regions, excess)) > 1:
        raise InputError(
            "A picture can show a field or regions, or a corridor's excess, since each colours the cells. Draw two."
        )
    if part not in PARTS or (field is None and part != "distance"):
        raise InputError(f"part picks one of a field's {', '.join(PARTS)}; got {brief(part)}, or no field.")
    if excess is not None:
        field = excess_field(grid, excess)
    shape = field.distance.shape if field else regions.labels.shape if regions else grid.shape
    if shape != grid.shape:
        raise InputError(f"That result is of a map of shape {shape}, and this grid's is {grid.shape}.")
    shown = _routes(path, shape)
    if mask is not None:
        shown["mask"] = _as_mask(mask, shape)
    if points is not None:
        shown["points"] = as_cells(points, shape, "points")
    if field is not None and part == "traffic":
        shown["traffic"] = field.accumulate()
    if contours is not None:
        shown["contours"] = drawn_contours(contours, part if field else None)
    if plan is not None:
        if path is not None or field is not None or regions is not None:
            raise InputError("A picture of a plan can't also show a path, a field or regions. Draw two.")
        if plan.cells.shape[2] != len(shape) or (plan.cells.max(axis=(0, 1), initial=0) >= shape).any():
            raise InputError(f"That plan is for another map: its cells don't lie on this one, of shape {shape}.")
    return Picture(Scene(grid, field=field, regions=regions, part=part, plan=plan, **shown))


def drawn_contours(contours: Any, part: str | None) -> NDArray[np.float64]:
    """Checked, for a picture that shows this part of a field."""
    if part not in ("distance", "traffic"):
        raise InputError(f"{option('contours')} is for a field's distances or traffic, or a corridor's excess.")
    return as_contours(contours)


def _routes(path: Any, shape: Shape) -> dict[str, Any]:
    """What `path` holds, under the scene's name for it."""
    if path is None:
        return {}
    if isinstance(path, Path):
        return {"path": _as_route(path, shape)}
    if isinstance(path, Mapping):
        routes = tuple(None if route is None else _as_route(route, shape) for route in path.values())
        return {"paths": routes, "path_names": tuple(map(caption, route_names(path)))}
    if isinstance(path, str | bytes | set | frozenset) or not np.iterable(path):
        hint = f" Pass it as {option('plan')}." * isinstance(path, Plan)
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
        raise InputError(
            f"A mask has no order, so it can't be a path. Pass it as {option('mask')} or {option('points')}."
        )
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
