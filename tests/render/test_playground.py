"""The playground's page, in real browsers. What it shows is compared with the library's own answers."""

import contextlib
import re

import numpy as np
import pytest

import gridwave as gw
from gridwave.playground.server import Playground
from gridwave.render.model import colours
from render.browsers import DESKTOP, STOP_CLOCK, in_both

SMALL_PHONE = (360, 740)
START, GOAL = (3, 1), (3, 8)
YARD = gw.parse("..........\n..........\n..........\n.S......G.\n..........\n..........")
IDLE = """new Promise(function wait(done) {
    requestAnimationFrame(() => document.getElementById('stage').ariaBusy === 'true' ? wait(done) : done())
})"""


class Visitor:
    """Uses the page, and waits for the server's answer after each act."""

    def __init__(self, tab, server):
        self.tab, self.server = tab, server

    def text(self, name="summary"):
        self.tab.evaluate(IDLE)
        return self.tab.text(name)

    def pick(self, value):
        self.tab.evaluate(f"document.querySelector('[type=radio][value={value}]').click()")
        self.text()

    def enter(self, **values):
        for name, value in values.items():
            events = "['input', 'change'].map((kind) => it.dispatchEvent(new Event(kind, {bubbles: true})))"
            self.tab.read(name, f"(it.value = '{value}', {events})")
        self.text()

    def drag(self, start, end):
        self.tab.drag(self.tab.place(*start), self.tab.place(*end))
        self.text()

    def tap(self, cell):
        self.tab.click(self.tab.place(*cell))
        self.text()

    def colour(self, cell):
        """Near a cell's corner, clear of its number and of any route."""
        self.text()
        self.tab.settle()
        x, y = (self.tab.place(cell[0] - 0.35, cell[1] - 0.35) - self.tab.box("map")[:2]).astype(int)
        return tuple(self.tab.pixels()[y, x])

    def cost(self, name="summary"):
        figure = re.search(r"costs? ([\d,.]*\d)", self.text(name))[1]
        return pytest.approx(float(figure.replace(",", "")), abs=0.006, rel=1e-5)

    def save(self, name, folder):
        with self.tab.page.expect_download() as coming:
            self.tab.page.click(f"#{name}")
        coming.value.save_as(file := folder / coming.value.suggested_filename)
        return file


@pytest.fixture
def play(tab_for, engine):
    with contextlib.ExitStack() as stack:

        def open_page(grid=YARD, size=DESKTOP, name="yard"):
            tab, server = tab_for(engine, touch=size != DESKTOP), stack.enter_context(Playground(grid, name=name))
            tab.resize(size)
            tab.open(server.address)
            stack.callback(expect_no_errors, tab)
            return Visitor(tab, server)

        yield open_page


def expect_no_errors(tab):
    assert not tab.take_errors()


def walled(*cells, **options):
    mask = np.ones(YARD.shape, bool)
    mask[tuple(np.transpose(cells))] = False
    return gw.Grid(mask, **options)


def column(col, rows):
    return [(row, col) for row in rows]


@in_both
def test_the_route_follows_walls_drags_and_undo(play):
    page = play()
    assert page.cost() == 7
    page.drag((1, 5), (5, 5))
    grid = walled(*column(5, range(1, 6)))
    assert page.cost() == gw.shortest_path(grid, START, GOAL).cost
    assert page.colour((2, 5)) == colours.WALL
    page.drag(GOAL, (5, 9))
    page.drag(START, (4, 0))
    assert page.cost() == gw.shortest_path(grid, (4, 0), (5, 9)).cost
    for _ in range(3):
        page.tab.push("undo")
    assert page.cost() == 7
    page.tab.push("redo")
    assert page.cost() == gw.shortest_path(grid, START, GOAL).cost


@in_both
def test_a_search_steps_either_way_with_its_frontier(play):
    page = play()
    page.enter(method="astar")
    page.tab.press(".", ".", ".", ",")
    trace = gw.shortest_path(YARD, START, GOAL, method="astar", trace=True).trace
    assert page.text("now") == f"step 1 of {len(trace)}"
    page.tab.press("ArrowRight")
    assert page.text("readout") == "(3, 2): on the frontier · cost so far 1 · estimate 6 · total 7"
    frontier = page.colour((3, 2))
    assert page.colour((2, 1)) == frontier != colours.FLOOR == page.colour((3, 3))
    page.tab.press(".")
    assert page.text("readout").startswith("(3, 2): expansion 2 · cost so far 1")
    assert page.colour((3, 3)) == frontier


def test_a_search_that_fails_plays_and_says_why(play):
    page = play()
    page.enter(method="bfs")
    page.drag((0, 4), (5, 4))
    assert re.search("no path", page.text(), re.IGNORECASE)
    assert page.text("now") == "step 24 of 24"
    page.tab.evaluate(STOP_CLOCK)
    page.tab.press(" ")
    page.tab.evaluate("milliseconds = 300")
    assert (page.text("play"), page.text("now")) == ("Pause", "step 3 of 24")


