"""What a page draws at any zoom and width, and how its keys and a fleet's agents answer."""

import numpy as np
import pytest

import gridwave as gw
from gridwave.cli import main
from gridwave.render.model import colours
from gridwave.render.page import map_page as pages
from render.browsers import in_both
from render.inks import is_near

SMALL_PHONE = (320, 568)
RASTER = "ncols 4\nnrows 1\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value -9999\n1 2 -9999 7\n"


class Command:
    """A command that writes a page, in place of a picture."""

    def __init__(self, *words):
        self.words = list(map(str, words))

    def save(self, file):
        with pytest.raises(SystemExit):
            main([*self.words, "--out", str(file)])


def is_ink(pixels, ink):
    return is_near(pixels, ink, 12)


def pixels_at(tab, places):
    """At rows and columns measured from the centre of the first cell."""
    scale, *corner = tab.view()
    x, y = (corner + (np.array(places)[:, ::-1] + 0.5) * scale).astype(int).T
    return tab.pixels()[y, x]


def keys_of(tab):
    return tab.read("keys", "[...it.children].map((key) => key.textContent)")


def test_the_key_to_regions_is_what_is_drawn(visit, tmp_path):
    (tmp_path / "a.asc").write_text(RASTER)
    tab = visit(Command("regions", tmp_path / "a.asc"))
    assert keys_of(tab) == ["regions 1 to 2", "no data"]
    tab.click(tab.place(0, 2))
    assert tab.text("cell").endswith("· no data")


def test_a_large_number_keeps_its_units(visit):
    grid = gw.Grid(np.ones((1, 2), bool), spacing=(13176.8, 13176.8))
    tab = visit(gw.draw(grid, field=gw.distance_field(grid, (0, 0))))
    tab.read("map", "void (window.written = [], it.getContext('2d').fillText = (text) => written.push(text))")
    tab.press("0")
    assert set(tab.evaluate("written")) == {"0", "13177"}


def test_numbers_leave_a_smoothed_line_unbroken(visit):
    grid = np.ones((3, 9), bool)
    tab = visit(gw.draw(grid, field=gw.distance_field(grid, (0, 0)), path=[(1, 0), (1, 8)]))
    line = pixels_at(tab, [(1, col) for col in np.linspace(1, 7, 500)])
    for col in range(1, 8):  # a number is darker or paler than the line, but only a halo has the cell's own colour
        assert not is_ink(line, pixels_at(tab, [(0.7, col)])[0]).any()
    assert is_ink(line, colours.ROUTE).mean() > 0.8


@in_both
def test_keys_work_wherever_the_focus_is(visit):
    volume = np.ones((3, 4, 6), bool)
    tab = visit(gw.draw(volume, field=gw.distance_field(volume, (0, 0, 0))))
    fitted = tab.view()[0]
    watch = """void (window.said = [],
      new MutationObserver(() => said.push(it.textContent)).observe(it, { childList: true }))"""
    for name in (None, "time", "zoom-out"):
        if name:
            tab.read(name, "it.focus()")
        tab.press_one("+")
        assert tab.view()[0] == pytest.approx(1.5 * fitted)
        tab.press_one("0")
        tab.slide(9)
        tab.read("play", watch)
        tab.press_one(" ")
        assert "Pause" in tab.evaluate("said")
        assert tab.view()[0] == fitted


def test_page_up_changes_the_layer_from_a_slider(visit):
    volume = np.ones((3, 4, 6), bool)
    tab = visit(gw.draw(volume, field=gw.distance_field(volume, (0, 0, 0))))
    tab.read("time", "it.focus()")
    tab.press_one("PageUp")
    assert tab.text("layer-name").startswith("layer 1 ")


def test_an_agent_is_picked_by_its_goal_or_number_and_followed(visit):
    grid = np.ones((60, 90), bool)
    cells = np.array([[(30, 10 + tick), (31, 70)] for tick in range(61)])
    tab = visit(gw.draw(grid, plan=gw.Plan(gw.shortest_path(grid, (0, 0), (0, 1)).space, cells, 60)))
    assert tab.view()[0] < 12  # so that agent 1 is within a fingertip of agent 0's goal
    tab.click(tab.place(30, 70))
    assert tab.text("route").startswith("Agent 0")
    tab.press(*"+++++")
    tab.slide(55)
    box = tab.box("map")
    assert (np.abs(tab.place(30, 65) - box[:2] - box[2:] / 2) < box[2:] / 2).all()
    assert tab.text("cell") == "cell (30, 65)"
    tab.page.fill("#agent", "1")
    assert (tab.text("route")[:7], tab.text("cell")) == ("Agent 1", "cell (31, 70)")
    tab.page.fill("#agent", "2")
    assert tab.text("route") == ""


