import io

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support import grid_of, snake

import gridwave as gw
from gridwave.render.images import writers as images
from gridwave.render.images.legend import MARGIN
from gridwave.render.model import colours
from render.inks import is_near

GRID = grid_of("S..#.../##.#.#./.....#G")
PATH = gw.shortest_path(GRID, (0, 0), (2, 6))
CELL = 48


def pixels(picture):
    return np.asarray(Image.open(io.BytesIO(picture._repr_png_())))[MARGIN:-MARGIN, MARGIN:-MARGIN]


def where(image, colour):
    return is_near(image, colour, 13)


def test_walls_and_route_are_in_their_cells():
    image = pixels(gw.draw(GRID, path=PATH))
    assert image.shape == (3 * CELL, 7 * CELL, 3)
    np.testing.assert_array_equal(where(image[5::CELL, 5::CELL], colours.WALL), ~GRID.passable)
    on_route = where(image, colours.ROUTE).reshape(3, CELL, 7, CELL).any(axis=(1, 3))
    assert set(map(tuple, np.argwhere(on_route).tolist())) == set(PATH)


def test_distance_darkens_and_has_a_legend_and_numbers():
    field = gw.distance_field(GRID, (0, 0))
    image = pixels(gw.draw(GRID, field=field))
    lightness = [image[row * CELL + 5, col * CELL + 5] @ (0.3, 0.59, 0.11) for row, col in PATH]
    assert (np.diff(lightness) < 0).all()
    assert where(image[3 * CELL :], colours.RAMP[-1]).any()
    assert image[12:36, 12:36].min() < 100  # the ink of a 0, on the palest colour


def test_regions_sources_and_terrain_are_told_apart():
    grid = grid_of(".~#..", costs={"~": 9})
    field = gw.distance_field(grid, [(0, 0), (0, 4)])
    for picture in (gw.draw(grid, regions=gw.label(grid)), gw.draw(grid, field=field, part="nearest")):
        first, last = pixels(picture)[5, 5 : 5 * CELL : 4 * CELL].astype(int)
        assert np.abs(first - last).sum() > 60
    assert tuple(pixels(gw.draw(grid))[5, CELL + 5]) == colours.TERRAIN[-1]


@pytest.mark.parametrize("kind", ["hex-odd-r", "hex-odd-q"])
def test_hexes_are_hexagons(kind):
    wall = where(pixels(gw.draw(grid_of(".../.#./...", moves=kind))), colours.WALL)
    wall = wall if kind.endswith("r") else wall.T
    widths = wall.sum(axis=1)[wall.any(axis=1)]
    assert (widths[0] < 8, widths[-1] < 8, abs(widths.max() - CELL) <= 2) == (True, True, True)
    assert np.argwhere(wall)[:, 1].mean() == pytest.approx(2 * CELL, abs=2)


def test_a_huge_map_is_reduced_and_keeps_its_route():
    grid = gw.Grid(np.ones((900, 9000), bool))
    image = pixels(gw.draw(grid, path=gw.shortest_path(grid, (450, 0), (450, 8999))))
    assert image.shape[:2] == (180, 1800)
    assert where(image, colours.ROUTE)[90, 20:-20].all()


def test_a_wide_margin_of_wall_is_cropped():
    image = pixels(gw.draw(np.pad(np.ones((20, 34), bool), 200)))
    assert (image.shape[:2], where(image, colours.FLOOR).mean() > 0.3) == ((720, 1000), True)


@pytest.mark.parametrize("grid", [GRID, gw.Grid(snake(61, 60))], ids=["short", "long"])
def test_a_gif_spreads_the_wave_and_then_traces_the_route(tmp_path, grid):
    gw.draw(grid, path=gw.shortest_path(grid, (0, 0), np.subtract(grid.shape, 1))).save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    floor, route = ([where(frame, colour).sum() for frame in frames] for colour in (colours.FLOOR, colours.ROUTE))
    assert 10 < len(frames) <= images.WAVE_FRAMES + images.ROUTE_FRAMES
    assert floor[0] > floor[5] > floor[-1]
    assert route[-1] > route[-5] > 1.5 * route[5]


def test_text(tmp_path):
    gw.draw(GRID, path=PATH).save(tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == "S**#***\n##*#*#*\n..***#G\n"
    assert str(gw.draw(GRID.with_walls((0, 1)).without_walls((0, 3)))).startswith("S#.....")
    assert str(gw.draw(grid_of("../#.", moves="hex"))) == ". .\n # ."


def test_a_result_from_another_map_is_refused():
    with pytest.raises(ValueError, match="shape"):
        gw.draw(GRID, field=gw.distance_field([[True]], (0, 0)))


def test_a_mask_shows_alone_and_under_a_path(tmp_path):
    grid = grid_of("S../.../.#G")
    mask, path = gw.corridor(grid, (0, 0), (2, 2)), gw.shortest_path(grid, (0, 0), (2, 2), method="bfs")
    assert str(gw.draw(grid, mask=mask)) == "%%%\n%%%\n.#%"
    assert str(gw.draw(grid, mask=mask, path=path)) == "S%%\n***\n.#G"
    assert str(gw.draw(grid, mask=[(0, 1)], field=gw.distance_field(grid, (0, 0)))).startswith(" 0 %1  2")
    gw.draw(grid, mask=mask, path=path).save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        first_frame = np.asarray(gif.convert("RGB"))[MARGIN:-MARGIN, MARGIN:-MARGIN]
    for image in (pixels(gw.draw(grid, mask=mask)), first_frame):
        corners = image[5::CELL, 5::CELL].astype(int)
        np.testing.assert_array_equal(corners[..., 2] - corners[..., 1] > 40, mask)
    with pytest.raises(ValueError, match=r"mask of shape \(1, 2\)"):
        gw.draw(grid, mask=[[True, False]])
