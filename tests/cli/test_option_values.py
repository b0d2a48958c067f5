"""Odd values and odd company for every option: each ends in an answer, or in one line that says what is wrong."""

import json
import os
import random
import shutil
from pathlib import Path

import click
import numpy as np
import pytest
from PIL import Image

from gridwave.cli import group, main

EXAMPLES = Path(__file__).parents[2] / "examples"
HUGE = "9" * 400

NUMBERS = ["0", "1", "2", "3", "-1", "0.5", "2.5", "255", "1e-320", "1e39", "1e308", "nan", "inf", "-inf"]
NUMBERS += [str(2**31), str(2**63), str(2**64), HUGE, "-" + HUGE]
WORDS = ["", " ", ",", "=", ":", "#", ".", "S", "é", "²", "\udcff", "\x1b[2J", "a\nb", "%s{}", "x" * 300, "values"]
KINDS = "csv json geojson npy asc tif zarr png gif html txt jpg webp pgm"
# Each N becomes one of the numbers.
PATTERNS = {
    "at": ["N,N", "0,0", "0,0,0", "N,0,0"],
    "color": ["red", "N", "N,N,N", "hsv(0,900%,100%)", "hsl(N,N%,N%)", "rgb(N%,0%,0%)", "rgba(0,0,0,N)", "#12"],
    "contours": ["N", "N,N", "N,"],
    "costs": [".=N", "1=N,2=N", "N=N", "0-N=2", "#=N", "S=wall", "values"],
    "dtype": ["int8", "float16", "float32", "i4,i4", "(2,)i4", "(N,)i4", ">i4", "O", "M8", "i4,(", "UN", "bool"],
    "friction": ["hill.asc", "ridge.asc", "maze.txt", "grey.png", "missing.asc", "volume.npy"],
    "from": ["N,N", "0,N", "1,1", "0,0,0", "N,N,N", "clinics.geojson", "missing.json", "red", "hsv(0,900%,100%)", "N"],
    "from-xy": ["N,N", "0,N"],
    "link": ["0,0:1,1:N", "N,N:0,0", "0,0:0,0", "0,0,0:1,1,1:N", "0,0:1,1,1"],
    "map": ["maze.txt", "warehouse.map", "tower.3dmap", "hill.asc", "missing.map"],
    "moves": ["4", "8", "octile", "16", "knight", "hex", "6", "26", "N", "N,N", "0,1;N,0", "0,0", "0,1;1,0,0", "N,0,0"],
    "out": [f"out.{kind}" for kind in KINDS.split()],
    "out-crs": ["4326", "3857", "N", "EPSG:N", "+proj=x", "{", "[1]", '{"a": 1}'],
    "runs": ["N:N", ":N", "N:", ":"],
    "shape": ["NxN", "NxNxN", "10x10", "5x5x5"],
    "size": ["NxN", "2x2", "1xN", "NxNxN"],
    "spacing": ["N", "N,N", "1,N", "N,N,N"],
    "time-limit": ["0", "1e-320", "0.01", "-1", "nan", "inf"],
    "walls": ["N", "N-N", "N,N", "#", "1"],
    "wrap": ["both", "rows", "cols", "layers", "rows,rows"],
}
PATTERNS |= {"to": PATTERNS["from"], "to-xy": PATTERNS["from-xy"]}
# Each map, with the options that make it work, and then its ends.
MAPS = [
    ("maze.txt", "", ""),
    ("courtyard.txt", "", ""),
    ("tower.3dmap", "", "0,0,0 2,2,2"),
    ("volume.npy", "--costs values", "0,0,0 2,2,2"),
    ("numbers.csv", "--costs values", "0,0 1,2"),
    ("hill.asc", "", "0,0 2,2"),
    ("ridge.asc", "--pace tobler", "0,0 2,2"),
    ("grey.png", "", "0,0 3,3"),
    ("flat.yaml", "", "2,2 3,3"),
    ("level.tmx", "", "1,1 2,2"),
    ("cellar.ldtk", "", "1,1 2,2"),
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    np.save("volume.npy", np.ones((5, 5, 5), np.float32))
    Path("numbers.csv").write_text("1,2,9\n3,9,1\n")
    Image.new("L", (5, 4), 255).save("grey.png")


def odd_value(rng, name, kind):
    if isinstance(kind, click.Choice):
        return str(rng.choice(kind.choices))
    is_number = kind.name in ("N", "integer", "integer range")
    patterns = PATTERNS.get(name, ["N"] if is_number else WORDS)
    first, *rest = rng.choice(WORDS if rng.random() < 0.1 else patterns).split("N")
    return first + "".join(rng.choice(NUMBERS) + part for part in rest)


def plain_line(rng, name):
    if name == "estimate":
        return [odd_value(rng, "shape", click.STRING), rng.choice(["path", "field", "label"])]
    if name in ("scen", "agents"):
        return ["warehouse.scen", *["--count", "2"] * (name == "agents")]
    if name == "fill":
        given = rng.choice(["grey.png --at 0,0 --out out.png", "volume.npy --at 0,0,0 --out out.npy"])
        return [*given.split(), "--color", "7"]
    file, reading, ends = rng.choice(MAPS)
    others = {"info": [], "play": [], "regions": [], "field": ["--from"], "view": ["--at"], "connect": ["--from"] * 2}
    flags = others.get(name, ["--from", "--to"])
    return [file, *reading.split(), *map("=".join, zip(flags, ends.split(), strict=False))]


def odd_line(rng, name):
    """With no --scheduler or --port, which would be taken for an address to use."""
    parameters = group.get_command(None, name).params
    options = [each for each in parameters if isinstance(each, click.Option) and each.name not in ("scheduler", "port")]
    chosen = rng.sample(options, rng.randint(1, 3))
    chosen += [each for each in options if each.name in ("out", "as_json") and rng.random() < 0.25]
    line = [name, *plain_line(rng, name)]
    for option in chosen:
        flag = option.opts[0]
        line.append(flag if option.is_flag else f"{flag}={odd_value(rng, flag[2:], option.type)}")
    return line


def outcome(line, capsys):
    with pytest.raises(SystemExit) as stop:
        main(line)
    return stop.value.code, *capsys.readouterr()


def check(line, status, printed, errors):
    complaints = [each for each in errors.splitlines() if not each.startswith("gridwave: warning: ")]
    assert status in (0, 1, 2), (line, errors)
    assert len(complaints) == (status == 2), (line, errors)
    assert all(each.isprintable() and len(each) < 1000 for each in errors.splitlines()), (line, errors)
    assert not [name for name in os.listdir() if name.startswith(".gridwave-")], line
    if "--json" in line and status != 2:
        json.loads(printed, parse_constant=lambda word: pytest.fail(f"{word} isn't JSON: {line}"))


@pytest.mark.usefixtures("folder", "short_gifs")
@pytest.mark.parametrize("name", group.list_commands(None))
def test_odd_options(name, capsys, monkeypatch):
    monkeypatch.setattr("gridwave.cli.commands.play._wait_at", lambda *_, **__: None)  # for Ctrl-C
    rng, statuses = random.Random(name), set()
    for _ in range(40):
        line = odd_line(rng, name)
        status, printed, errors = outcome(line, capsys)
        check(line, status, printed, errors)
        statuses.add(status)
    assert {0, 2} <= statuses


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("field maze.txt --dtype ,", "--dtype"),
        ("estimate 5x5 field --dtype (inf,)i4", "--dtype"),
        ("info hill.asc --nodata HUGE", "--nodata"),
        ("info hill.asc --nodata -HUGE", "--nodata"),
        ("path maze.txt --link 0,0:1,1:HUGE", "--link"),
        ("fill grey.png --at 0,0 --out out.png --color hsv(0,900%,100%)", "--color"),
        ("fill grey.png --at 0,0 --out out.png --color rgb(HUGE%,0%,0%)", "--color"),
        ("fill volume.npy --at 0,0,0 --out out.npy --color 1e39", "holds float32"),
        ("fill wide.png --at 0,0 --color red --out out.gif", "65,535"),
        ("fill wide.png --at 0,0 --color red --out out.jpg", "65,500"),
        ("estimate 5x5 field --states HUGE", "--states"),
        ("scen tower.3dmap", "a .3dscen file"),
        ("agents warehouse.map --count 1", "a .scen file"),
        ("path maze.txt --out=", "name of a file"),
    ],
)
def test_a_value_is_refused_by_name(line, cause, capsys):
    Image.new("L", (70_000, 1), 255).save("wide.png")
    status, printed, errors = outcome(line.replace("HUGE", HUGE).split(), capsys)
    assert (status, printed, errors.count("\n")) == (2, "", 1)
    assert cause in errors


def test_a_store_may_be_named_with_a_slash(run):
    assert run("field map.txt --out out.zarr/")[0] == 0
    assert os.path.isfile("out.zarr/zarr.json")
