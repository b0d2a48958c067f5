import os
import sys
from pathlib import Path

import pytest

from gridwave._kernels import core

ROOT = Path(__file__).parent.parent


def pytest_sessionstart():
    if os.environ.get("EXPECT_SANITIZED") and b"__asan_report" not in Path(core.__file__).read_bytes():
        pytest.exit(f"{core.__file__} was built without the sanitizers", returncode=1)
    if os.environ.get("EXPECT_NO_GIL") and getattr(sys, "_is_gil_enabled", lambda: True)():
        pytest.exit(f"{sys.executable} has a GIL", returncode=1)


@pytest.fixture(params=[True, False], ids=["vector", "portable"])
def either_kernel(request):
    """Runs a test with the vector code, and again with its portable twin."""
    before = core.vectors_enabled()
    core.enable_vectors(request.param)
    yield
    core.enable_vectors(before)


@pytest.fixture(scope="session")
def real_maps():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real maps of ../shared/data are absent")
    return folder


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"