def test_jump_points_are_discs(visit):
    grid = np.ones((300, 300), bool)
    path = gw.shortest_path(grid, (10, 10), (290, 150), moves="octile", method="jps", trace=True)
    tab = visit(gw.draw(grid, path=path))
    tab.slide(len(path.trace) - 1)  # before the route covers them
    round_it = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)]) * 2.5 / tab.view()[0]
    assert not is_ink(pixels_at(tab, path.trace[1] + round_it), colours.FLOOR).any()


def test_a_route_round_a_wrapped_edge_reaches_the_edges(visit):
    grid = gw.Grid(np.ones((3, 7), bool), moves=gw.Moves(4, wrap=True))
    tab = visit(gw.draw(grid, path=gw.shortest_path(grid, (1, 0), (1, 6))))
    assert is_ink(pixels_at(tab, [(1, -0.44), (1, 6.44), (1, 3)]), colours.ROUTE).tolist() == [True, True, False]


def test_small_hexes_are_picked_as_they_are_drawn(visit):
    is_open = np.random.default_rng(0).random((100, 100)) < 0.5
    tab = visit(gw.draw(gw.Grid(is_open, moves="hex-odd-r")))
    assert 2 < tab.view()[0] < 8
    point = """[...Array(200).keys()].map((step) => {
      const box = it.getBoundingClientRect(), [x, y] = [400 + 2 * step, 100 + 2 * step];
      it.dispatchEvent(new PointerEvent("pointermove", { clientX: box.x + x + 0.5, clientY: box.y + y + 0.5 }));
      return [x, y, document.getElementById("cell").textContent.includes("wall")];
    })"""
    pixels, (x, y, is_wall) = tab.pixels(), np.array(tab.read("map", point)).T
    assert (is_ink(pixels[y, x], colours.WALL) == is_wall).mean() > 0.88  # an event's place is rounded


def test_a_small_phone_shows_the_slider_s_words_and_the_tapped_cell(visit):
    tiles = np.full((30, 20), "a long name " * 15)
    grid = gw.Grid.from_tiles(tiles, spacing=(1234.5, 1234.5))
    tab = visit(gw.draw(grid, field=gw.distance_field(grid, (0, 0))), SMALL_PHONE)
    tab.slide(31234.5)
    words = tab.text("now")
    assert tab.read("now", "it.scrollHeight <= it.clientHeight")
    tab.click(tab.place(29, 10))
    assert "(29, 10)" in tab.text("route")
    assert tab.place(29, 10)[1] < tab.box("cell")[1] < tab.box("map")[[1, 3]].sum()
    assert tab.text("now") == words


def test_a_comparison_is_side_by_side_on_a_phone_and_says_what_it_leaves_out(visit, tmp_path):
    (tmp_path / "a.txt").write_text("S...\n....\n....\n...G\n")
    tab = visit(Command("compare", tmp_path / "a.txt"), SMALL_PHONE)
    tops = tab.read("searches", "[...it.children].map((figure) => figure.offsetTop)")
    assert tops[0] == tops[1]
    assert tab.is_visible("notes")
    assert "jps" in tab.text("notes")


def test_a_comparison_says_that_there_is_no_path(visit, tmp_path):
    (tmp_path / "a.txt").write_text("S.#G\n")
    tab = visit(Command("compare", tmp_path / "a.txt"))
    assert tab.read("searches", "it.querySelector('.cost').textContent") == "no path"


def test_a_volume_that_loses_layers_keeps_the_source_s(visit, monkeypatch):
    monkeypatch.setattr(pages, "_MOST_CELLS", 300)
    volume = np.ones((30, 5, 6), bool)
    with pytest.warns(UserWarning, match="one layer in 3"):
        tab = visit(gw.draw(volume, field=gw.distance_field(volume, (14, 1, 2)), points=[(0, 0, 0)]))
    tab.click(tab.place(1, 2))
    assert tab.text("cell").startswith("cell (14, 1, 2) · distance 0")
    tab.press("PageUp")
    assert tab.text("cell").startswith("cell (17, 1, 2) · distance 3")


def test_a_map_in_degrees_has_its_true_proportions(visit):
    frame = gw.Frame((0.001, 0, 10, 0, -0.001, 60), crs="EPSG:4326")
    is_drawn = visit(gw.draw(gw.Grid(np.ones((40, 40), bool), frame=frame))).pixels().any(axis=2)
    assert is_drawn.any(axis=0).sum() / is_drawn.any(axis=1).sum() == pytest.approx(0.5, abs=0.02)


def test_contours_are_drawn(visit, tmp_path):
    (tmp_path / "a.txt").write_text("S.......\n")
    tab = visit(Command("field", tmp_path / "a.txt", "--contours", "3"))
    sides = pixels_at(tab, [(0.3, col + 0.5) for col in range(7)])
    assert np.flatnonzero(is_ink(sides, colours.WALL)).tolist() == [3, 6]
    assert "contours every 3" in keys_of(tab)
