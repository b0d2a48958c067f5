import shutil

import pytest


@pytest.fixture(autouse=True)
def _pages_run_in_a_scratch_folder(request):
    """The examples in the docs read examples/ and write files."""
    if request.node.path.suffix == ".md":
        folder = request.getfixturevalue("tmp_path")
        shutil.copytree(request.config.rootpath / "examples", folder / "examples")
        request.getfixturevalue("monkeypatch").chdir(folder)
