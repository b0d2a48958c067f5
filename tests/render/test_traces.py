"""Pictures of what a search expanded."""

import itertools

import numpy as np
import pytest
from PIL import Image

import gridwave as gw
from gridwave.errors import BoundsError
from gridwave.render.images import legend
from gridwave.render.images import writers as images
from gridwave.render.images.canvas import Canvas
from gridwave.render.model import colours
from gridwave.render.model.blocks import Blocks
from gridwave.render.model.overview import Overview
from gridwave.render.scene import Scene
from gridwave.render.text import as_text
from gridwave.rules import Keys
from gridwave.search.paths.failure import Failure, traced_search
from render.inks import is_near
from render.test_fleets import frames

GRID = gw.parse("\n".join(["." * 12, *["......#....."] * 5, "." * 12]))
START, GOAL = (3, 1), (3, 10)


def traced(method, grid=GRID, start=START, goal=GOAL, **options):
    return gw.shortest_path(grid, start, goal, method=method, trace=True, **options)


def cells_in(mask):
    return set(map(tuple, np.argwhere(mask).tolist()))


def prefix(path, turn):
    return set(map(tuple, path.trace[:turn].tolist()))


@pytest.fixture
def captions(monkeypatch):
    """Those that are written under the frames."""
    written = []

    def framed(image, canvas, traffic, caption="", room=""):
        written.append(caption)
        return legend.framed(image, canvas, traffic, caption, room)

    monkeypatch.setattr(images, "framed", framed)
    return written


@pytest.mark.parametrize(
    "options",
    [
        {"method": "bfs"},
        {"method": "astar"},
        {"method": "bidirectional"},
        {"method": "jps", "moves": "octile"},
        {"method": "dijkstra", "rules": gw.rules.Turns(1)},
    ],
    ids=lambda options: options["method"],
)
@pytest.mark.usefixtures("short_gifs")
def test_each_frame_of_a_gif_shades_a_prefix_of_the_trace(options, tmp_path, captions):
    path = traced(**options)
    played, count = frames(gw.draw(GRID, path=path), tmp_path), len(path.trace)
    turns = np.unique(np.linspace(1, count, images.WAVE_FRAMES).astype(int)).tolist()
    # A corner of each cell, clear of its outline, its number and the route.
    corners = [frame[legend.MARGIN + 8 :: 48, legend.MARGIN + 3 :: 48][:7, :12] for frame in played]
    for turn, corner, caption in zip(turns, corners, captions, strict=False):
        assert cells_in((corner != colours.FLOOR).any(axis=2) & GRID.passable) == prefix(path, turn)
        assert caption.startswith(f"{path.method}: {turn} of {count} " if turn < count else f"{path.method}: {count} ")
    route = [is_near(frame, colours.ROUTE, 20).sum() for frame in played]
    assert len(played) > len(turns)
    assert route[-1] > 2 * max(route[: len(turns)])


@pytest.mark.usefixtures("short_gifs")
def test_a_wave_that_is_not_the_searchs_own_says_so(tmp_path, captions):
    scene = Scene(GRID, gw.shortest_path(GRID, START, GOAL, method="astar"))
    gw.draw(GRID, path=scene.path).save(tmp_path / "a.gif")
    assert set(captions) == {"The wave of distances, not the search's own order"}
    assert as_text(scene.with_wave(whole=False), until=3).endswith(captions[0])
    assert "wave" not in as_text(scene)


def test_text_shades_the_trace_and_keeps_keys_and_doors():
    grid = gw.parse("..a.S.A.G\n#.#######")
    path = traced("bfs", grid, (0, 4), (0, 8), rules=gw.rules.Keys())
    lines = ["░░a*S*A*G", "#░#######", f"░ bfs: {path.explored} states expanded"]
    assert str(gw.draw(grid, path=path)).split("\n") == lines


def test_a_terminal_colours_only_what_has_been_expanded():
    scene = Scene(GRID, traced("astar"))
    rows = as_text(scene, colour=True, until=9).split("\n")[:-1]
    backs = np.array([[cell.split("m")[0] for cell in row.split("48;5;")[1:]] for row in rows])
    assert cells_in((backs != backs[0, -1]) & GRID.passable) == prefix(scene.path, 9)


