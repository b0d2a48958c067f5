import gc
import itertools
import os
import shutil

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or its idle threads spin, in every process that a test starts


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is collected lives to the end, so the garbage collector needn't walk it again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """Under `--dist loadfile`, tests/render counts as one file. So each browser starts once, and early in the run."""
    from xdist.scheduler import LoadFileScheduling

    class Scheduling(LoadFileScheduling):
        def _split_scope(self, nodeid):
            return "tests/render" if nodeid.startswith("tests/render/") else super()._split_scope(nodeid)

    return Scheduling(config, log) if config.getoption("dist") == "loadfile" else None


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """A fleet's time limit runs by a millisecond at each look, so a slow or busy machine gives the same plan."""
    milliseconds = itertools.count()

    def seconds():
        return next(milliseconds) / 1000

    monkeypatch.setattr("gridwave.agents.clock.perf_counter", seconds)
    return seconds


@pytest.fixture(autouse=True)
def _pages_run_in_a_scratch_folder(request):
    """The examples in the docs read examples/ and write files."""
    if request.node.path.suffix == ".md":
        folder = request.getfixturevalue("tmp_path")
        shutil.copytree(request.config.rootpath / "examples", folder / "examples")
        request.getfixturevalue("monkeypatch").chdir(folder)
