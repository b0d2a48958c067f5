"""--burn, and weights on another grid."""

from pathlib import Path

import pytest
from cli.running import result


def raster(name, rows, size=10):
    header = f"ncols {len(rows[0].split())}\nnrows {len(rows)}\nxllcorner 0\nyllcorner 0\ncellsize {size}\n"
    Path(name).write_text(header + "NODATA_value -9\n" + "\n".join(rows))


@pytest.fixture
def burn(run):
    raster("a.asc", ["1 1 1 -9"])
    Path("road.csv").write_text("x,y,toll,gap\n15,5,3,\n35,5,1,1\n")
    Path("far.csv").write_text("x,y\n900,5\n")
    return lambda flags: run(f"path a.asc --from 0,0 --to 0,2 --json {flags}")


def test_burns_price_cells_in_order(burn):
    assert result(burn("--burn road.csv:toll"))["cost"] == 40
    assert result(burn("--burn road.csv:wall --burn road.csv:5"))["cost"] == 60
    assert burn("--burn road.csv:5 --burn road.csv:wall")[0] == 1


def test_on_heights_a_burn_is_friction(burn):
    assert result(burn("--pace naismith --burn road.csv:toll"))["cost"] == pytest.approx(40 * 0.72)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("road.csv", "FILE:VALUE"),
        ("road.csv:-1", "FILE:VALUE"),
        ("road.csv:fee", "no attribute 'fee'"),
        ("road.csv:gap", "Shape 0 has no 'gap'"),
        ("far.csv:2", "far.csv: No shape lies on the map"),
        ("road.csv:2 --out road.csv", "write over"),
    ],
)
def test_bad_burns_are_refused(burn, flags, cause):
    status, output, errors = burn(f"--burn {flags}")
    assert status == 2
    assert cause in output + errors


def test_weights_on_another_grid_keep_their_total(run):
    raster("a.asc", ["1 1"])
    raster("people.asc", ["1 2 3 4", "5 6 7 -9"], 5)
    line = "field a.asc --from 0,0 --toward --part traffic --weights people.asc --json"
    assert result(run(line))["traffic"] == [pytest.approx([28, 14], rel=1e-12)]
