"""Plans, and paths that wait, as text, pictures and a page."""

import pickle

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import gridwave as gw
from gridwave.grid.space import Space
from gridwave.render.model import colours
from gridwave.render.model.fleet import agent_colours
from render.inks import is_near
from render.test_page import place, view

GRID = gw.parse("...\n#.#")
RED, BLUE = colours.AGENTS[:2]


def plan_of(*routes):
    cells = np.array(routes).swapaxes(0, 1)
    shape = tuple((cells.max(axis=(0, 1)) + 1).tolist())
    return gw.Plan(Space(shape, gw.Moves(2 * len(shape))), cells, 4)


SWAP = plan_of([(0, 0), (0, 1), (1, 1), (0, 1), (0, 2)], [(0, 2), (0, 2), (0, 1), (0, 0), (0, 0)])


def frames(picture, folder):
    picture.save(folder / "a.gif")
    with Image.open(folder / "a.gif") as image:
        return [image.seek(at) or np.array(image.convert("RGB"), np.int16) for at in range(image.n_frames)]


def disc(frame, ink):
    """The row and column of the middle of a disc, in cells of 48 pixels. Lines are too thin to count."""
    is_ink = is_near(frame, ink, 16)
    is_solid = np.lib.stride_tricks.sliding_window_view(is_ink, (7, 7)).all(axis=(2, 3))
    return (np.argwhere(is_solid).mean(axis=0) + 3 - 12) / 48 - 0.5


def test_text():
    picture = gw.draw(gw.parse("....\n#..."), plan=plan_of([(0, 0), (0, 1), (0, 2)], [(1, 3), (1, 2), (1, 2)]))
    notes = ["Agent 0: (0, 0) to (0, 2), arrives at tick 2", "Agent 1: (1, 3) to (1, 2), arrives at tick 1"]
    assert str(picture).split("\n") == ["0*G.", "#.G1", *notes]
    assert str(pickle.loads(pickle.dumps(picture))) == str(picture)


def test_text_of_many():
    lines = str(gw.draw(np.ones((2, 14), bool), plan=plan_of(*([(0, col), (1, col)] for col in range(14))))).split("\n")
    assert (*lines[:2], lines[-1]) == ("o" * 14, "G" * 14, "and 2 more")


def test_each_agent_has_its_own_colour():
    assert len(set(agent_colours(1000))) == 1000


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"plan": [(0, 0)]}, "must be a Plan"),
        ({"path": SWAP}, "Pass it as plan="),
        ({"plan": plan_of([(5, 0)])}, "another map"),
        ({"plan": plan_of([(0, 0, 0)])}, "another map"),
        ({"plan": SWAP, "path": [(0, 0)]}, "Draw two"),
    ],
)
def test_refusals(given, words):
    with pytest.raises(gw.GridwaveError, match=words):
        gw.draw(GRID, **given)


def test_agents_glide_in_a_gif(tmp_path):
    shown = frames(gw.draw(GRID, plan=SWAP), tmp_path)
    assert len(shown) == 25
    for at, red, blue in ((0, (0, 0), (0, 2)), (9, (0.5, 1), (0, 1.5)), (24, (0, 2), (0, 0))):
        assert np.allclose([disc(shown[at], RED), disc(shown[at], BLUE)], [red, blue], atol=0.2)


def test_an_agent_goes_round_an_edge_and_along_a_link(tmp_path):
    grid, plan = gw.Grid(np.ones((5, 9), bool), moves=gw.Moves(4, wrap=True)), plan_of([(2, 0), (2, 8)])
    columns = [disc(frame, RED)[1] for frame in frames(gw.draw(grid, plan=plan), tmp_path)]
    assert not any(0.2 < col < 7.8 for col in columns)
    linked = gw.Grid(np.ones((5, 9), bool)).with_links((2, 0), (2, 8))
    assert np.allclose(disc(frames(gw.draw(linked, plan=plan), tmp_path)[3], RED), (1.2, 4), atol=0.2)


def test_a_long_plan_skips_ticks(tmp_path):
    route = [(0, tick % 2) for tick in range(700)]
    assert 200 < len(frames(gw.draw(np.ones((1, 2), bool), plan=plan_of(route)), tmp_path)) <= 240


