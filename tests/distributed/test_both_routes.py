"""The same options give the same answer, or the same refusal, whether a store is read whole or in chunks."""

import contextlib
import json
import types

import dask
import numpy as np
import pytest
import xarray as xr
import zarr

from gridwave.cli import dask_client, main

pytestmark = pytest.mark.filterwarnings("ignore:Consolidated metadata")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("stores"), np.random.default_rng(5)
    classes = rng.choice(np.array([1, 1, 2, 2, 3, 9], np.uint8), (7, 6))
    classes[:2, :2] = 1
    for name, values in {"mask": classes < 9, "classes": classes, "volume": np.stack([classes] * 5)}.items():
        zarr.create_array(str(folder / f"{name}.zarr"), data=values, chunks=(4,) * values.ndim)
    coords = {"lat": 61 - 0.001 * np.arange(7), "lon": 10 + 0.001 * np.arange(6)}
    variables = {"cover": classes, "land": classes < 9, "cost": np.where(classes == 3, np.nan, classes / 2)}
    stored = xr.Dataset({name: (("lat", "lon"), values) for name, values in variables.items()}, coords)
    stored["height"] = (("lat", "lon"), np.where(classes == 9, -1, rng.integers(0, 70, (7, 6))), {"units": "ft"})
    packed = {"dtype": "uint8", "scale_factor": 0.5, "_FillValue": 255}
    stored.chunk(4).to_zarr(folder / "site.zarr", encoding={"cost": packed})
    return folder


@pytest.fixture
def run(folder, tmp_path, monkeypatch, capsys):
    """The JSON and the array that a command gives, or its error. This thread stands in for a cluster."""
    client = types.SimpleNamespace(as_current=lambda: dask.config.set(scheduler="synchronous"))
    monkeypatch.setattr(dask_client, "_local_client", lambda: contextlib.nullcontext(client))
    monkeypatch.setattr("gridwave.distributed.chunks._DEFAULT_CHUNK", 4)
    monkeypatch.setattr("gridwave.distributed.chunks._VOLUME_CHUNK", 4)
    monkeypatch.chdir(folder)

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main([*line.split(), "--json", "--out", str(tmp_path / "out.zarr"), "--out-variable", "result"])
        printed = capsys.readouterr()
        if stop.value.code:
            return printed.err.splitlines()[-1]
        return json.loads(printed.out), zarr.open_array(tmp_path / "out.zarr/result", mode="r")[:]

    return run


@pytest.mark.parametrize(
    ("command", "reading"),
    [
        ("field --from 0,0", "mask.zarr --moves hex --wrap cols"),
        ("field --from 0,0", "mask.zarr --costs values"),
        ("field --from 0,0", "classes.zarr --walls 9 --moves 8 --corners allow --metric length"),
        ("field --from 0,0 --toward", "classes.zarr --costs values --spacing 2,3"),
        ("field --from 0,0 --max-cost 12", "classes.zarr --costs 2=5,9=inf --charge mean"),
        ("field --from 0,0", "classes.zarr --costs values --nodata 9"),
        ("field --from 0,0,0", "volume.zarr --walls 9 --costs 3=4"),
        ("field --from 0,0", "site.zarr --variable land"),
        ("field --from 0,0", "site.zarr --variable cover --walls 3 --costs 1 --nodata 9"),
        ("field --from 0,0", "site.zarr --variable cover --costs 2=4,other=1 --charge enter"),
        ("field --from 0,0", "site.zarr --variable cost --nodata 9"),
        ("field --from 0,0", "site.zarr --variable cost --walls 4.5 --costs 1"),
        ("field --from 0,0 --toward", "site.zarr --variable height --nodata -1 --pace naismith"),
        ("field --from 0,0", "site.zarr --variable height --friction classes.zarr --walls 3 --costs 2=4"),
        ("field --from 0,0", "site.zarr --variable height --friction classes.zarr --walls 3 --costs 1"),
        ("regions", "classes.zarr --walls 1,2 --moves 8 --corners allow"),
        ("regions", "site.zarr --variable cost --nodata 2"),
        ("regions --connectivity 8", "site.zarr --variable cover --costs 1=inf,2=inf,other=1"),
        ("regions", "site.zarr --variable height --max-slope 0.05"),
    ],
)
def test_the_same_answer(run, command, reading):
    (whole, expected), (facts, found) = (run(f"{command} {reading} {route}") for route in ("", "--scheduler local"))
    assert len(np.unique(expected)) > 2
    assert found.dtype == expected.dtype
    np.testing.assert_allclose(found, expected, rtol=1e-12)
    assert facts.pop("count") == whole["count"]
    for key, (cell, distance) in facts.items():
        assert [cell, pytest.approx(distance)] == whole[key]


@pytest.mark.parametrize(
    "reading",
    [
        "classes.zarr --walls 7",
        "classes.zarr --walls 9 --threshold 3",
        "classes.zarr --walls 9 --stack",
        "mask.zarr --charge mean",
        "volume.zarr --stack --pace tobler",
        "site.zarr --variable height --pace tobler --walls 1",
        "site.zarr --variable height --pace tobler --charge mean",
        "site.zarr --variable none",
        "site.zarr --variable cover --walls 3",
    ],
)
def test_the_same_refusal(run, reading):
    refusal = run(f"field --from 0,0 {reading}")
    assert "error" in refusal.lower()
    assert run(f"field --from 0,0 {reading} --scheduler local") == refusal
