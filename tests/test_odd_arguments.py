"""Odd arguments to calls of every kind get our own error."""

import numpy as np
import pytest

import gridwave as gw

OPEN, PAIR = np.ones((2, 3), bool), np.array([1, 0])
CALLS = {
    "stay": lambda: gw.timed_path(OPEN, (0, 0), (1, 1), stay=PAIR),
    "repeat": lambda: gw.timed_path(OPEN, (0, 0), (1, 1), repeat=PAIR),
    "by_value": lambda: gw.label(OPEN, by_value=PAIR),
    "exclusive": lambda: gw.distance_field(OPEN, (0, 0)).step((1, 1), exclusive=PAIR),
    "dtype": lambda: gw.distance_field(OPEN, (0, 0), dtype=","),
    "states": lambda: gw.estimate((9, 9), "path", states=10**400),
    "shape": lambda: gw.Islands(np.array(3)),
    "offset": lambda: gw.Moves([(np.timedelta64(1), 0)]),
    "row 1 of layer 1": lambda: gw.Grid.from_tiles([["..", ".."], ["..", "..."]], moves=6),
}


@pytest.mark.parametrize("cause", CALLS)
def test_the_error_names_the_cause(cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        CALLS[cause]()


def test_a_background_that_a_mask_cannot_hold_leaves_every_cell_in_the_foreground():
    assert gw.label([[True, False]], by_value=True, background=2**63).count == 2


def test_unused_costs_are_named_on_a_level_and_on_friction(examples):
    with pytest.warns(UserWarning, match="costs names 99"):
        gw.load(examples / "level.tmx", property="collides", costs={99: 2, "other": 1})
    with pytest.warns(UserWarning, match="costs names 99"):
        gw.load(examples / "hill.asc", friction=examples / "cover.asc", costs={99: 2, "other": 1})
