"""What the tests of past releases share: the records, the sample maps, and what counts as the same."""

import json
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

HERE = Path(__file__).parent
RECORDS = sorted(file.parent for file in HERE.glob("*/signatures.json"))

MAPS = {
    "maze.txt": "S..#.\n##.#.\n.....\n.###.\n...#G\n",
    "bend.txt": "S.#\n#.G\n",
    "room.txt": "S..\n...\n..G\n",
    "gap.txt": "S#G\n",
    "corner.txt": "S#\n.G\n",
    "door.txt": "aS.AG\n",
    "belt.txt": "S><.G\n",
    "swamp.txt": "S~T\n..G\n",
    "ring.txt": ".####\n##.##\n###.#\n#####\n",
    "hall.txt": "#....\n.....\nS...G\n",
    "bars.txt": "S|.|G\n",
    "numbers.csv": "1,2,9\n3,9,1\n",
    "rows.json": '["S.#", "#.G"]',
    "hill.asc": "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value -1\n1 3 -1\n-1 5 7\n",
    "robot.yaml": "image: grey.png\nresolution: 0.5\norigin: [1, 2, 0]\nnegate: 0\n"
    "occupied_thresh: 0.65\nfree_thresh: 0.196\n",
    "arena.map": "type octile\nheight 2\nwidth 3\nmap\n..@\nT..\n",
    "good.scen": "version 1\n0\tarena.map\t3\t2\t0\t0\t2\t1\t3\n",
    "stale.scen": "version 1\n0\tgone.map\t3\t2\t0\t0\t2\t1\t5\n",
    "level.tmx": """<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="set" tilecount="3"><tile id="1"><properties>
        <property name="solid" type="bool" value="true"/></properties></tile></tileset>
        <layer name="ground" width="3" height="1"><data encoding="csv">1,1,2</data></layer>
        <layer name="trees" width="3" height="1"><data encoding="csv">3,0,0</data></layer></map>""",
}


def write_maps(folder):
    for name, text in MAPS.items():
        (folder / name).write_text(text)
    Image.fromarray(np.array([[255, 250, 0], [100, 180, 255]], np.uint8)).save(folder / "grey.png")
    np.save(folder / "mask.npy", np.array([[True, False], [True, True]]))


def recorded(name):
    return [(folder.name, *item) for folder in RECORDS for item in json.loads((folder / name).read_text()).items()]


def table(name):
    """The rows of a file of "question -> answer" lines. In an answer, ... stands for any value."""
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    rows = [line.rsplit(" -> ", 1) for line in lines if line and not line.startswith("#")]
    return [(question, eval(answer, {"inf": math.inf})) for question, answer in rows]


def plain(value):
    """A value as lists, dicts and built-in scalars."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple | Iterator) else value


def assert_holds(found, expected, where="value"):
    """Equal in type and value, except that a dict may have gained keys and a float may round differently."""
    if expected is ...:
        return
    assert type(found) is type(expected), f"{where} is {found!r}, not {expected!r}"
    if isinstance(expected, dict):
        for key, item in expected.items():
            assert key in found, f"{where} has lost {key!r}"
            assert_holds(found[key], item, f"{where}[{key!r}]")
    elif isinstance(expected, list):
        assert len(found) == len(expected), f"{where} is {found!r}, not {expected!r}"
        for index, pair in enumerate(zip(found, expected, strict=True)):
            assert_holds(*pair, f"{where}[{index}]")
    else:
        same = math.isclose(found, expected, rel_tol=1e-6) if isinstance(expected, float) else found == expected
        assert same, f"{where} is {found!r}, not {expected!r}"
