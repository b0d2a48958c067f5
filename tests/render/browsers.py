"""One way to use a page in Chromium, through Playwright, and in Firefox, through Mozilla's Marionette.

Playwright can't drive Debian's Firefox: it sends commands that the extended support release doesn't know.
"""

import base64
import io

import numpy as np
import pytest
from marionette_driver import Wait
from marionette_driver.keys import Keys
from PIL import Image

STOP_CLOCK = "void (window.milliseconds = 0, performance.now = () => milliseconds)"  # so that play waits for the test
DESKTOP, PHONE, PHONE_ON_ITS_SIDE = (1280, 800), (390, 844), (844, 390)
in_both = pytest.mark.parametrize("engine", ["chromium", "firefox"])


class Tab:
    """What is the same in both browsers. Places are in pixels from the window's corner."""

    def read(self, name, expression):
        """The value of an expression in which `it` is the element with this id."""
        return self.evaluate(f"(it => {expression})(document.getElementById('{name}'))")

    def settle(self):
        """Waits until the page has been told of any change in its layout."""
        self.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done())))")

    def text(self, name):
        return self.read(name, "it.textContent")

    def is_visible(self, name):
        return self.read(name, "it.checkVisibility()")

    def box(self, name):
        """Left, top, width and height."""
        return np.array(self.read(name, "['x', 'y', 'width', 'height'].map((key) => it.getBoundingClientRect()[key])"))

    def view(self):
        """The scale, and where the map's corner is on its canvas."""
        return np.array(self.read("map", "['scale', 'x', 'y'].map((key) => Number(it.dataset[key]))"))

    def place(self, row, col):
        scale, *corner = self.view()
        return self.box("map")[:2] + corner + np.array([col + 0.5, row + 0.5]) * scale

    def push(self, name):
        box = self.box(name)
        self.click(box[:2] + box[2:] / 2)

    def slide(self, value):
        self.read("time", f"(it.value = {value}, it.dispatchEvent(new Event('input')))")

    def press(self, *keys):
        self.read("map", "it.focus()")
        for key in keys:
            self.press_one(key)

    def pixels(self):
        """The canvas, as rows of colours."""
        address = self.read("map", "it.toDataURL()")
        with Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))) as image:
            return np.array(image.convert("RGB"), int)


class ChromiumTab(Tab):
    def __init__(self, browser, touch):
        self.touch, self.errors = touch, []
        self.page = browser.new_page(has_touch=touch, is_mobile=touch)
        self.page.on("pageerror", self.errors.append)

    def open(self, address):
        self.page.goto(address)
        self.page.wait_for_selector("body[data-ready]")

    def evaluate(self, expression):
        return self.page.evaluate(expression)

    def resize(self, size):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})
        self.settle()

    def click(self, place):
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(*map(float, place))
        self.settle()

    def drag(self, start, end):
        if self.touch:
            session = self.page.context.new_cdp_session(self.page)
            for kind, places in (("Start", [start]), ("Move", [(start + end) / 2]), ("Move", [end]), ("End", [])):
                points = [{"x": float(x), "y": float(y)} for x, y in places]
                session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        else:
            self.page.mouse.move(*map(float, start))
            self.page.mouse.down()
            self.page.mouse.move(*map(float, end), steps=2)
            self.page.mouse.up()
        self.settle()

    def press_one(self, key):
        self.page.keyboard.press(key)

    def take_errors(self):
        return [self.errors.pop() for _ in list(self.errors)]


class FirefoxTab(Tab):
    def __init__(self, driver, touch):
        self.driver, self.pointer = driver, "touch" if touch else "mouse"

    def open(self, address):
        self.driver.navigate(address)
        Wait(self.driver, timeout=20).until(lambda _: self.evaluate("document.body.dataset.ready"))
        self.evaluate("void (window.errors = [], addEventListener('error', ({ message }) => errors.push(message)))")

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def resize(self, size):
        """Firefox makes no window narrower than 500 pixels."""
        frame = self.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.set_window_rect(width=size[0] + frame[0], height=size[1] + frame[1])
        self.settle()

    def click(self, place):
        pointer = self.driver.actions.sequence("pointer", self.pointer, {"pointerType": self.pointer})
        pointer.pointer_move(*(round(part) for part in place), duration=0).pointer_down().pointer_up().perform()
        self.settle()

    def drag(self, start, end):
        pointer = self.driver.actions.sequence("pointer", self.pointer, {"pointerType": self.pointer})
        pointer.pointer_move(*map(round, start), duration=0).pointer_down()
        pointer.pointer_move(*map(round, end), duration=50).pointer_up().perform()
        self.settle()

    def press_one(self, key):
        named = {"ArrowRight": Keys.ARROW_RIGHT, "ArrowDown": Keys.ARROW_DOWN, "Enter": Keys.RETURN}
        key = (named | {"Escape": Keys.ESCAPE}).get(key, key)
        self.driver.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()

    def take_errors(self):
        return self.evaluate("window.errors?.splice(0)")