@pytest.mark.parametrize(("shape", "moves"), [((4, 6), "hex"), ((3, 2, 6), 6), ((30, 2, 6), 6), ((3, 3000), 4)])
@pytest.mark.parametrize("ticks", [1, 3])
def test_every_picture_shows_the_agent(tmp_path, show, shape, moves, ticks):
    route = [(tick, *[1] * (len(shape) - 1)) for tick in range(ticks)]
    picture = gw.draw(gw.Grid(np.ones(shape, bool), moves=moves), plan=plan_of(route))
    picture.save(tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as still:
        for image in (np.array(still, int), frames(picture, tmp_path)[-1]):
            assert is_near(image, RED, 16).any()
    if max(shape) < 1500:
        expect(show(picture).locator("#now")).to_have_text(f"tick 0 of {ticks - 1}")


def ink_at(page, row, col):
    """The colour inside a disc, beside its number."""
    scale, x, y = view(page)
    read = "([x, y]) => [...document.getElementById('map').getContext('2d').getImageData(x, y, 1, 1).data]"
    return tuple(page.evaluate(read, [x + (col + 0.8) * scale, y + (row + 0.5) * scale])[:3])


def test_the_slider_counts_ticks(show):
    page = show(gw.draw(GRID, plan=SWAP))
    assert (ink_at(page, 0, 0), ink_at(page, 0, 2)) == (RED, BLUE)
    page.fill("#time", "2")
    expect(page.locator("#now")).to_have_text("tick 2 of 4")
    assert (ink_at(page, 1, 1), ink_at(page, 0, 1)) == (RED, BLUE)
    page.click("#play")
    expect(page.locator("#now")).to_have_text("tick 4 of 4")
    assert (ink_at(page, 0, 2), ink_at(page, 0, 0)) == (RED, BLUE)


class TestWithAStoppedClock:
    @pytest.fixture
    def shared_page(self, browser):
        """One of its own, since a page keeps its false clock."""
        with browser.new_page() as page:
            yield page

    def test_agents_glide_on_the_page(self, show):
        page = show(gw.draw(np.ones((1, 4), bool), plan=plan_of([(0, 0), (0, 1)])))
        page.clock.install(time=0)
        page.clock.pause_at(10)
        page.click("#play")
        page.clock.run_for(130)
        assert ink_at(page, 0, 0.5) == ink_at(page, 0, -0.1) == RED != ink_at(page, 0, 1)


@pytest.mark.parametrize("width", [1200, 390])
def test_pointing_names_an_agent_and_a_click_keeps_it(show, width):
    page = show(gw.draw(GRID, plan=SWAP))
    page.set_viewport_size({"width": width, "height": 800})
    page.click("#fit")
    page.mouse.move(*place(page, 0, 2))
    expect(page.locator("#route")).to_have_text("Agent 1: (0, 2) to (0, 0), arrives at tick 3")
    page.mouse.move(*place(page, 1, 0))
    expect(page.locator("#route")).to_have_text("")
    page.mouse.click(*place(page, 0, 0))
    page.mouse.move(*place(page, 1, 0))
    expect(page.locator("#route")).to_contain_text("Agent 0")
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_page_follows_an_agent_through_a_volume(show):
    page = show(gw.draw(np.ones((3, 2, 5), bool), plan=plan_of([(0, 1, 1), (1, 1, 1), (2, 1, 1)])))
    page.mouse.click(*place(page, 1, 1))
    page.fill("#time", "2")
    expect(page.locator("#layer-name")).to_contain_text("layer 2")


def test_a_path_that_waits(tmp_path, show):
    grid, shut = gw.parse("....."), np.zeros((7, 1, 5), bool)
    shut[:6, 0, 2], shut[3:, 0, 0] = True, True
    path = gw.timed_path(grid, (0, 0), (0, 4), blocked=shut, depart=2)
    picture, plain = gw.draw(grid, path=path), gw.draw(grid, path=gw.shortest_path(grid, (0, 0), (0, 4)))
    assert str(picture) == "S***G\nWaits at (0, 1) from tick 3 to 5"
    changed = np.argwhere(is_near(frames(picture, tmp_path)[-1], RED, 16))
    assert np.ptp(changed[np.abs(changed[:, 1] - 84) < 4, 0]) > 36  # a ring round the second cell
    assert picture._repr_png_() != plain._repr_png_()
    expect(show(picture).locator("#summary")).to_contain_text("a path of 6 steps")
