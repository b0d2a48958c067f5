"""Using the page: the probe, the view, the slider and the help."""

import numpy as np
import pytest
from support import grid_of

import gridwave as gw
from gridwave.render.model import colours
from gridwave.render.page import map_page as pages
from render.browsers import DESKTOP, PHONE, PHONE_ON_ITS_SIDE, in_both
from render.inks import is_near

ROOM = grid_of("......#./......#./......#.")
PATH = gw.shortest_path(ROOM, (0, 0), (0, 5))
FIELD = gw.distance_field(ROOM, (0, 0))
PLAN = gw.Plan(PATH.space, np.array([[(0, 0)], [(0, 1)], [(0, 2)]]), 2)
WIDE = np.ones((40, 60), bool)
VOLUME = np.ones((3, 4, 6), bool)


def wide_path():
    return gw.draw(WIDE, path=gw.shortest_path(WIDE, (0, 0), (39, 59)))


def volume_path():
    return gw.draw(VOLUME, path=gw.shortest_path(VOLUME, (0, 0, 0), (2, 3, 5)))


def traced(cells):
    path = gw.shortest_path(ROOM, (0, 0), (0, 5), method="astar")
    path.trace = np.array(cells, np.int64)
    return gw.draw(ROOM, path=path)


def inks_across(tab, row, col):
    """Which lines cross a cell from left to right, between its number and the next."""
    scale, x, y = tab.view()
    top, left = round(y + (row + 0.1) * scale), round(x + (col + 0.85) * scale)
    patch = tab.pixels()[top : top + round(0.8 * scale), left : left + round(0.3 * scale)]
    inks = {"path": colours.ROUTE, "probe": colours.WALL}
    return {name for name, ink in inks.items() if is_near(patch, ink, 12).any()}


@in_both
@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["click", "tap"])
def test_a_probe_is_drawn_beside_the_path_and_can_be_cleared(visit, size):
    tab = visit(gw.draw(ROOM, path=PATH), size)
    for clear in (lambda: tab.push("clear"), lambda: tab.press("Escape"), lambda: tab.click(tab.place(0, 3))):
        tab.click(tab.place(0, 3))
        assert tab.text("route") == "Route between (0, 0) and (0, 3): 3 steps, cost 3"
        assert (inks_across(tab, 0, 1), inks_across(tab, 0, 3)) == ({"path", "probe"}, {"path"})
        clear()
        assert (inks_across(tab, 0, 1), tab.text("route"), tab.is_visible("clear")) == ({"path"}, "", False)


@in_both
def test_a_probe_follows_a_field_in_any_direction(visit):
    grid = gw.Grid(np.ones((7, 9), bool), moves="any")
    field = gw.distance_field(grid, [(0, 0), (6, 0)])
    tab = visit(gw.draw(grid, field=field))
    tab.click(tab.place(4, 8))
    assert tab.text("route").startswith("Route between (6, 0) and (4, 8): 8 steps, cost 8.")


@in_both
def test_a_cell_with_no_route_says_why_and_the_path_stays(visit):
    tab = visit(gw.draw(ROOM, path=PATH))
    for cell, words in (((1, 6), "(1, 6): it is blocked"), ((1, 7), "cut off from the start"), ((1, 0), "1 step,")):
        tab.click(tab.place(*cell))
        assert words in tab.text("route")
        assert inks_across(tab, 0, 1) == {"path"}


def test_a_kept_agent_can_be_cleared(visit):
    tab = visit(gw.draw(ROOM, plan=PLAN), PHONE)
    for clear in (lambda: tab.push("clear"), lambda: tab.press("Escape")):
        tab.click(tab.place(0, 0))
        assert "Agent 0" in tab.text("route")
        clear()
        assert (tab.text("route"), tab.is_visible("clear")) == ("", False)


