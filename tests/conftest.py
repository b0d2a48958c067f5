from pathlib import Path

import pytest

from gridwave._kernels import cpu

ROOT = Path(__file__).parent.parent


@pytest.fixture(params=[True, False], ids=["vector", "portable"])
def either_kernel(request):
    """Runs a test with the vector code, and again with its portable twin."""
    before = cpu.vectors_enabled()
    cpu.enable_vectors(request.param)
    yield
    cpu.enable_vectors(before)


@pytest.fixture(scope="session")
def real_maps():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real maps of ../shared/data are absent")
    return folder


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"
