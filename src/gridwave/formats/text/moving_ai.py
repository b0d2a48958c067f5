"""Moving AI's benchmark maps and scenarios."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from gridwave.errors import FileError, InputError, brief, option, printable
from gridwave.formats.files import FilePath, Source, as_path, extension, naming
from gridwave.formats.request import Found, Request
from gridwave.grid.cells import Cell, Shape
from gridwave.grid.conventions import Conventions
from gridwave.grid.grid import of_tiles
from gridwave.grid.tiles import from_rows

_OPEN, _WALLS = ".GS", "@OTW"
HEADER = re.compile(r"(?im)^ *((height|width)[ \t]+\d+\s+){2}map\s")


class Query(NamedTuple):
    line: int
    map_file: Path
    shape: Shape | None  # a voxel scenario doesn't give it
    start: Cell
    goal: Cell
    length: float


def _check_type(text: str, *, has_moves: bool) -> None:
    """Refuse a Moving AI header whose type, such as octile-corner, means other cells or moves than octile's."""
    header = re.search(r"(?im)^ *type[ \t]+(\S.*?)\s*\n\s*(height|width)\s", text[:4096])
    if header is None or header[1].lower() == "octile":
        return
    if not re.fullmatch(r"\w+", header[1]):
        raise InputError(f"This Moving AI map is of type {brief(header[1])}, and only octile maps can be read.")
    if not has_moves:
        raise InputError(f"This map's type is {brief(header[1])}, not octile. Give its moves, with {option('moves')}.")


def read_map(request: Request) -> Found:
    text, walls, costs = request.source.text(), request.get("walls"), request.get("costs")
    _check_type(text, has_moves=request.has("moves"))
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    end = next((index for index, (_, line) in enumerate(lines[:8]) if line.lower() == "map"), 0)
    header = dict(re.findall(r"(?m)^(height|width)\s+(\d{1,10})$", "\n".join(line.lower() for _, line in lines[:end])))
    if len(header) < 2 or not all(map(int, header.values())):
        raise InputError("A Moving AI map opens with the lines height, width and map, and has some cells.")
    rows, height, width = lines[end + 1 :], int(header["height"]), int(header["width"])
    if len(rows) != height:
        raise InputError(f"The header gives a height of {height:,}, but {len(rows):,} rows follow it.")
    for number, row in rows:
        if len(row) != width:
            raise InputError(f"line {number} has {len(row):,} cells, but the header gives a width of {width:,}.")
    tiles = from_rows([row for _, row in rows])
    if walls is None:
        priced = {str(tile) for tile in costs} if isinstance(costs, Mapping) else set()
        walls = [tile for tile in _WALLS if tile not in priced and tile in tiles.legend]
        if strangers := set(tiles.legend) - {*_OPEN, *_WALLS, *priced}:
            tile = min(map(str, strangers))
            number = rows[tiles.find_all(tile)[0, 0]][0]
            advice = f"Say what blocks, with {option('walls')}."
            raise InputError(f"line {number}: {brief(tile)} isn't Moving AI terrain. {advice}")
    return Found(of_tiles(tiles, walls, costs, None), Conventions(letters_mark_ends=False))


def read_scenario(path: FilePath, map_file: FilePath | None = None) -> list[Query]:
    """The queries of a scenario. Unless `map_file` is given, each one's map is sought beside it."""
    source = Source(as_path(path))
    if kind := {".map": ".scen", ".3dmap": ".3dscen"}.get(extension(source.path)):
        raise InputError(f"{printable(source.path)} is a map. Give its scenario, a {kind} file.")
    with naming(source.path):
        lines = [(number, line) for number, line in enumerate(source.text().split("\n"), 1) if line.strip()]
        if lines and lines[0][1].split()[0].lower() == "version":
            number, line = lines.pop(0)
            if line.split()[1:] not in (["1"], ["1.0"]):
                raise InputError(f"line {number}: expected version 1 or 1.0; got {brief(line)}.")
        is_voxel = extension(source.path) == ".3dscen" or (bool(lines) and lines[0][1].strip().endswith(".3dmap"))
        voxel_map = Path(lines.pop(0)[1].strip().replace("\\", "/")) if is_voxel and lines else None
        if not lines:
            raise InputError("The scenario has no queries.")
        if voxel_map and re.fullmatch(r"([\d.]+\s+){6,7}[\d.]+", str(voxel_map)):
            raise InputError("A voxel scenario names its map on the line before its first query.")
        queries = [_voxel_query(*line, voxel_map) if voxel_map else _query(*line) for line in lines]
        found = {name: Path(map_file or _find_map(Path(path), name)) for name in {q.map_file for q in queries}}
        return [query._replace(map_file=found[query.map_file]) for query in queries]


def _query(number: int, line: str) -> Query:
    fields = line.split()
    try:
        width, height, start_x, start_y, goal_x, goal_y = map(int, fields[-7:-1])
        length, name = float(fields[-1]), " ".join(fields[1:-7]).replace("\\", "/")
    except ValueError:
        name = ""
    if not name or not math.isfinite(length):
        raise InputError(
            f"line {number}: expected bucket, map, width, height, start x and y, goal x and y, and length; "
            f"got {brief(line)}."
        )
    return Query(number, Path(name), (height, width), (start_y, start_x), (goal_y, goal_x), length)


def _voxel_query(number: int, line: str, map_file: Path) -> Query:
    fields = line.split()
    try:
        ends, length = tuple(map(int, fields[:6])), float(fields[6])
    except (ValueError, IndexError):
        length = math.nan
    if not math.isfinite(length) or len(fields) > 8:
        raise InputError(f"line {number}: expected start x, y and z, goal x, y and z, and length; got {brief(line)}.")
    return Query(number, map_file, None, ends[:3][::-1], ends[3:][::-1], length)


def _find_map(scenario: Path, named: Path) -> Path:
    for candidate in (scenario.parent / named.name, scenario.with_suffix("")):
        if candidate.is_file():
            return candidate
    raise FileError(f"Its map, {printable(named.name)}, isn't beside it. Put it there, or pass {option('map')}.")