def test_the_controls_work_by_keyboard(visit):
    tab = visit(wide_path())
    tab.press("ArrowRight", "ArrowRight", "Enter", "Tab", "Enter")  # the last on Clear
    assert (tab.text("route"), tab.evaluate("document.activeElement.id")) == ("", "map")
    scale, place = tab.view()[0], tab.place(0, 1)
    tab.press("Tab", "Tab", "Home", "Tab", "Tab", "Enter")  # to the slider, and on to +
    assert tab.text("now").endswith("1 cell within 0")
    assert (tab.view()[0], tab.place(0, 1)[0]) == pytest.approx((1.5 * scale, place[0]))


def middle_cell(tab):
    scale, *corner = tab.view()
    return (tab.box("map")[2:] / 2 - corner) / scale


@in_both
def test_the_view_stays_through_a_tap_and_a_resize(visit):
    tab = visit(wide_path(), PHONE)
    fitted = tab.view()[0]
    tab.press("+", "+", "+")
    view, box, middle = tab.view(), tab.box("map"), middle_cell(tab)
    assert view[0] == pytest.approx(1.5**3 * fitted)
    tab.click(tab.place(22, 33))
    assert "(22, 33): 55 steps" in tab.text("route")
    assert (*tab.view(), *tab.box("map")) == (*view, *box)
    tab.resize(PHONE_ON_ITS_SIDE)
    assert tab.box("map")[3] < box[3]
    assert (tab.view()[0], *middle_cell(tab)) == pytest.approx((view[0], *middle), abs=0.05)


def test_a_fitted_map_follows_the_window(visit):
    tab = visit(wide_path())
    tab.press("+", "0")
    tab.resize(PHONE)
    assert 0.9 < 60 * tab.view()[0] / tab.box("map")[2] <= 1


def test_long_words_leave_the_map_where_it_is(visit):
    tab = visit(gw.draw(gw.Grid.from_tiles([["a long name " * 20, "."]]), path=[(0, 0), (0, 1)]), PHONE)
    box = tab.box("map")
    tab.click(tab.place(0, 0))
    assert tab.box("cell")[3] > tab.box("readout")[3]
    assert (*tab.box("map"),) == (*box,)


