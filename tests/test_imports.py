"""Names are imported when first used, so these tests each need a new process."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

import gridwave as gw

OPEN = np.ones((2, 3), bool)
RESULTS = {
    "grid": lambda: gw.Grid.from_heights(np.eye(3), spacing=2).with_links((0, 0), (2, 2)).with_fences((0, 0), (0, 1)),
    "move costs": lambda: gw.Grid.from_move_costs(np.ones((2, 2, 4))),
    "tiles": lambda: gw.parse("a~", costs={"~": 2}),
    "path": lambda: gw.shortest_path(OPEN, (0, 0), (1, 1)),
    "field": lambda: gw.distance_field(OPEN, (0, 0)),
    "field under rules": lambda: gw.distance_field(OPEN, (0, 0), rules=gw.rules.Turns(1)),
    "regions": lambda: gw.label(OPEN),
    "islands": lambda: gw.Islands((2, 2)),
    "estimate": lambda: gw.estimate((9, 9), "path"),
    "picture": lambda: gw.draw(OPEN),
    "plan": lambda: gw.plan_agents(OPEN, [(0, 0)], [(1, 1)]),
}


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, **options)


@pytest.mark.parametrize("kind", RESULTS)
def test_a_pickle_opens_before_anything_is_imported(kind):
    result = RESULTS[kind]()
    done = python("import pickle, sys; print(type(pickle.load(sys.stdin.buffer)).__name__)", input=pickle.dumps(result))
    assert done.stdout.decode().strip() == type(result).__name__, done.stderr


@pytest.mark.parametrize("name", [name for name in gw.__all__ if name not in ("GridwaveError", "rules")])
def test_any_name_may_be_the_first_used(name):
    done = python(f"import gridwave; assert '{name}' in dir(gridwave); print(gridwave.{name}.__name__)")
    assert done.stdout.decode().strip() == name, done.stderr


def test_a_broken_library_is_not_taken_for_no_path(examples):
    code = "import sys; sys.modules['numpy'] = None; from gridwave.cli import main; main(['path', 'maze.txt'])"
    done = python(code, cwd=examples)
    assert (done.returncode, done.stderr.count(b"\n"), b"numpy" in done.stderr) == (70, 1, True)
