"""A message spells an option as it would be typed in a shell."""

import math
import shlex

import pytest

import gridwave as gw
from gridwave.cli import flags, group
from gridwave.errors import InputError, option


@pytest.mark.parametrize(
    ("name", "value", "typed", "understood"),
    [
        ("walls", [1], "--walls 1", "1"),
        ("walls", [1, "54-83"], "--walls 1,54-83", "1,54-83"),
        ("walls", ["#", "|"], "--walls '#|'", "#|"),
        ("walls", "'", "--walls ''\"'\"''", "'"),
        ("walls", [], "--walls ''", ""),
        ("stack", True, "--stack", True),
        ("costs", {"~": 5, "T": math.inf}, "--costs '~=5,T=inf'", {"~": 5, "T": math.inf}),
        ("costs", "values", "--costs values", "values"),
        ("max_slope", 0.5, "--max-slope 0.5", 0.5),
        ("nodata", -9999, "--nodata -9999", -9999),
        ("sep", "\t", "--sep tab", "\t"),
        ("sep", ";", "--sep ';'", ";"),
        ("wrap", (False, True), "--wrap cols", (False, True)),
        ("size", (2, 3), "--size 2x3", (2, 3)),
        ("moves", [(0, 1), (1, 0)], "--moves '0,1;1,0'", [(0, 1), (1, 0)]),
        ("start", (1, 2), "--from 1,2", ((1, 2),)),
        ("sources", "S", "--from S", ("S",)),
        ("goal", "front door", "--to 'front door'", ("front door",)),
    ],
)
def test_what_is_spelt_can_be_typed(name, value, typed, understood):
    with flags.in_messages():
        assert option(name, value) == typed
    given = group.get_command(None, "path").make_context("path", ["map.txt", *shlex.split(typed)]).params
    assert given[typed.split()[0][2:].replace("-", "_")] == understood


@pytest.mark.parametrize(("call", "flag"), [("distance_field", "--variable"), ("save", "--out-variable")])
def test_flags_last_as_long_as_the_command(run, monkeypatch, call, flag):
    def refuse(*_, **__):
        raise InputError(f"Pass {option('variable')}.")

    monkeypatch.setattr(gw, call, refuse)
    assert run("field map.txt --out out.npy")[2] == f"gridwave: error: Pass {flag}.\n"
    assert option("variable") == "variable="
