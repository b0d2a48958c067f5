"""Several searches of one map, side by side, on one colour scale and one clock of expansions."""

import math
import textwrap
from dataclasses import replace
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gridwave.render.images.badges import badges_in
from gridwave.render.images.jump_points import turns_by_pixel
from gridwave.render.images.legend import legible, paste_map
from gridwave.render.images.panels import canvases_of, joined
from gridwave.render.images.writers import Stage, frames_of, write_frames
from gridwave.render.model import colours
from gridwave.render.scene import Scene, expanded, number

_FRAMES = 60
_GAP, _LINE, _BAR, _HEADING, _FOOT = 20, 28, 8, 44, 18  # pixels
_NOTE, _LETTER = 22, 8  # the height of a line of notes, and a generous width for its letters
_NARROWEST = 420  # a panel, for its figures
_FINE = 3  # text is written this much larger and then shrunk, to space it evenly
_GREY: colours.Colour = (91, 97, 112)
_TRACK: colours.Colour = (232, 233, 237)


class Search:
    """A traced search's map in pixels: `bare`, then `explored` by the `turns` of each pixel, then `finished`."""

    def __init__(self, scene: Scene, size: int, most: int) -> None:
        assert scene.search is not None
        assert scene.trace is not None
        self.path, self.count = scene.search, len(scene.trace)
        self.outcome = "no path" if scene.failure else f"cost {number(scene.search.cost)}"
        canvases = canvases_of(scene, size, most)
        self.badges = badges_in(canvases[0].overview)
        wall, stages = canvases[0].outer_wall, [Stage(-1), Stage(1), Stage(1, None)]

        def in_its_wall(*images: Image.Image) -> Image.Image:
            image = joined(list(images))
            paper = Image.new("RGB", (image.width + 2 * wall, image.height + 2 * wall), colours.PAPER)
            paste_map(paper, image, canvases[0], wall)
            return paper

        plays = [frames_of(canvas, None, stages) for canvas in canvases]
        self.bare, self.explored, self.finished = map(in_its_wall, *plays)
        self.turns, left = np.full(self.bare.size[::-1], -1, np.int32), wall
        for canvas in canvases:
            self.turns[wall : wall + canvas.height, left : left + canvas.width] = turns_by_pixel(canvas)
            left += canvas.width

    def after(self, turn: int) -> Image.Image:
        if turn >= self.count:
            return self.finished
        return Image.composite(self.explored, self.bare, Image.fromarray((self.turns > 0) & (self.turns <= turn)))


def searches_of(scenes: list[Scene], size: int, most: int) -> list[Search]:
    longest = max(scene.last_turn for scene in scenes)
    return [Search(replace(scene, longest_trace=longest), size, most) for scene in scenes]


def badge_note(searches: list[Search]) -> str:
    """What the badges on the maps mean, if there are any."""
    shapes = {"key": "Disc", "door": "Square", "broken wall": "Cross"}
    return "  ".join(f"{shapes[name]}: {name}." for name in shapes if any(name in each.badges for each in searches))


def write_png(scenes: list[Scene], file: BinaryIO) -> None:
    sheet = _Sheet(searches_of(scenes, 600, 800), scenes[0].notes)
    sheet.after(sheet.last_turn).save(file, "PNG", optimize=True)


def write_gif(scenes: list[Scene], file: BinaryIO) -> None:
    sheet = _Sheet(searches_of(scenes, 440, 520), scenes[0].notes)
    # Each search's last expansion has a frame, held for a moment, so that they are seen to finish in order.
    finishes = [search.count for search in sheet.searches]
    turns = np.union1d(np.linspace(0, sheet.last_turn, _FRAMES).astype(int), finishes).tolist()
    durations = [500 if turn in (0, *finishes) else max(90, min(250, 5000 // len(turns))) for turn in turns[:-1]]
    write_frames(map(sheet.after, turns), (sheet.after(0), sheet.after(turns[-1])), durations, file)


class _Sheet:
    """The searches in rows, each under its figures and a bar as long as its work."""

    def __init__(self, searches: list[Search], notes: tuple[str, ...] = ()) -> None:
        self.searches, self.last_turn = searches, max(search.count for search in searches)
        self._width = max(_NARROWEST, *(search.bare.width for search in searches))
        scale = f"Colour is the order of expansion, from 1 to {self.last_turn:,}." * bool(self.last_turn)
        sentences = *notes, badge_note(searches), scale
        self._notes = [line for each in sentences for line in textwrap.wrap(legible(each), self._width // _LETTER)]
        self._foot = _FOOT + _NOTE * (len(self._notes) - 1)
        self._pitch = self._width + _GAP, max(search.bare.height for search in searches) + _HEADING + _GAP
        self._across = min(range(1, len(searches) + 1), key=self._screen_width)
        self._ramp = Image.fromarray(np.tile(colours.along(colours.RAMP, np.linspace(0, 1, self._width)), (_BAR, 1, 1)))
        self._large, self._small = ImageFont.load_default(21 * _FINE), ImageFont.load_default(15 * _FINE)

    def _size(self, across: int) -> tuple[int, int]:
        down = math.ceil(len(self.searches) / across)
        return across * self._pitch[0] + _GAP, down * self._pitch[1] + _GAP + self._foot

    def _screen_width(self, across: int) -> float:
        """The width of the smallest 16:9 slide that holds the sheet."""
        width, height = self._size(across)
        return max(width, height * 16 / 9)

    def after(self, turn: int) -> Image.Image:
        paper = Image.new("RGB", self._size(self._across), colours.PAPER)
        for at, search in enumerate(self.searches):
            row, col = divmod(at, self._across)
            left, top = _GAP + col * self._pitch[0], _GAP + row * self._pitch[1]
            self._head(paper, search, turn, left, top)
            paper.paste(search.after(turn), (left, top + _HEADING))
        for above, note in enumerate(reversed(self._notes)):
            paper.paste(self._line(note=note), (_GAP, paper.height - _LINE - _BAR - above * _NOTE))
        return paper

    def _head(self, paper: Image.Image, search: Search, turn: int, left: int, top: int) -> None:
        path, done, bar = search.path, min(turn, search.count), top + _LINE + 1
        cost = f"{search.outcome}  ·  " * (done == search.count)
        paper.paste(self._line(name=path.method, figures=cost + expanded(path, done)), (left, top))
        paper.paste(_TRACK, (left, bar, left + self._width, bar + _BAR))
        paper.paste(self._ramp.crop((0, 0, math.ceil(self._width * done / (self.last_turn or 1)), _BAR)), (left, bar))

    def _line(self, *, name: str = "", figures: str = "", note: str = "") -> Image.Image:
        line = Image.new("RGB", (self._width * _FINE, _LINE * _FINE), colours.PAPER)
        pen, base = ImageDraw.Draw(line), 20 * _FINE
        pen.text((_FINE, base), name, colours.WALL, self._large, "ls", stroke_width=1)
        pen.text((line.width, base), figures, colours.WALL, self._small, "rs")
        pen.text((0, base), note, _GREY, self._small, "ls")
        return line.reduce(_FINE)
