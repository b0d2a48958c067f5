"""What a release pickled opens whole: it does all that the same thing does when built afresh."""

import math
import pickle
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from pickles import recipes

import gridwave as gw

CELLS = list(np.ndindex(4, 6))


def read_pickles():
    found = {}
    for file in sorted(Path(__file__).parent.glob("*.tar.xz")):
        with tarfile.open(file) as archive:
            for entry in archive:
                name, protocol = entry.name.split(".")
                found.setdefault((file.name.split(".")[0], name), {})[int(protocol)] = archive.extractfile(entry).read()
    return found


PICKLES = read_pickles()


def plain(value):
    """A value as lists, dicts and built-in scalars."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple | Iterator) else value


def assert_alike(found, expected, where):
    """Equal in type and value, except that a float may round differently."""
    assert type(found) is type(expected), f"{where} is {found!r}, not {expected!r}"
    if isinstance(expected, dict | list):
        assert len(found) == len(expected), f"{where} is {found!r}, not {expected!r}"
        for key in expected if isinstance(expected, dict) else range(len(expected)):
            assert_alike(found[key], expected[key], f"{where}[{key!r}]")
    else:
        same = math.isclose(found, expected, rel_tol=1e-6) if isinstance(expected, float) else found == expected
        assert same, f"{where} is {found!r}, not {expected!r}"


def get(thing, names):
    """Attributes by name, each array with its type."""
    values = {name: getattr(thing, name) for name in names.split()}
    return {
        name: [value, value.dtype.name] if isinstance(value, np.ndarray) else value for name, value in values.items()
    }


def unless_refused(call):
    try:
        return call()
    except gw.GridwaveError:
        return "refused"


def saved(result, folder, *kinds):
    for kind in kinds:
        gw.save(folder / f"out.{kind}", result)
    return [(folder / f"out.{kind}").read_text() for kind in kinds]


def outline(path):
    """What doesn't depend on which of equal paths was taken."""
    return path and [path.cost, path[0], path[-1], path.states and len(path.states) == len(path)]


def use_grid(grid, folder):
    edits = [partial(grid.without_walls, [(0, 2), (2, 2)]), partial(grid.with_cost, (1, 1), 2.5)]
    edits = [grid, grid.with_walls((2, 1)), *(edit for edit in map(unless_refused, edits) if edit != "refused")]
    return {
        **get(grid, "shape passable cost tiles spacing"),
        "marks": dict(grid.marks),
        "moves": use_moves(grid.moves, folder),
        "frame": grid.frame and use_frame(grid.frame, folder),
        "found": None if grid.tiles is None else grid.find_all(grid.tiles[0, 1].item()),
        "edits": [[edit.passable, edit.cost, gw.distance_field(edit, (0, 0)).distance] for edit in edits],
        "paths": [outline(gw.shortest_path(grid, (0, 0), (3, 5), rules=rules)) for rules in (None, gw.rules.Turns(1))],
        "others": [grid.nearest_open((0, 3)), gw.reachable(grid, (0, 0)), str(gw.draw(grid)), repr(grid)],
        "labels": unless_refused(lambda: gw.label(grid).labels),
        "clearance": unless_refused(lambda: gw.clearance(grid)),
    }


def use_volume(grid, folder):
    distances = [gw.distance_field(each, (0, 0, 0)).distance for each in (grid, grid.with_walls((0, 0, 1)))]
    return [get(grid, "shape passable cost tiles spacing"), distances, str(gw.draw(grid)), repr(grid)]


def use_solid(result, folder):
    """Whatever comes of a volume."""
    if isinstance(result, gw.Islands):
        return result.add_many([(0, 0, 0), (1, 1, 1), (2, 3, 5)])
    if isinstance(result, gw.Moves):
        return [repr(result), gw.distance_field(recipes.VOLUME, (0, 0, 0), moves=result).distance]
    routes = [result.nearest, result.flow, result.path_to((2, 3, 5)).length] if isinstance(result, gw.Field) else []
    return [routes, saved(result, folder, "json"), repr(result)]


def use_plan(plan, folder):
    return [get(plan, "cells arrivals cost makespan lower_bound"), saved(plan, folder, "csv", "json"), repr(plan)]


def use_moves(moves, folder):
    distance = gw.distance_field(recipes.OPEN, (0, 0), moves=moves).distance
    return [get(moves, "kind offsets corners metric wrap"), distance, repr(moves)]


def use_frame(frame, folder):
    distance = gw.distance_field(gw.Grid(recipes.OPEN, frame=frame), (0, 0)).distance
    inside, outside = gw.Frame(frame.transform).to_world([(1, 2), (90, 90)])
    # A grid's frame knows where the grid ends.
    cells = [frame.to_cell(*inside), unless_refused(lambda: frame.to_cell(*outside))]
    return [get(frame, "transform crs measured"), frame.to_world((1, 2)), cells, distance]


def use_path(path, folder):
    kinds = [type(path.method).__name__, type(path.explored).__name__]
    drawn = str(gw.draw(recipes.route_mask(), path=path))
    files = saved(path, folder, "csv", "json", "geojson")
    return [get(path, "cells cost steps states length depart trace"), list(path), kinds, drawn, files, repr(path)]


