"""Lines on wrapped maps: a long shortcut is drawn, and a step around the edge is not."""

import io

import numpy as np
import pytest
from PIL import Image

import gridwave as gw
from gridwave.render.images.legend import MARGIN
from gridwave.render.model import colours
from gridwave.render.scene import Scene

RING = gw.Grid(np.ones((1, 9), bool), moves=gw.Moves(4, wrap=True))
SHORTCUT, AROUND = [(0, 1), (0, 7)], [(0, 0), (0, 8)]


def crosses_the_middle(picture, kind):
    file = io.BytesIO()
    picture._write(kind, file)
    with Image.open(file) as image:
        image.seek(image.n_frames - 1)
        middle = np.asarray(image.convert("RGB"), int)[MARGIN : MARGIN + 48, MARGIN + 4 * 48 + 3]
    return bool((np.abs(middle - colours.ROUTE).max(axis=1) < 30).any())


@pytest.mark.parametrize("kind", [".png", ".gif"])
@pytest.mark.parametrize("is_listed", [False, True])
def test_only_a_shortcut_crosses_the_map(kind, is_listed):
    for waypoints in (SHORTCUT, AROUND):
        picture = gw.draw(RING, path=[waypoints] if is_listed else waypoints)
        assert crosses_the_middle(picture, kind) == (waypoints is SHORTCUT)


def test_a_smoothed_path_keeps_its_shortcut():
    path = gw.shortest_path(gw.parse("#........", moves=RING.moves), *SHORTCUT)
    assert crosses_the_middle(gw.Picture(Scene(RING, path, waypoints=np.array(SHORTCUT))), ".png")


def test_a_path_wraps_by_its_own_moves():
    strip = gw.Grid(np.ones((1, 9), bool))
    path = gw.shortest_path(strip, *AROUND, moves=RING.moves)
    assert not crosses_the_middle(gw.draw(strip, path=path), ".png")
    assert not crosses_the_middle(gw.draw(strip, path=[path]), ".png")


def test_shortcuts_in_text():
    assert str(gw.draw(RING, path=SHORTCUT)) == ".S*****G."
    assert str(gw.draw(RING, path=AROUND)) == "S.......G"


def test_a_long_shortcut_through_a_volume_changes_layer_on_its_way():
    volume = gw.Grid(np.ones((2, 1, 9), bool), moves=gw.Moves(6, wrap=(False, False, True)))
    assert str(gw.draw(volume, path=[(0, 0, 1), (1, 0, 8)])).split("\n")[1:] == [
        ".S**>....   .....***G",
        "Layer change (0, 0, 4) -> (1, 0, 5)",
    ]
