import math

import numpy as np

import gridwave as gw
from gridwave.render.images.legend import _ramps
from gridwave.render.scene import Scene
from gridwave.render.text.cells import unreduced


def test_a_ramp_spans_the_finite_scores_and_is_named_for_them():
    grid = gw.Grid([[True, True, True, False, True]])
    field = gw.bottleneck_field(grid, (0, 0), [[math.inf, 7, 5, 0, 9]], widest=True)
    overview = unreduced(Scene(grid, field=field))
    [(_, name, ends)] = _ramps(overview, None)
    assert (name, list(ends)) == ("score", ["5", "7"])
    np.testing.assert_array_equal(overview.reached, field.reached)
    assert field.to_xarray().name == "score"
