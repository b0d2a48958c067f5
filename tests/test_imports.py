"""Names are imported when first used, so these tests each need a new process."""

import os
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


# Each job gets a copy of one process that has only NumPy, which is much quicker than starting one.
FORKING = """
import os, pickle, sys, numpy
for job in pickle.load(sys.stdin.buffer):
    assert "gridwave" not in sys.modules
    if not os.fork():
        exec(job, {"pickle": pickle})
        sys.stdout.flush()
        os._exit(0)
    os.wait()
"""
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, **options)


def printed_by(jobs):
    done = python(FORKING, input=pickle.dumps(jobs))
    assert not done.stderr.decode()
    return done.stdout.decode().split()


@needs_fork
def test_a_pickle_opens_before_anything_is_imported():
    results = [make() for make in RESULTS.values()]
    jobs = [f"print(type(pickle.loads({pickle.dumps(result)})).__name__)" for result in results]
    assert printed_by(jobs) == [type(result).__name__ for result in results]


@needs_fork
def test_any_name_may_be_the_first_used():
    names = [name for name in gw.__all__ if name not in ("GridwaveError", "rules")]
    jobs = [f"import gridwave; assert '{name}' in dir(gridwave); print(gridwave.{name}.__name__)" for name in names]
    assert printed_by(jobs) == names


def test_a_plain_path_loads_no_other_kind_of_result(examples):
    code = "import sys; from gridwave.cli import group; group(['path', 'maze.txt'], standalone_mode=False)"
    loaded = set(python(code + "; print(*sys.modules)", cwd=examples, text=True).stdout.split())
    others = {f"gridwave.{name}" for name in ("agents", "regions", "search.fields.result", "render.picture")}
    assert loaded & {"gridwave.search.paths.result", *others} == {"gridwave.search.paths.result"}


def test_a_broken_library_is_not_taken_for_no_path(examples):
    code = "import sys; sys.modules['numpy'] = None; from gridwave.cli import main; main(['path', 'maze.txt'])"
    done = python(code, cwd=examples)
    assert (done.returncode, done.stderr.count(b"\n"), b"numpy" in done.stderr) == (70, 1, True)