def test_a_field_takes_the_place_of_a_trace():
    picture = gw.draw(GRID, path=traced("astar"), field=gw.distance_field(GRID, START))
    assert "░" not in str(picture)


@pytest.mark.parametrize(
    ("shape", "moves", "most"), [((9, 9), "hex", 2048), ((90, 120), 4, 40), ((3, 5, 6), 6, 2048)], ids=str
)
def test_the_blocks_shaded_are_those_of_the_trace(shape, moves, most):
    grid = gw.Grid(np.ones(shape, bool), moves=moves)
    path = traced("dijkstra", grid, (0,) * len(shape), tuple(side // 2 for side in shape))
    overview = Overview(Scene(grid, path), Blocks(grid.shape, -(-max(grid.shape) // most)))
    shaded = cells_in((colours.cell_colours(overview) != colours.FLOOR).any(axis=2))
    assert shaded == set(map(tuple, overview.blocks.of(path.trace).tolist()))
    assert 0 < len(shaded) < overview.open.size


@pytest.mark.parametrize(("shape", "kind"), list(itertools.product([(2, 4, 5), (26, 4, 5)], ["png", "txt"])))
def test_a_volume_shows_its_trace(shape, kind, tmp_path, captions):
    grid = gw.Grid(np.ones(shape, bool))
    path = traced("bfs", grid, (0, 0, 0), (1, 2, 2))
    gw.draw(grid, path=path).save(tmp_path / f"a.{kind}")
    caption = f"bfs: {path.explored} cells expanded"
    if kind == "png":
        assert captions == [caption]
        with Image.open(tmp_path / "a.png") as image:
            assert (np.asarray(image)[:-80] == colours.RAMP[0]).all(axis=2).any()
    else:
        text = (tmp_path / "a.txt").read_text("utf-8")
        assert f"░ {caption}" in text
        assert text.count("░") > 3


def test_an_expanded_wall_is_tinted_and_still_dark():
    path = traced("bfs", rules=gw.rules.WallBreaks(1))
    cells = colours.cell_colours(Canvas(Scene(GRID, path), 100, 100).overview)
    assert tuple(cells[3, 6]) != colours.WALL
    assert colours.ink_on(cells[3, 6]) == colours.PAPER


def test_a_trace_from_a_larger_map_is_refused():
    path = traced("bfs", goal=(0, 1))
    with pytest.raises(BoundsError, match="the path's trace"):
        gw.draw(np.ones((4, 2), bool), path=path)


SEALED = "S.a#.A\n...#.G\n...#.."
ROOM = {(row, col) for row in range(3) for col in range(3)}


@pytest.mark.parametrize("search", [{}, *({"method": m} for m in ("bfs", "dijkstra", "astar")), {"weight": 2}])
def test_a_failed_search_expands_all_that_it_can_reach(search):
    grid = gw.parse(SEALED)
    failure = traced_search(grid, (0, 0), (1, 5), **search)
    assert isinstance(failure, Failure)
    assert failure.trace[0].tolist() == [0, 0]
    assert sorted(map(tuple, failure.trace.tolist())) == sorted(ROOM)
    assert gw.shortest_path(grid, (0, 0), (1, 5), trace=True, **search) is None


@pytest.mark.parametrize("method", ["auto", "bfs", "dijkstra", "astar"])
def test_under_rules_a_cell_is_expanded_in_each_state(method):
    failure = traced_search(gw.parse(SEALED), (0, 0), (1, 5), rules=Keys(), method=method)
    assert set(map(tuple, failure.trace.tolist())) == ROOM
    assert failure.explored > len(ROOM)


def test_a_limit_stops_the_trace_and_a_closed_end_leaves_it_empty():
    grid = gw.parse(SEALED)
    assert traced_search(grid, (0, 0), (2, 2), max_cost=1, method="dijkstra").explored == 3
    assert traced_search(grid, (0, 3), (2, 2)).trace.shape == (0, 2)
    assert traced_search(grid, (0, 0), (2, 2)).cost == 4
