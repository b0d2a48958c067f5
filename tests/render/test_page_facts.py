"""What the page says and shows of a map: its hover text, its header and its legend."""

import numpy as np
from playwright.sync_api import expect
from render.test_page import browser, place, show, view  # noqa: F401 - two are fixtures

import gridwave as gw

# ruff: noqa: F811


def hover(page, row, col):
    page.mouse.move(*place(page, row, col))
    return page.locator("#cell")


def test_a_trace_is_the_pages_wave(show):
    grid = gw.Grid(np.ones((3, 13), bool))
    path = gw.shortest_path(grid, (0, 0), (0, 12), method="astar")
    path.trace = np.array([(0, col) for col in range(13)])
    page = show(gw.draw(grid, path=path))
    expect(page.locator("#summary")).to_contain_text("astar expanded 13 cells")
    for col, turn in ((0, "1st"), (1, "2nd"), (2, "3rd"), (11, "12th")):
        expect(hover(page, 0, col)).to_have_text(f"cell (0, {col}) · expanded {turn}")
    expect(hover(page, 2, 3)).to_have_text("cell (2, 3) · not expanded")
