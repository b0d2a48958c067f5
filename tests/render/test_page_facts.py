"""What the page says and shows of a map: its hover text, its header and its legend."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect

import gridwave as gw
from gridwave.cli import main
from gridwave.render.model import colours
from gridwave.render.page import field_data
from gridwave.render.page import map_page as pages
from render.test_page import hover, view

# ruff: noqa: RUF001

UTM = gw.Frame((30, 0, 500_000, 0, -30, 4_000_000), crs="EPSG:32612")
RASTER = "ncols 4\nnrows 1\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value -9\n1 2 -9 7\n"


@pytest.fixture
def run(show, tmp_path):
    """Opens the page that a command writes for a file, or for a map given as text."""

    def page_of(command, source, *flags, name="map.txt"):
        if isinstance(source, str):
            (tmp_path / name).write_text(source.replace("/", "\n"))
            source = tmp_path / name
        with pytest.raises(SystemExit, match=r"^0$"):
            main([command, str(source), *flags, "--out", str(tmp_path / "a.html")])
        return show()

    return page_of


def colour_at(page, row, col):
    """At a place measured in cells from the centre of the first."""
    scale, x, y = view(page)
    read = "([x, y]) => [...document.getElementById('map').getContext('2d').getImageData(x, y, 1, 1).data]"
    return tuple(page.evaluate(read, [x + (col + 0.5) * scale, y + (row + 0.5) * scale])[:3])


def keys_of(page):
    return page.locator("#keys span").all_text_contents()


def fact_of(page, row, col):
    """By keyboard, since a cell of a large map is smaller than a pixel."""
    press = """([row, col]) => {
      const press = (key, shiftKey) => document.getElementById("map").dispatchEvent(
        new KeyboardEvent("keydown", { key, shiftKey }));
      const now = () => document.getElementById("cell").textContent.match(/\\d+/g).map(Number);
      press("ArrowDown", false);
      [[row, "ArrowUp", "ArrowDown"], [col, "ArrowLeft", "ArrowRight"]].forEach(([place, back, on], axis) => {
        for (let gap; (gap = place - now()[axis]); ) press(gap < 0 ? back : on, Math.abs(gap) >= 10);
      });
    }"""
    page.evaluate(press, [int(row), int(col)])
    return expect(page.locator("#cell"))


def test_a_trace_is_the_pages_wave(show):
    grid = gw.Grid(np.ones((3, 13), bool))
    path = gw.shortest_path(grid, (0, 0), (0, 12), method="astar")
    path.trace = np.array([(0, col) for col in range(13)])
    page = show(gw.draw(grid, path=path))
    expect(page.locator("#summary")).to_contain_text("astar expanded 13 cells")
    for col, turn in ((0, "1st"), (1, "2nd"), (2, "3rd"), (11, "12th")):
        hover(page, 0, col).to_have_text(f"cell (0, {col}) · expanded {turn}")
    hover(page, 2, 3).to_have_text("cell (2, 3) · not expanded")
    assert keys_of(page) == ["expanded, first to last"]


def test_a_path_with_no_trace_has_a_wave_of_distances(run):
    page = run("path", "SG.")
    expect(page.locator("#summary")).to_contain_text("a path of 1 step, cost 1")
    assert keys_of(page) == ["wave of distances from the start, 0 to 2"]


@pytest.mark.parametrize(
    ("grid", "place", "distance"),
    [
        (gw.Grid([[True] * 2], frame=UTM), "x 500045 m, y 3999985 m", "30 m"),
        (gw.Grid([[True] * 2], frame=UTM, moves=gw.Moves(4, metric="steps")), "x 500045 m", "1"),
        (gw.Grid.from_cost([[2, 2]], frame=UTM), "x 500045 m", "60 cost × m"),
        (gw.Grid.from_heights([[0, 0]], frame=UTM, pace="naismith"), "x 500045 m", "21.6 s"),
        (gw.Grid([[True] * 2], frame=gw.Frame((0, 2, 5, 2, 0, 7))), "x 6.0, y 10.0", "2"),
        (gw.Grid([[True] * 2], frame=gw.Frame((1, 0, 9, 0, -1, 0.5), crs=4326)), "longitude 10.5, lat", "111319 m"),
    ],
)
def test_hover_gives_the_maps_own_place_and_units(show, grid, place, distance):
    facts = hover(show(gw.draw(grid, field=gw.distance_field(grid, (0, 0)))), 0, 1)
    facts.to_contain_text(f"cell (0, 1) · {place}")
    facts.to_contain_text(f"distance {distance} · nearest")


def test_a_ros_map_is_in_metres_and_shows_where_the_robot_cannot_go(run, examples):
    grid = gw.load(examples / "flat.yaml")
    page = run("field", examples / "flat.yaml", "--from", "29,7", "--radius", "0.2")
    x, y = grid.frame.to_world((29, 52))
    hover(page, 29, 52).to_contain_text(f"x {x:.2f} m, y {y:.2f} m")
    hover(page, 29, 52).to_contain_text("distance 6.69411 m")
    near = np.argwhere(grid.passable & ~gw.inflate(grid, 0.2).passable)[0]
    hover(page, *near).to_contain_text("too near a wall for the radius")
    assert "too near a wall for the radius" in keys_of(page)
    assert "no data" not in keys_of(page)


def test_a_cell_says_why_it_is_unreached(run):
    page = run("field", "S...#.", "--max-cost", "2")
    hover(page, 0, 3).to_contain_text("unreached: beyond the maximum cost of 2")
    hover(page, 0, 4).to_have_text("cell (0, 4) · tile # · wall")
    hover(page, 0, 5).to_contain_text("unreached: cut off from the source")


def test_no_data_is_told_from_a_wall(run):
    page = run("field", RASTER, "--from", "0,0", "--walls", "7", "--costs", "1", name="map.asc")
    hover(page, 0, 2).to_have_text("cell (0, 2) · x 125, y 205 · no data")
    hover(page, 0, 3).to_contain_text("wall")


def test_a_smoothed_line_has_its_own_figures(run):
    page = run("path", "S..../...../...../....G", "--smooth")
    expect(page.locator("#summary")).to_have_text("4 × 5 cells · a smoothed line through 2 waypoints, length 5")
    assert "waypoint" in keys_of(page)


@pytest.mark.parametrize(("rows", "length", "is_across"), [("S........G#", 9, True), (".S.......G.", 3, False)])
def test_a_smoothed_line_crosses_a_wrapped_map_unless_it_goes_around(run, rows, length, is_across):
    page = run("path", rows, "--smooth", "--wrap", "both")
    assert (colour_at(page, 0, 4.5) == colours.ROUTE) == is_across
    expect(page.locator("#summary")).to_contain_text(f"length {length}")


def test_keys_and_doors_are_seen(run):
    page = run("path", "Sa.A.G/.#B#C./..c...", "--keys")
    key, door, other = (colour_at(page, row + 0.27, col) for row, col in ((0, 1), (0, 3), (2, 2)))
    assert key == door != other
    assert {key, other} <= set(colours.AGENTS)
    hover(page, 0, 3).to_contain_text("door A, opened by key a")
    hover(page, 1, 2).to_contain_text("door B, whose key isn't on the map")
    assert keys_of(page) == ["key", "door, in its key's colour"]


def test_a_paths_broken_wall_is_seen(run):
    page = run("path", "S#G/###", "--breaks", "1")
    assert (colour_at(page, 0.27, 1), colour_at(page, 1, 1)) == (colours.BROKEN, colours.WALL)
    hover(page, 0, 1).to_contain_text("wall · broken by the path")
    assert keys_of(page) == ["broken wall", "unbroken wall"]


def test_walls_that_a_field_breaks_stay_dark(run):
    page = run("field", "S#.#.", "--breaks", "1")
    floor, broken, unbroken = (sum(colour_at(page, 0.35, col)) for col in (0, 1, 3))
    assert unbroken < broken < floor / 2
    hover(page, 0, 1).to_contain_text("wall · reached by breaking it · distance 1")
    hover(page, 0, 4).to_contain_text("unreached: no route keeps to the rules")


def test_twelve_catchments_are_told_apart(show):
    costs = np.ones((4, 36))
    costs[3] = 5
    grid, sources = gw.Grid.from_cost(costs), [(0, col) for col in (1, *range(7, 36, 3), 4)]
    page = show(gw.draw(grid, field=gw.distance_field(grid, sources), part="nearest"))
    assert len({colour_at(page, 1.4, col) for _, col in sources}) == 12
    assert colour_at(page, 1, 2.5) == colours.PAPER
    assert colour_at(page, 0, 4.28) == colours.WALL  # the disc that holds its number
    assert sum(colour_at(page, 3.4, 1)) < 0.8 * sum(colour_at(page, 2.4, 1))
    assert keys_of(page)[:12] == ["source 0", *map(str, range(1, 12))]


@pytest.mark.parametrize("moves", [4, gw.Moves("octile", wrap=True)])
def test_distances_summed_along_routes_are_the_fields(show, monkeypatch, moves):
    monkeypatch.setattr(field_data, "MANY_VALUES", 0)
    grid = gw.parse("..#...\n..#.#.\n....##", moves=moves)
    field = gw.distance_field(grid, [(0, 0), (0, 3)], initial=[0, 2])
    page = show(gw.draw(grid, field=field))
    for cell in np.argwhere(field.reached):
        hover(page, *cell).to_contain_text(f"distance {field.distance[tuple(cell)]:.6g} ·")
    hover(page, 0, 2).to_have_text("cell (0, 2) · tile # · wall")


def test_a_large_maze_keeps_every_cell(run, real_maps, tmp_path):
    file = real_maps / "images/mazes/perfect2k.png"
    grid = gw.load(file)
    field = gw.distance_field(grid, (1, 1))
    page = run("field", file, "--from", "1,1")
    assert (tmp_path / "a.html").stat().st_size < 5_000_000
    fact_of(page, 1, 1).to_contain_text("distance 0 ·")
    fact_of(page, 2, 2).to_have_text("cell (2, 2) · wall")
    fact_of(page, 21, 21).to_contain_text(f"distance {field.distance[21, 21]} ·")


def test_a_large_ros_map_keeps_every_cell(run, real_maps):
    file = real_maps / "ros/f1tenth/stata_basement.yaml"
    page = run("path", file, "--from", "834,864", "--to", "834,862")
    expect(page.locator("#notice")).to_have_text("")
    step = math.hypot(*gw.load(file).frame.transform[:2])
    expect(page.locator("#summary")).to_contain_text(f"2 steps, cost {2 * step:.6g} m")


def test_a_reduced_map_names_the_block(show, monkeypatch):
    monkeypatch.setattr(pages, "LONGEST_SIDE", 4)
    monkeypatch.setattr(pages, "_ROOM", 0)
    grid = gw.parse("...###.\n....##.\n.......")
    with pytest.warns(UserWarning, match="reduced"):
        page = show(gw.draw(grid, field=gw.distance_field(grid, (1, 1))))
    hover(page, 0, 0).to_contain_text("block of cells (0–1, 0–1) · the block's least distance 0")
    hover(page, 0, 1).to_contain_text("partly wall")
    hover(page, 0, 2).to_have_text("block of cells (0–1, 4–5) · wall")
    hover(page, 1, 3).to_contain_text("block of cells (2, 6)")


def test_a_search_under_rules_counts_states(show):
    grid = gw.parse("S#.#G")
    path = gw.shortest_path(grid, (0, 0), (0, 4), rules=[gw.rules.WallBreaks(2)], trace=True)
    expect(show(gw.draw(grid, path=path)).locator("#summary")).to_contain_text(f"expanded {len(path.trace)} states")


def test_the_header_and_the_slider_count_jump_points_as_the_captions_do(show):
    grid = gw.Grid(np.ones((6, 9), bool), moves="octile")
    path = gw.shortest_path(grid, (0, 0), (5, 8), method="jps", trace=True)
    page, count = show(gw.draw(grid, path=path)), len(path.trace)
    expect(page.locator("#summary")).to_contain_text(f"jps expanded {count} jump points")
    assert page.inner_text("#now") == f"jps: {count} of {count} jump points expanded"


def test_the_slider_has_the_colours_of_catchments_and_regions(show):
    grid = gw.parse("..#..")
    field = gw.distance_field(grid, [(0, 0), (0, 4)])
    for picture in (gw.draw(grid, field=field, part="nearest"), gw.draw(grid, regions=gw.label(grid))):
        track = show(picture).evaluate("getComputedStyle(document.getElementById('time')).backgroundImage")
        assert [f"rgb{colour}" in track for colour in colours.AREAS[:3]] == [True, True, False]


def test_traffic_has_its_own_key(run):
    page = run("field", "S....", "--part", "traffic")
    assert "traffic 1 to 5, log scale" in keys_of(page)


def test_a_bottleneck_field_has_scores(run):
    page = run("field", "592/341", "--from", "0,0", "--costs", "values", "--bottleneck", "--widest")
    words = page.locator("body").inner_text()
    assert "score 1 to 5" in words
    assert "distance" not in words.lower()
