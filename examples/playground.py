"""Takes the README's picture of the playground. It needs Playwright and Chromium."""

import shutil
import sys

from playwright.sync_api import sync_playwright

from gridwave.playground.server import Playground

with Playground() as server, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto(server.address)
    page.wait_for_selector("body[data-ready]")
    page.keyboard.press("ArrowUp")  # so that a cell's details show
    page.wait_for_timeout(100)
    page.screenshot(path=sys.argv[1] if len(sys.argv) > 1 else "playground.png")
