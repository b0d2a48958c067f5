"""The web page, in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import expect
from support import grid_of

import gridwave as gw
from gridwave.cli import main
from gridwave.grid.variants import with_marks
from gridwave.render.page import map_page as pages

GRID = grid_of("...#.../##.#.#./.....#.")
FIELD = gw.distance_field(GRID, [(0, 0), (2, 6)])


def view(page):
    return [float(page.get_attribute("#map", f"data-{name}")) for name in ("scale", "x", "y")]


def place(page, row, col):
    (scale, x, y), box = view(page), page.locator("#map").bounding_box()
    return box["x"] + x + (col + 0.5) * scale, box["y"] + y + (row + 0.5) * scale


def test_hover_and_click_show_the_librarys_numbers(show):
    page = show(gw.draw(GRID, field=FIELD))
    for row, col in ((2, 0), (0, 5), (2, 4)):
        page.mouse.move(*place(page, row, col))
        numbers = f"distance {FIELD.distance[row, col]} · nearest source {FIELD.nearest[row, col]}"
        expect(page.locator("#cell")).to_have_text(f"cell ({row}, {col}) · tile . · {numbers}")
        page.mouse.click(*place(page, row, col))
        path = FIELD.path_to((row, col))
        expect(page.locator("#route")).to_contain_text(
            f"{path[0]} and {path[-1]}: {path.steps} steps, cost {path.cost}"
        )


def test_float_costs(show):
    grid = gw.Grid.from_cost([[1, 2.5, 7], [3, 0.1, 4]], moves="octile")
    field = gw.distance_field(grid, (0, 0))
    page = show(gw.draw(grid, field=field))
    page.mouse.click(*place(page, 1, 2))
    expect(page.locator("#route")).to_contain_text(f"2 steps, cost {field.distance[1, 2]:.6g}")


def test_scrubbing_and_playing(show):
    page = show(gw.draw(GRID, field=FIELD))
    before = page.locator("#map").screenshot()
    page.locator("#time").fill("2")
    expect(page.locator("#now")).to_have_text(
        f"Wave of distances: {(FIELD.reached & (FIELD.distance <= 2)).sum()} cells within 2"
    )
    assert page.locator("#map").screenshot() != before
    page.click("#play")
    expect(page.locator("#now")).to_contain_text(f"{FIELD.reached.sum()} cells within {FIELD.farthest[1]}")
    expect(page.locator("#play")).to_have_text("Play")


def test_keyboard_zoom_and_pan_on_a_phone(show):
    page = show(gw.draw(GRID, path=gw.shortest_path(GRID, (0, 0), (2, 6))))
    page.set_viewport_size({"width": 340, "height": 640})
    page.click("#fit")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    scale = view(page)[0]
    for key in ("ArrowRight", "ArrowRight", "Enter", "+"):
        page.locator("#map").press(key)
    expect(page.locator("#route")).to_contain_text("(0, 1): 1 step,")
    zoomed, x, _ = view(page)
    page.mouse.move(100, 300)
    page.mouse.down()
    page.mouse.move(140, 300)
    page.mouse.up()
    assert (zoomed, view(page)[1]) == pytest.approx((1.5 * scale, x + 40))


def test_names_and_tiles_stay_text(show, tmp_path):
    tile, name = "</script><b>{{js}}", "<b>&amp;<!--<script>.json"
    (tmp_path / name).write_text(f'[["S", "{tile}"]]')
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["field", str(tmp_path / name), "--out", str(tmp_path / "a.html")])
    page = show()
    page.mouse.move(*place(page, 0, 1))
    expect(page.locator("#cell")).to_contain_text(f"tile {tile}")
    assert (page.title(), page.inner_text("h1"), page.locator("b").count()) == (name, name, 0)


def test_routes_keep_to_the_radius(show, tmp_path, examples):
    ends = ["--from", "29,7", "--to", "29,52", "--radius", "0.2"]
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["path", str(examples / "flat.yaml"), *ends, "--out", str(tmp_path / "a.html")])
    page = show()
    page.mouse.click(*place(page, 29, 52))
    expect(page.locator("#route")).to_contain_text("cost 6.69411")


def test_a_larger_map_is_reduced_and_says_so(show, monkeypatch):
    monkeypatch.setattr(pages, "LONGEST_SIDE", 4)
    monkeypatch.setattr(pages, "_ROOM", 0)
    with pytest.warns(UserWarning, match="reduced"):
        page = show(gw.draw(GRID, regions=gw.label(GRID)))
    expect(page.locator("#notice")).to_contain_text("2 × 2")


def test_the_page_for_a_million_cells_of_noise_is_under_5_mb(tmp_path):
    rng = np.random.default_rng(0)
    grid = gw.Grid.from_tiles(rng.integers(1, 200, (1024, 1024)), costs="values", moves="octile")
    gw.draw(grid, field=gw.distance_field(grid, rng.integers(1024, size=(50, 2)))).save(tmp_path / "a.html")
    assert (tmp_path / "a.html").stat().st_size < 5_000_000


@pytest.mark.parametrize("one_way", [False, True])
def test_a_click_follows_links(show, one_way):
    grid = grid_of("..#../..#..").with_links((1, 1), (0, 4), 5, one_way=one_way)
    page = show(gw.draw(grid, field=gw.distance_field(grid, (0, 0))))
    page.mouse.click(*place(page, 1, 3))
    expect(page.locator("#route")).to_contain_text("(0, 0) and (1, 3): 5 steps, cost 9")
    page.mouse.move(*place(page, 0, 4))
    expect(page.locator("#cell")).to_contain_text(f"link {'from' if one_way else 'with'} (1, 1)")


def test_hover_shows_heights_masks_and_labels(show):
    grid = gw.Grid.from_heights([[-3.5, -3, -2]])
    page = show(gw.draw(grid, field=gw.distance_field(grid, (0, 0), labels=70), mask=[(0, 0)]))
    page.mouse.move(*place(page, 0, 0))
    expect(page.locator("#cell")).to_have_text(
        "cell (0, 0) · height -3.5 · in the mask · distance 0 · nearest label 70"
    )


def test_negative_distances_have_routes_and_play(show):
    grid = grid_of("...#.")
    page = show(gw.draw(grid, field=gw.distance_field(grid, (0, 0), initial=-3)))
    page.mouse.click(*place(page, 0, 2))
    expect(page.locator("#route")).to_contain_text("2 steps, cost -1")
    page.mouse.click(*place(page, 0, 4))
    expect(page.locator("#route")).to_contain_text("No route")
    page.locator("#time").fill("-2")
    expect(page.locator("#now")).to_have_text("Wave of distances: 2 cells within -2")


def test_fences_are_drawn_on_their_side(show):
    page = show(gw.draw(grid_of("...").with_fences((0, 0), (0, 1))))
    scale, x, y = view(page)
    read = "([x, y]) => [...document.getElementById('map').getContext('2d').getImageData(x, y, 1, 1).data]"
    fenced, clear = (page.evaluate(read, [x + side * scale, y + scale / 2])[0] for side in (1, 2))
    assert fenced < 60 < 180 < clear


def hover(page, row, col):
    page.mouse.move(*place(page, row, col))
    return expect(page.locator("#cell"))


def test_marks_points_and_many_paths(show):
    name = "</script><img src=x>{{js}}"
    paths = gw.shortest_paths(GRID, [(0, 0)] * 9, [(2, 0)] * 9)
    page = show(gw.draw(with_marks(GRID, {name: np.array([(0, 5)])}), path=[None, *paths], points=(2, 4)))
    hover(page, 0, 5).to_contain_text(f"mark {name}")
    hover(page, 2, 4).to_contain_text("a point")
    hover(page, 2, 0).to_contain_text("goal of path 1, 2, 3, 4 and 5 more")
    expect(page.locator("#summary")).to_contain_text("9 of 10 paths")
    assert page.locator("img").count() == 0


def test_waypoints_and_unknown_cells(show, tmp_path):
    (tmp_path / "hall.pgm").write_text("P2 5 1 255\n0 254 254 254 205\n")
    (tmp_path / "hall.yaml").write_text(
        "image: hall.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    page = show(gw.draw(gw.load(tmp_path / "hall.yaml"), path=[(0, 1), (0, 3)]))
    hover(page, 0, 0).to_contain_text("occupied")
    hover(page, 0, 4).to_contain_text("unknown")
    hover(page, 0, 3).to_contain_text("a waypoint")


def test_a_volume_has_a_slider_for_the_layer(show):
    grid = gw.Grid(np.ones((3, 2, 6), bool), moves=gw.Moves(6, wrap=True))
    page = show(gw.draw(grid, field=gw.distance_field(grid, (0, 0, 0)), points=(2, 1, 5)))
    page.set_viewport_size({"width": 390, "height": 700})
    page.click("#fit")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    hover(page, 1, 5).to_have_text("cell (0, 1, 5) · distance 2 · nearest source 0")
    page.locator("#layer").press("ArrowRight")
    expect(page.locator("#cell")).to_contain_text("cell (1, 1, 5) · distance 3")
    for key in ("PageUp", "PageUp", "Enter"):
        page.locator("#map").press(key)
    expect(page.locator("#cell")).to_contain_text("cell (2, 1, 5) · a point")
    expect(page.locator("#route")).to_contain_text("(0, 0, 0) and (2, 1, 5): 3 steps")


def test_a_large_volume_loses_layers_and_keeps_true_numbers(show, monkeypatch):
    monkeypatch.setattr(pages, "_MOST_CELLS", 300)
    volume = np.ones((30, 5, 6), bool)
    with pytest.warns(UserWarning, match="one layer in 3"):
        page = show(gw.draw(volume, field=gw.distance_field(volume, (0, 0, 0))))
    page.locator("#layer").fill("27")
    hover(page, 1, 2).to_contain_text("cell (27, 1, 2) · distance 30")


def test_a_map_has_no_slider_for_the_layer(show):
    expect(show(gw.draw(GRID)).locator("#layer")).to_be_hidden()
