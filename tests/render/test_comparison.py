"""Searches side by side, as pictures and as a page."""

import io
import re
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from gridwave.render.images import comparison
from gridwave.render.model import colours
from gridwave.render.page import comparison_page
from gridwave.render.scene import Scene
from render.browsers import STOP_CLOCK
from render.test_traces import GRID, cells_in, prefix, traced

TITLE = "</script><b>&{{js}}"


@pytest.fixture
def scenes():
    return [Scene(GRID, traced(name, moves="octile"), title=TITLE) for name in ("dijkstra", "astar", "jps")]


@pytest.fixture
def page(show, scenes, tmp_path):
    with open(tmp_path / "a.html", "wb") as file:
        comparison_page.write_page(scenes, file)
    return show()


def corners(pixels):
    return np.asarray(pixels)[8::48, 3::48, :3]


def shaded(pixels):
    return cells_in((corners(pixels) != colours.FLOOR).any(axis=2) & GRID.passable)


def test_the_searches_share_a_clock_and_a_scale(scenes):
    searches = comparison.searches_of(scenes, 600, 800)
    longest = scenes[0].path.explored
    for search in searches:
        for turn in range(search.count):
            assert shaded(search.after(turn)) == prefix(search.path, turn)
        assert search.after(search.count) == search.after(longest) != search.explored
        third = corners(search.explored)[tuple(search.path.trace[2])]
        assert third.tolist() == colours.along(colours.RAMP, np.array(2 / (longest - 1))).tolist()


def test_in_a_gif_the_quick_ones_finish_first(scenes, tmp_path):
    with open(tmp_path / "a.gif", "wb") as file:
        comparison.write_gif(scenes, file)
    with Image.open(tmp_path / "a.gif") as image:
        frames = (image.seek(at) or image.convert("RGB").getcolors(2**16) for at in range(image.n_frames))
        route = [
            sum(count for count, ink in inks if abs(np.subtract(ink, colours.ROUTE)).max() < 20) for inks in frames
        ]
    assert (np.diff(route) > 500).sum() == len(scenes)


def test_one_slider_uncovers_every_trace(page, scenes):
    paths = [scene.path for scene in scenes]
    expect(page.locator("h2")).to_have_text([path.method for path in paths])
    turn = paths[2].explored + 1
    page.locator("#time").fill(str(turn))
    expect(page.locator("#now")).to_have_text(f"{turn} of {paths[0].explored} expansions")
    counts = [f"{turn} cells expanded"] * 2 + [f"{turn - 1} jump points expanded"]
    expect(page.locator(".count")).to_have_text(counts)
    assert [cost.is_visible() for cost in page.locator(".cost").all()] == [False, False, True]
    read = """canvas => Array.from({length: 7}, (_, row) => Array.from({length: 12}, (_, col) =>
        [...canvas.getContext("2d").getImageData(48 * col + 3, 48 * row + 8, 1, 1).data.slice(0, 3)]))"""
    for canvas, path in zip(page.locator("canvas").all()[:2], paths, strict=False):
        is_shaded = (np.array(canvas.evaluate(read)) != colours.FLOOR).any(axis=2) & GRID.passable
        assert cells_in(is_shaded) == prefix(path, turn)


def test_a_page_too_large_gets_smaller_maps(scenes, monkeypatch):
    whole, reduced = io.BytesIO(), io.BytesIO()
    comparison_page.write_page(scenes, whole)
    monkeypatch.setattr(comparison_page, "_MOST_BYTES", whole.tell() // 2)
    comparison_page.write_page(scenes, reduced)
    assert reduced.tell() < 0.8 * whole.tell()


def test_the_keyboard_steps_and_plays(page):
    page.focus("#time")
    for key in ("Home", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator(".count").first).to_have_text("1 cell expanded")
    page.evaluate(STOP_CLOCK)
    page.keyboard.press("Space")
    page.evaluate("milliseconds = 400")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator(".count").first).not_to_have_text("1 cell expanded")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")


@pytest.mark.parametrize(("width", "height"), [(390, 844), (844, 390), (1280, 800)])
def test_all_of_it_is_in_view(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    for part in (*page.locator("figure").all(), page.locator("#time"), page.locator("#now")):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.locator("canvas").first.bounding_box()["width"] >= 165


def test_a_title_stays_text_under_the_usual_policy(page):
    assert page.title() == page.inner_text("h1") == TITLE
    usual = re.search('content="(default-src.*?)"', (files("gridwave.render.page") / "document.html").read_text())[1]
    assert page.get_attribute("meta[http-equiv]", "content") == usual
