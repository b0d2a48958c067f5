from pathlib import Path

import numpy as np
import pytest
from cli.running import result

FIELD = "field map.txt --from 0,0 --bottleneck"
DIGITS = "192\n341\n"


def test_it_scores_the_maps_costs(run):
    found = result(run(f"{FIELD} --costs values --json", DIGITS))
    assert (found["score"], found["worst"]) == ([[1, 9, 4], [3, 4, 4]], [[0, 1], 9])
    assert not {"distance", "farthest"} & set(found)
    assert run(f"{FIELD} --costs values", DIGITS)[1].endswith("the worst is (0, 1), at 9\n")


def test_widest_scores_negative_numbers_and_leaves_walls_out(run):
    np.save("map.npy", [[5, -2, 7], [3, 0, 4]])
    found = result(run("field map.npy --from 0,0 --bottleneck --widest --walls 0 --json"))
    assert (found["score"], found["count"], found["worst"]) == ([[5, -2, -2], [3, None, -2]], 5, [[0, 1], -2])


def test_it_scores_heights(run):
    np.save("map.npy", [[10.0, 12, 11]])
    assert result(run("field map.npy --from 0,0 --bottleneck --pace tobler --spacing 30,30 --json"))["score"] == [
        [10, 12, 12]
    ]


def test_a_store_names_them_scores(run):
    assert run(f"{FIELD} --costs values --spacing 2,2 --out scores.zarr", DIGITS)[0] == 0
    assert Path("scores.zarr/score").is_dir()


@pytest.mark.parametrize("suffix", ["png", "gif", "html", "txt", "asc", "json"])
def test_it_is_drawn_and_saved(run, suffix):
    status, _, errors = run(f"{FIELD} --widest --costs values --out scores.{suffix}", "59#2\n34#1\n")
    assert status == 0, errors
    assert Path(f"scores.{suffix}").stat().st_size


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (FIELD, "has only walls"),
        ("field map.txt --widest", "Add --bottleneck"),
        (f"{FIELD} --max-cost 0", "can't take --max-cost"),
        (f"{FIELD} --layers", "can't take --layers"),
        (f"{FIELD} --breaks 1", "can't take rules"),
    ],
)
def test_what_it_cannot_do_is_named(run, line, cause):
    status, _, errors = run(line)
    assert status == 2
    assert cause in errors