def use_field(field, folder):
    is_whole = field.distance.dtype.kind == "i"
    facts = {
        **get(field, "distance reached sources farthest nearest"),
        "layers": field.layers() if is_whole else None,
        "files": saved(field, folder, "csv", "json", "asc"),
        "drawn": str(gw.draw(recipes.OPEN, field=field)),
        "writeable": field.distance.flags.writeable,
        "to": unless_refused(lambda: [outline(field.path_to(cell)) for cell in CELLS]),
    }
    if facts["to"] == "refused" or field.path_to(field.farthest[0]).states is None:
        facts["from"] = unless_refused(lambda: [field.flow, [outline(field.path_from(cell)) for cell in CELLS]])
        assert [facts["to"], facts["from"]] != ["refused", "refused"]
    else:  # under rules, the routes have a frame of their own
        facts["end"] = saved(field.path_to(field.farthest[0]), folder, "csv")[0].splitlines()[-1]
    return facts


def use_regions(regions, folder):
    measures = get(regions, "labels count areas boxes centroids perimeters touches_border")
    return [measures, saved(regions, folder, "json", "asc"), str(gw.draw(recipes.OPEN, regions=regions))]


def use_islands(islands, folder):
    before = [islands.count, islands.connected((0, 0), (1, 2)), [islands.size(cell) for cell in CELLS]]
    return [before, islands.add((1, 1)), islands.add_many([(2, 3), (3, 4)]), [islands.size(cell) for cell in CELLS]]


def use_estimate(estimate, folder):
    """The figures are those of the release that made it."""
    assert 0 < sum(part[1] for part in estimate.parts) == estimate.typical <= estimate.worst
    assert all(part[0] in str(estimate) for part in estimate.parts)
    return get(estimate, "shape job")


def use_picture(picture, folder):
    for kind in ("txt", "png", "gif", "html"):
        picture.save(folder / f"out.{kind}")
    return [str(picture), (folder / "out.txt").read_bytes(), (folder / "out.png").read_bytes()]


def use_rule(rule, folder):
    grid = gw.Grid.from_tiles(["S>.#.a", ".#<..#", "..#.A.", "#....G"])
    settings = [
        getattr(rule, name, None) for name in ["k", "cost", "collect_all", "facing", "min_run", "max_run", "one_way"]
    ]
    return [settings, gw.distance_field(grid, (0, 0), rules=rule).distance]


USES = {
    "grid": use_grid,
    "moves": use_moves,
    "frame": use_frame,
    "volume": use_volume,
    "solid": use_solid,
    "plan": use_plan,
    "path": use_path,
    "field": use_field,
    "regions": use_regions,
    "islands": use_islands,
    "estimate": use_estimate,
    "picture": use_picture,
    "rule": use_rule,
    "step": lambda step, _: get(step, "state scale extra tiebreak breaks_wall"),
    "move": lambda move, _: get(move, "here there offset into_wall"),
    "chunked": lambda grid, _: gw.distributed.distance_field(grid, (0, 0)).compute(),
    "lazy": lambda array, _: array.compute(),
}
NEED_DASK = ("chunked", "lazy")


@pytest.mark.usefixtures("short_gifs")
@pytest.mark.parametrize(("release", "name"), PICKLES)
def test_an_old_pickle_opens_whole(release, name, tmp_path):
    if name.startswith(NEED_DASK):
        pytest.importorskip("dask", minversion="2026.11")  # they hold its graphs, which an older Dask may not read
    kind, fresh = name.split("-")[0], recipes.RECIPES[name]()
    if name in ("grid-inflated", "grid-block") and release in ("d8f93fc", "85097f4"):  # which stored no body
        fresh = gw.Grid(fresh.passable)
    expected = plain(USES[kind](fresh, tmp_path))
    opened = {f"at protocol {protocol}": pickle.loads(data) for protocol, data in PICKLES[release, name].items()}
    opened["pickled again"] = pickle.loads(pickle.dumps(opened["at protocol 5"]))
    for how, thing in opened.items():
        assert isinstance(thing, type(fresh))
        if kind in ("moves", "frame"):
            assert (thing, hash(thing)) == (fresh, hash(fresh))
        assert_alike(plain(USES[kind](thing, tmp_path)), expected, f"{how}, it")


# The first pickle has to import whatever it needs.
OPENER = """
import pickle, sys
pickles = pickle.load(sys.stdin.buffer)
assert "gridwave" not in sys.modules
for data in pickles:
    repr(pickle.loads(data))
"""


@pytest.mark.parametrize("first", ["grid", "path", "field", "regions", "picture", "rule"])
def test_old_pickles_open_before_gridwave_is_imported(first):
    order = sorted(
        (key for key in PICKLES if not key[1].startswith(NEED_DASK)), key=lambda key: not key[1].startswith(first)
    )
    pickles = [data for key in order for data in PICKLES[key].values()]
    assert pickles
    done = subprocess.run([sys.executable, "-c", OPENER], input=pickle.dumps(pickles), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
