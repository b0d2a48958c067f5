"""Every writer, stopped at several points by a real limit on a file's size.

The limit binds a whole process, so this file runs itself as one, which makes every attempt and reports on them.
"""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gridwave as gw
from gridwave.cli import main
from gridwave.formats.pictures import painting
from gridwave.formats.results.targets import FORMATS, PICTURE_FORMATS
from gridwave.render.comparison import COMPARISON_FORMATS

resource = pytest.importorskip("resource")

ROTATED_POLE = "+proj=ob_tran +o_proj=longlat +o_lon_p=0 +o_lat_p=40 +lon_0=10 +datum=WGS84"  # it needs an .aux.xml


def command(*words):
    with pytest.raises(SystemExit) as ended:
        main(list(words))
    if ended.value.code:
        raise gw.GridwaveError(ended.value.code)


def writers(inputs):
    """Each as a file's name, and a call that writes it."""
    costs = np.random.default_rng(0).uniform(1, 9, (6, 7))
    grid = gw.Grid.from_cost(costs, frame=gw.Frame((10, 0, 500_000, 0, -10, 60), crs=32633))
    field, path = gw.distance_field(grid, (0, 0), toward=True), gw.shortest_path(grid, (0, 0), (5, 6))
    volume = gw.distance_field(gw.Grid(np.ones((3, 4, 5), bool)), (0, 0, 0))
    plan = gw.plan_agents(np.ones((2, 2), bool), [(0, 0)], [(1, 1)])
    rotated = gw.label(gw.Grid([[True]], frame=gw.Frame((1, 0, 0, 0, -1, 5), crs=ROTATED_POLE)))
    large = gw.Grid.from_cost(np.random.default_rng(0).uniform(1, 9, (60, 70)))
    for kind, result, formats, options in (
        ("field", field, set(FORMATS["distance"]) - {".geojson", ".tiff", ".nhdr", ".mhd"}, {}),
        ("bands", field, [".geojson"], {"contours": 100}),
        ("flow", field, [".csv", ".tif"], {"part": "flow"}),
        ("path", path, FORMATS["path"], {}),
        ("plan", plan, FORMATS["plan"], {}),
        ("volume", volume, [".csv", ".tif", ".zarr"], {}),
        ("rotated", rotated, [".tif", ".asc"], {}),
        ("large", large, [".npy", ".tif", ".zarr", ".nhdr", ".mhd"], {}),
    ):
        yield from ((kind + end, partial(gw.save, result=result, **options)) for end in formats)
    small = gw.Grid(np.ones((1, 2), bool))
    picture = gw.draw(small, field=gw.distance_field(small, (0, 0)))
    yield from (("picture" + end, picture.save) for end in PICTURE_FORMATS)
    (inputs / "map.txt").write_text("SG\n")
    compare = partial(command, "compare", str(inputs / "map.txt"), "--method", "bfs", "--out")
    yield from (("compared" + end, compare) for end in COMPARISON_FORMATS)
    Image.fromarray(costs.astype(np.uint8)).save(inputs / "plain.png")
    Image.fromarray(costs.astype(np.uint16)).save(inputs / "deep.png")
    gw.save(inputs / "placed.tif", costs.astype(np.uint8), like=grid)
    for name, formats in (
        ("plain.png", painting.output_formats("plain.png", False)),
        ("deep.png", [".png"]),
        ("placed.tif", [".tif"]),
    ):
        fill = partial(painting.fill_picture, str(inputs / name), (0, 0), (255, 0, 0, 255), tolerance=0, connectivity=4)
        yield from ((name + end, fill) for end in formats)


def contents(folder):
    return {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")}


def outcome(write, file, limit):
    before, usual = contents(file.parent), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, usual[1]))
    try:
        write(str(file))
    except gw.GridwaveError:
        return "refused" if contents(file.parent) == before else "refused, but changed"
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    return "no error"


def attempts(root):
    for name, write in writers(root):
        (folder := root / f"for {name}").mkdir()
        write(str(folder / name))
        sizes = {file: len(data) for file, data in contents(folder).items() if data}
        if not name.endswith((".zarr", ".nhdr", ".mhd")):  # a store to add to, or a header with its data, must be real
            for file in sizes:
                file.write_text("old")
        most = max(sizes.values())
        # A comparison holds timings, so its size varies. It is written as a picture is.
        last = [] if name.startswith("compared") else [most - 1]
        beside = [size - 1 for size in sizes.values() if len(sizes) == 2]
        for limit in {0, most // 2, *last, *beside}:
            yield f"{name} at {limit} of {most}", outcome(write, folder / name, limit)


def test_every_writer_fails_with_an_error_and_leaves_the_old_file_whole(tmp_path):
    child = subprocess.run([sys.executable, "-B", __file__, tmp_path], capture_output=True, text=True, check=False)
    assert child.returncode == 0, child.stderr[-2000:]
    outcomes = json.loads(child.stdout.splitlines()[-1])
    assert len(outcomes) > 100
    assert {attempt: found for attempt, found in outcomes.items() if found != "refused"} == {}


if __name__ == "__main__":
    print("\n" + json.dumps(dict(attempts(Path(sys.argv[1])))))
