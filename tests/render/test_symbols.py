"""Keys, doors, broken walls and catchments, in images and text."""

import io

import numpy as np
import pytest
from PIL import Image

import gridwave as gw
from gridwave.render.images import comparison
from gridwave.render.images.legend import MARGIN
from gridwave.render.model import colours
from gridwave.render.scene import Scene
from gridwave.rules import Keys, WallBreaks
from render.inks import is_near

CELL = 48
HALL = gw.parse("S.aA#bB.G")
RULES = (Keys(), WallBreaks(1))
PATH = gw.shortest_path(HALL, (0, 0), (0, 8), rules=list(RULES), trace=True)


def last_frame(picture, kind):
    file = io.BytesIO()
    picture._write(kind, file)
    with Image.open(file) as image:
        image.seek(image.n_frames - 1)
        return np.asarray(image.convert("RGB"), int)


def area(pixels, colour):
    return int(is_near(pixels, colour, 16).sum())


def cell(pixels, col):
    return pixels[MARGIN : MARGIN + CELL, MARGIN + col * CELL :][:, :CELL]


@pytest.mark.parametrize("kind", [".png", ".gif"])
def test_a_door_has_its_keys_colour_and_a_broken_wall_a_cross(kind):
    pixels = last_frame(gw.Picture(Scene(HALL, PATH, rules=RULES)), kind)
    first, second = colours.key_colour(0), colours.key_colour(1)
    for col, ink in ((2, first), (3, first), (4, colours.BROKEN), (5, second), (6, second)):
        assert area(cell(pixels, col), ink) > 400
    legend = pixels[MARGIN + CELL :]
    assert area(legend, colours.BROKEN) > 30
    assert area(legend, first) > 150


def test_each_of_many_paths_shows_the_walls_that_it_breaks():
    assert area(cell(last_frame(gw.draw(HALL, path=[PATH]), ".png"), 4), colours.BROKEN) > 400


def test_a_comparison_shows_a_broken_wall_once_its_search_has_finished():
    searches = comparison.searches_of([Scene(HALL, PATH, rules=RULES)], 600, 800)
    assert area(np.asarray(searches[0].explored, int), colours.BROKEN) == 0
    assert area(np.asarray(searches[0].finished, int), colours.BROKEN) > 400
    assert comparison.badge_note(searches) == "Disc: key.  Square: door.  Cross: broken wall."


def test_text_lists_only_the_keys_and_doors_that_it_hides():
    assert str(gw.Picture(Scene(HALL, PATH, rules=RULES))).split("\n")[0] == "S*aAXbB*G"
    assert "Key" not in str(gw.Picture(Scene(HALL, PATH, rules=RULES)))
    field = gw.distance_field(HALL, (0, 0), rules=Keys())
    assert str(gw.Picture(Scene(HALL, field=field, rules=RULES))).split("\n")[1:] == [
        "Door A at (0, 3), opened by key a",
        "Door B at (0, 6), opened by key b",
        "Key a at (0, 2)",
        "Key b at (0, 5)",
    ]


def test_33_catchments_or_regions_have_a_colour_each():
    comb = gw.parse(".#" * 33)
    field = gw.distance_field(comb, [(0, col) for col in range(0, 66, 2)])
    for picture in (gw.draw(comb, field=field, part="nearest"), gw.draw(comb, regions=gw.label(comb))):
        pixels = last_frame(picture, ".png")
        corners = pixels[MARGIN + 1, MARGIN + 1 :: 30][:33]
        assert len(np.unique(corners, axis=0)) == 33