def test_two_methods_stand_side_by_side(play):
    page = play()
    page.drag((1, 5), (5, 5))
    page.enter(moves="octile", method="astar", versus="dijkstra")
    for name, method in (("summary", "astar"), ("second-summary", "dijkstra")):
        path = gw.shortest_path(walled(*column(5, range(1, 6)), moves="octile"), START, GOAL, method=method, trace=True)
        assert page.text(name) == f"{method}: cost {path.cost:.2f}, {path.explored} expanded"
    assert page.tab.box("map")[1] == page.tab.box("second-map")[1]


def test_each_view_tells_of_a_cell_what_the_library_does(play):
    page, grid = play(), walled(*column(5, range(1, 6)))
    page.drag((1, 5), (5, 5))
    page.pick("starts")
    page.tap((5, 9))
    page.pick("pan")
    distance = gw.distance_field(grid, [START, (5, 9)]).distance[0, 7]
    expected = {
        "field": ((0, 7), f"distance {distance}"),
        "catchments": ((0, 9), "distance 5 · nearest to start 2"),
        "regions": ((0, 7), "region 1"),
        "view": ((3, 7), "hidden"),
    }
    for view, (cell, facts) in expected.items():
        page.pick(view)
        page.tap(cell)
        assert page.text("readout") == f"{cell}: {facts}"
    page.tab.push("undo")
    page.pick("chokepoints")
    page.tap((0, 5))
    assert page.text("readout") == "(0, 5): a chokepoint"


def test_a_saved_map_and_the_python_give_the_answer_on_screen(play, tmp_path, monkeypatch):
    page = play()
    page.tap((5, 0))
    page.pick("cost")
    page.drag((0, 3), (5, 3))
    assert page.cost() == 11
    page.pick("door")
    page.drag((0, 6), (5, 6))
    page.pick("key")
    page.tap((0, 0))
    assert page.cost() == 19
    page.save("save-map", tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(page.text("python"), names := {})
    assert names["path"].cost == 19
    assert page.save("save-result", tmp_path).stat().st_size


def test_the_keyboard_draws_moves_the_goal_and_undoes(play):
    page = play()
    page.tab.press("2", "ArrowRight", "Enter", "ArrowRight", "g")
    assert page.cost() == gw.shortest_path(walled((3, 2)), START, (3, 3)).cost
    page.tab.press("Control+z", "Control+z")
    assert page.cost() == 7
    scale = page.tab.view()[0]
    page.tab.push("zoom-out")
    page.tab.press_one("0")
    assert page.tab.view()[0] == scale


def test_a_finger_draws_and_drags_on_a_small_phone(play):
    page = play(size=SMALL_PHONE)
    page.drag((1, 5), (5, 5))
    page.drag(GOAL, (5, 9))
    assert page.cost() == gw.shortest_path(walled(*column(5, range(1, 6))), START, (5, 9)).cost
    assert page.tab.evaluate("document.documentElement.scrollWidth") == 360
    assert sum(page.tab.box("play")[1::2]) < SMALL_PHONE[1]


def test_every_starter_map_opens_with_a_path(play):
    page = play(None)
    for name in page.tab.read("maps", "[...it.options].map(({value}) => value)"):
        page.tab.page.select_option("#maps", name)
        page.tab.page.wait_for_function("() => document.title.startsWith(maps.selectedOptions[0].text)")
        assert "cost" in page.text()


def test_a_route_in_any_direction_is_straight(play):
    page = play()
    page.drag(GOAL, (0, 9))
    page.enter(moves="any")
    assert page.cost() == np.hypot(3, 8)
    assert page.colour((1.5 + 0.35, 5 + 0.35)) == colours.ROUTE


def test_thin_walls_are_drawn(play):
    page = play(gw.parse("+---+---+\n| S | G |\n+   +   +\n|       |\n+---+---+"))
    assert page.cost() == 3
    assert page.colour((0.35, 0.85)) == colours.WALL


def test_a_name_stays_text(play):
    page = play(name="<img src=x>")
    assert "<img src=x>" in page.text("maps")
    assert page.tab.evaluate("document.images.length") == 0


def test_a_page_that_lost_its_server_says_so_and_keeps_the_drawing(play):
    page = play()
    page.drag((1, 5), (5, 5))
    page.server.close()
    page.drag((0, 7), (1, 7))
    assert page.tab.is_visible("lost")
    page.tab.evaluate("new Promise((done) => setTimeout(done, 100))")  # a drawing waits a moment for its answer
    assert page.colour((4, 5)) == page.colour((1, 7)) == colours.WALL


@pytest.mark.parametrize("name", ["ros/turtlebot3/map.yaml", "raster/srtm.tif"])
def test_a_real_map_is_zoomed_panned_and_routed_on(play, real_maps, name):
    page = play(grid := gw.load(real_maps / name))
    row, col = map(int, np.unravel_index(gw.clearance(grid.passable).argmax(), grid.shape))
    page.tap((row, col))
    row, col = map(int, re.findall(r"\d+", page.text("readout"))[:2])
    scale = page.tab.view()[0]
    page.tab.press("s", "ArrowRight", "ArrowDown", "ArrowDown", "g", "+", "+", "+")
    assert page.cost() == gw.shortest_path(grid, (row, col), (row + 2, col + 1)).cost
    assert page.tab.view()[0] > 3 * scale
    corner, place = page.tab.view()[1:], page.tab.box("map")[:2] + 100
    page.tab.drag(place, place + 30)
    assert page.tab.view()[1:] == pytest.approx(corner + 30, abs=1)
