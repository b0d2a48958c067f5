"""Browsers and tabs are slow to open, so the tests share them."""

import functools
import os
import shutil
import socket

import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright

from render.browsers import DESKTOP, ChromiumTab, FirefoxTab


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="package")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Firefox on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as spare:  # the default port may be another Firefox's
        port = spare.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(bin=program, port=port, headless=True, workspace=str(folder), gecko_log=str(folder / "log"))
    try:
        driver.start_session()
        yield driver
    finally:
        driver.cleanup()


@pytest.fixture
def engine():
    """A test that is marked `in_both` runs in Firefox too."""
    return "chromium"


@pytest.fixture(scope="package")
def tab_for(request):
    @functools.cache
    def open_tab(engine, touch):
        kind, fixture = (FirefoxTab, "firefox") if engine == "firefox" else (ChromiumTab, "browser")
        return kind(request.getfixturevalue(fixture), touch)

    return open_tab


@pytest.fixture
def visit(tab_for, engine, tmp_path):
    """Opens a picture's page in a window of some size. On a phone, clicks are taps. There must be no error."""
    tabs = []

    def open_page(picture, size=DESKTOP):
        tab, file = tab_for(engine, touch=size != DESKTOP), tmp_path / f"{len(tabs)}.html"
        tabs.append(tab)
        picture.save(file)
        tab.resize(size)
        tab.open(file.as_uri())
        return tab

    yield open_page
    assert not any(tab.take_errors() for tab in tabs)


@pytest.fixture(scope="package")
def shared_page(browser):
    return browser.new_page()


@pytest.fixture
def show(shared_page, tmp_path):
    """Opens a picture's page. Afterwards, there must have been no error and no request for anything else."""
    page, troubles, file = shared_page, [], tmp_path / "a.html"
    listeners = {
        "console": lambda message: message.type == "error" and troubles.append(message.text),
        "pageerror": lambda error: troubles.append(error),
        "request": lambda request: request.url.startswith((file.as_uri(), "blob:")) or troubles.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    page.set_viewport_size({"width": 1280, "height": 720})
    page.mouse.move(0, 0)

    def open_page(picture=None):
        if picture:
            picture.save(file)
        page.goto(file.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_page
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not troubles
