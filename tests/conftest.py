import functools
import itertools
import os
import sys
from pathlib import Path

import pytest

from gridwave._kernels import core
from gridwave.reference import moves, states

ROOT = Path(__file__).parent.parent
ANSWERS = pytest.StashKey()


def pytest_sessionstart():
    if os.environ.get("EXPECT_SANITIZED") and b"__asan_report" not in Path(core.__file__).read_bytes():
        pytest.exit(f"{core.__file__} was built without the sanitizers", returncode=1)
    if os.environ.get("EXPECT_NO_GIL") and getattr(sys, "_is_gil_enabled", lambda: True)():
        pytest.exit(f"{sys.executable} has a GIL", returncode=1)


@pytest.fixture(scope="session", autouse=True)
def _twins_remember_steps():
    """The plain twins work out a cell's steps for each state and each search. A grid never changes, so once will do."""
    plain = moves.steps
    remembered = functools.lru_cache(2**15)(lambda grid, cell: tuple(plain(grid, cell)))
    with pytest.MonkeyPatch.context() as patch:
        for module in (moves, states):
            patch.setattr(module, "steps", remembered)
        yield


@pytest.fixture(params=[True, False], ids=["vector", "portable"])
def either_kernel(request):
    """Runs a test with the vector code, and again with its portable twin."""
    before = core.vectors_enabled()
    core.enable_vectors(request.param)
    yield
    core.enable_vectors(before)


@pytest.fixture
def once(request):
    """`once(twin, *arguments)` calls a twin, unless this test has done so already with the other kernel."""
    case, calls = repr(request.node.callspec.params | {"either_kernel": None}), itertools.count()
    answers = request.node.parent.stash.setdefault(ANSWERS, {})

    def call(twin, *arguments):
        key = request.function, case, next(calls)
        if key not in answers:
            answers[key] = twin(*arguments)
        return answers[key]

    return call


@pytest.fixture
def short_gifs(monkeypatch):
    """Each frame is slow to draw and to encode."""
    monkeypatch.setattr("gridwave.render.images.writers.WAVE_FRAMES", 8)
    monkeypatch.setattr("gridwave.render.images.writers.ROUTE_FRAMES", 3)


@pytest.fixture(scope="session")
def real_maps():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real maps of ../shared/data are absent")
    return folder


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"
