"""Symmetric shadowcasting."""

import numpy as np
import pytest
from support import FRAMES, open_cells, pick, random_mask, seeds

import gridwave as gw
from gridwave import reference
from gridwave.grid.nearest import spans


@seeds(40)
def test_it_is_what_rays_reach(seed):
    rng = np.random.default_rng(seed)
    grid = gw.Grid(random_mask(rng))
    eye = tuple(rng.integers(grid.shape).tolist())
    assert set(map(tuple, np.argwhere(gw.field_of_view(grid, eye)).tolist())) == reference.field_of_view(grid, eye)


@seeds(12)
def test_sight_is_symmetric_and_holds_all_that_is_visible(seed):
    rng = np.random.default_rng(seed)
    grid = gw.Grid(rng.random(pick(rng, [(17, 23), (70, 7), (5, 131)])) > pick(rng, [0.01, 0.1, 0.3]))
    cells = np.argwhere(grid.passable)
    sees = np.array([gw.field_of_view(grid, cell)[grid.passable] for cell in cells])
    assert (sees == sees.T).all()
    assert sees[np.array([gw.visible(grid, cell, cells) for cell in cells])].all()


@seeds(60)
def test_a_radius_only_cuts_the_view(seed):
    rng = np.random.default_rng(seed)
    frame = pick(rng, [None, None, *FRAMES, gw.Frame((2, 1.5, 0, 0.5, -1, 0))])
    grid = gw.Grid(random_mask(rng), frame=frame)
    (eye,), cells = open_cells(rng, grid, 1), np.argwhere(np.ones(grid.shape))
    lengths = spans(grid.frame, grid.moves, np.broadcast_to(eye, cells.shape), cells - eye).reshape(grid.shape)
    for radius in (0, 1e300, *rng.choice(lengths.ravel(), 4)):
        within = lengths <= radius * (1 + 1e-9)
        assert (gw.field_of_view(grid, eye, radius=radius) == gw.field_of_view(grid, eye) & within).all()


@pytest.mark.parametrize("shape", [(3, 9000), (9000, 3), (700, 500)])
def test_all_of_a_large_open_map_is_seen(shape):
    assert gw.field_of_view(np.ones(shape, bool), (1, 1)).all()


def test_what_it_cannot_honour_is_refused_by_name():
    room = gw.Grid(np.ones((5, 5), bool))
    for name, grid in {
        "volume": gw.Grid(np.ones((5, 5, 5), bool)),
        "hexes": gw.Grid(room.passable, moves="hex"),
        "heights": gw.Grid.from_heights(np.ones((5, 5))),
        "fences": room.with_fences((0, 0), (0, 1)),
        "inflated": gw.inflate(room, size=(2, 2)),
    }.items():
        with pytest.raises(gw.GridwaveError, match=f"field_of_view .*{name}"):
            gw.field_of_view(grid, (0, 0))
    for radius in (-1, np.nan, "far"):
        with pytest.raises(gw.GridwaveError, match="radius"):
            gw.field_of_view(room, (0, 0), radius=radius)
