"""The playground, in Chromium: how soon the route follows a drag."""

import shutil
import statistics

import maps
import numpy as np
from harness import duration, judge
from playwright.sync_api import sync_playwright

import gridwave as gw
from gridwave.playground.server import Playground

FRAME, MOVES = 1000 / 60, 60
# The time from the pointer's move to the frame that has the answer. The route is drawn when the summary is written.
WATCH = """() => {
    const map = document.getElementById("map");
    map.addEventListener("pointermove", ({ timeStamp }) => (window.moved = timeStamp), true);
    const answered = () => requestAnimationFrame(() => window.done?.(performance.now() - window.moved));
    new MutationObserver(answered).observe(document.getElementById("summary"), { childList: true });
}"""
PLACE = """([row, col]) => {
    const map = document.getElementById("map"), { scale, x, y } = map.dataset, box = map.getBoundingClientRect();
    return [box.x + Number(x) + (col + 0.5) * scale, box.y + Number(y) + (row + 0.5) * scale];
}"""


def drag():
    """Dragging the goal about the far half of a 512² Moving AI map, from the pointer's move to the new route's frame"""
    grid = gw.load(maps.MOVING_AI / "bg512" / "AR0011SR.map")
    cells = maps.mainland(grid.passable)
    cells = cells[gw.clearance(grid)[tuple(cells.T)] > 3]  # a pixel may span two cells
    goals = np.random.default_rng(maps.SEED).choice(cells[len(cells) // 2 :], MOVES, replace=False).tolist()
    with Playground(grid) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(server.address)
        page.wait_for_selector("body[data-ready]")
        for key, cell in (("s", cells[len(cells) // 20]), ("g", cells[-len(cells) // 20])):
            page.mouse.move(*page.evaluate(PLACE, cell.tolist()))
            page.keyboard.press(key)
        page.wait_for_selector("#stage[aria-busy=false]")
        page.evaluate(WATCH)
        page.mouse.down()
        waits = []
        for goal in goals:
            place = page.evaluate(PLACE, goal)
            page.evaluate("void (window.wait = new Promise((done) => (window.done = done)))")
            page.mouse.move(*place)
            waits.append(page.evaluate("Promise.race([wait, new Promise((_, fail) => setTimeout(fail, 5000))])"))
            assert "costs" in page.text_content("#summary")
    median, detail = statistics.median(waits), f"the slowest took {duration(max(waits) / 1000)}"
    judge("frames at 60 a second, at the median", median / FRAME, most=3, unit="", detail=detail)
