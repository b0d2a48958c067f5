"""Every call that a release took still binds, and means the same."""

import pkgutil

import numpy as np
import pytest
from release import holding, record

import gridwave as gw

POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
SIGNATURES = holding.recorded("signatures.json")
CALLS = holding.table("calls.txt")


@pytest.mark.parametrize(("release", "name", "old"), SIGNATURES, ids=[f"{row[0]}-{row[1]}" for row in SIGNATURES])
def test_a_released_call_still_binds(release, name, old):
    if "distributed" in name:
        pytest.importorskip("dask.array")
    if old is None:
        owner, member = name.rsplit(".", 1)
        owner = pkgutil.resolve_name(owner)
        # An attribute may move from the class to its instances.
        assert hasattr(owner, member) or hasattr(record.RECIPES[owner.__name__.lower()](), member)
        return
    new = record.parameters(pkgutil.resolve_name(name))
    by_name = {each[0]: each for each in new}
    for index, (parameter, kind, *default) in enumerate(old):
        if kind.startswith("VAR_"):
            continue  # calls.txt names what these take
        assert parameter in by_name
        _, new_kind, *new_default = by_name[parameter]
        assert new_kind in (kind, "POSITIONAL_OR_KEYWORD"), parameter
        assert kind not in POSITIONAL or new[index][0] == parameter
        assert not default or new_default in (default, ["None"]), parameter
    required = {each[0] for each in new if len(each) == 2 and not each[1].startswith("VAR_")}
    assert required <= {each[0] for each in old}


class Toll(gw.rules.Rule):
    """Counts its moves, may end only on an even count, and pays to go east."""

    def start(self, tile):
        return 0

    def step(self, state, move):
        return gw.rules.Step(1 - state, scale=2, extra=10 * (move.heading() == 90), breaks_wall=move.into_wall)

    def done(self, state):
        return state == 0


def error(call, *arguments, **options):
    """The built-in kinds of the GridwaveError that a call raises."""
    with pytest.raises(gw.GridwaveError) as caught:
        call(*arguments, **options)
    kinds = (ValueError, IndexError, OverflowError, OSError, FileNotFoundError)
    return [kind.__name__ for kind in kinds if isinstance(caught.value, kind)]


def names():
    """What a row of calls.txt may use."""
    return {
        **{name.removesuffix(".txt"): gw.parse(text) for name, text in holding.MAPS.items() if name.endswith(".txt")},
        **{"gw": gw, "np": np, "R": gw.rules, "ref": gw.reference, "Toll": Toll, "error": error},
        "prices": gw.Grid.from_cost([[1, 2, 4]]),
        "frame": gw.Frame((2, 0, 10, 0, -3, 20)),
        "specks": np.array([[1, 0, 2], [0, 1, 2], [0, 0, 0]]),
        "diamond": np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]], bool),
        "get": lambda thing, attributes: [getattr(thing, name) for name in attributes.split()],
        "progress": lambda done, total: None,
    }


@pytest.mark.parametrize(("call", "expected"), CALLS, ids=[call for call, _ in CALLS])
def test_a_released_call_means_the_same(call, expected, tmp_path, monkeypatch):
    if "distributed" in call:
        pytest.importorskip("dask.array")
    if "gw.load" in call:
        holding.write_maps(tmp_path)
        monkeypatch.chdir(tmp_path)
    holding.assert_holds(holding.plain(eval(call, names())), expected)