def test_a_finger_may_slip_in_a_tap_and_two_fingers_zoom(visit):
    tab = visit(wide_path(), PHONE)
    session, view, (x, y) = tab.page.context.new_cdp_session(tab.page), tab.view(), tab.place(20, 30)

    def gesture(before, after):
        for kind, lefts in (("touchStart", before), ("touchMove", after), ("touchEnd", [])):
            fingers = [{"x": left, "y": y, "id": finger} for finger, left in enumerate(lefts)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    gesture([x - 2], [x + 2])
    assert (*tab.view(),) == (*view,)
    assert "(20, 30)" in tab.text("route")
    gesture([x, x + 50], [x, x + 100])
    assert (tab.view()[0], *tab.place(20, 30)) == pytest.approx((2 * view[0], x, y), abs=0.1)
    assert "(20, 30)" in tab.text("route")


@in_both
def test_keys_zoom_about_the_cursor(visit):
    tab = visit(wide_path())
    tab.press(*["ArrowRight"] * 6, *["ArrowDown"] * 5)
    scale, place = tab.view()[0], tab.place(5, 5)
    tab.press(*"+++++-")
    assert (tab.view()[0], *tab.place(5, 5)) == pytest.approx((1.5**4 * scale, *place))
    tab.press(*["ArrowDown"] * 9)
    box = tab.box("map")
    assert (np.abs(tab.place(14, 5) - box[:2] - box[2:] / 2) <= (box[2:] - tab.view()[0]) / 2 + 1).all()


@pytest.mark.parametrize(
    ("engine", "size"),
    [("chromium", PHONE), ("chromium", PHONE_ON_ITS_SIDE), ("chromium", (667, 375)), ("firefox", PHONE_ON_ITS_SIDE)],
)
@pytest.mark.parametrize("picture", [wide_path, volume_path])
def test_a_phone_is_mostly_map_and_every_control_is_in_reach(visit, picture, size):
    tab = visit(picture(), size)
    assert tab.box("map")[2:].prod() > 0.5 * np.prod(size)
    for name in filter(tab.is_visible, ("summary", "layer", "play", "time", "now", "fit", "help")):
        box = tab.box(name)
        assert (box[:2] >= 0).all(), name
        assert (box[:2] + box[2:] <= size).all(), name


@in_both
def test_the_slider_plays_the_trace(visit):
    trace = [(0, 0), (2, 4), (1, 1), (2, 4), (0, 5), (1, 3), (0, 5)]  # no wave's order, and with repeats
    tab = visit(traced(trace))
    assert tab.text("now") == "astar: 7 of 7 cells expanded"
    scale, x, y = tab.view()
    corners = np.ix_((y + (np.arange(3) + 0.1) * scale).astype(int), (x + (np.arange(6) + 0.1) * scale).astype(int))
    for count in range(len(trace) + 1):
        tab.slide(count)
        shaded = np.argwhere((tab.pixels()[corners] != colours.FLOOR).any(axis=2))
        assert set(map(tuple, shaded.tolist())) == set(trace[:count])
        assert tab.text("now") == f"astar: {count} of 7 cells expanded"
        assert inks_across(tab, 0, 2) == ({"path"} if count == len(trace) else set())


def test_the_slider_says_what_it_counts(visit):
    for picture, time, words in (
        (gw.draw(ROOM, path=PATH), 2, "Wave of distances: 6 cells within 2"),
        (gw.draw(ROOM, field=FIELD), 0, "Wave of distances: 1 cell within 0"),
        (gw.draw(ROOM, regions=gw.label(ROOM)), 1, "1 of 2 regions: 18 cells"),
        (volume_path(), 1, "Wave of distances: 3 cells of this layer within 1"),
    ):
        tab = visit(picture)
        tab.slide(time)
        assert tab.text("now") == words


KINDS = {
    "path": (lambda: gw.draw(ROOM, path=PATH), {"click", "Enter", "Escape", "Space"}),
    "trace": (lambda: traced([(0, 0), (0, 5)]), {"Space"}),
    "field": (lambda: gw.draw(ROOM, field=FIELD), {"click", "Enter", "Escape", "Space"}),
    "regions": (lambda: gw.draw(ROOM, regions=gw.label(ROOM)), {"Space"}),
    "mask": (lambda: gw.draw(ROOM, mask=[(0, 0)]), set()),
    "fleet": (lambda: gw.draw(ROOM, plan=PLAN), {"click", "Enter", "Escape", "Space"}),
    "volume": (volume_path, {"click", "Enter", "Escape", "Space", "Page Up"}),
}


def check_help(tab, expected):
    words = tab.text("help")
    assert {word for word in ("click", "Enter", "Escape", "Space", "Page Up") if word in words} == expected
    assert (tab.is_visible("play"), tab.is_visible("layer")) == ("Space" in words, "Page Up" in words)
    tab.press("ArrowRight", "Enter")
    assert tab.text("route").startswith(("Route", "Agent")) == ("Enter" in words)


@pytest.mark.parametrize("kind", KINDS)
def test_help_names_only_what_works(visit, kind):
    picture, expected = KINDS[kind]
    check_help(visit(picture()), expected)


def test_a_reduced_page_offers_no_routes(visit, monkeypatch):
    monkeypatch.setattr(pages, "LONGEST_SIDE", 4)
    monkeypatch.setattr(pages, "_ROOM", 0)
    with pytest.warns(UserWarning, match="reduced"):
        tab = visit(gw.draw(ROOM, field=FIELD))
    check_help(tab, {"Space"})
    assert tab.text("route") == "A reduced map holds no routes."
    assert "squares within" in tab.text("now")


def test_help_on_a_phone_names_no_keys(visit):
    words = "Tap a cell for its details and its route. Drag to pan; pinch to zoom."
    assert visit(gw.draw(ROOM, path=PATH), PHONE).text("help") == words


def test_a_click_past_the_maximum_cost_says_so(visit):
    tab = visit(gw.draw(ROOM, field=gw.distance_field(ROOM, (0, 0), max_cost=2)))
    tab.click(tab.place(2, 5))
    assert tab.text("route").startswith("No route reaches (2, 5): beyond the maximum cost of 2")
