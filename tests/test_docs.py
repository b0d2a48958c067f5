"""The docs' Python runs as doctests. Here run their shell commands and the scripts in examples/."""

import inspect
import pydoc
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import click
import pytest
from PIL import Image

import gridwave as gw
from gridwave import cli

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = [
    pytest.param(command, output, id=f"{page.name}: {command}")
    for page in PAGES
    for command, output in re.findall(r"(?m)^\$ gridwave (.*)\n((?:(?!\$ |```).*\n)*)", page.read_text("utf-8"))
]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize(("command", "output"), COMMANDS)
def test_a_command_prints_what_the_page_shows(command, output, capsys):
    """A line of three dots stands for any lines."""
    with pytest.raises(SystemExit, match=r"^0$"):
        cli.main(shlex.split(command))
    assert re.fullmatch("(.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", output))), capsys.readouterr().out)


@pytest.mark.parametrize("name", ["maze", "rotting_oranges", "islands", "surrounded_regions", "wall_breaks"])
def test_an_exercise_prints_the_answer_in_its_comment(name, capsys):
    script = ROOT / "examples" / f"{name}.py"
    runpy.run_path(str(script))
    assert capsys.readouterr().out == script.read_text().rpartition("# ")[2]


@pytest.mark.usefixtures("scratch")
def test_the_readmes_picture_can_be_redrawn(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["caves.py"])
    runpy.run_path("examples/caves.py")
    with Image.open("caves.png") as new, Image.open(ROOT / "docs" / "caves.png") as kept:
        assert new.size == kept.size


@pytest.mark.usefixtures("scratch")
def test_the_table_of_errors_is_what_its_script_measures(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["true_distance.py"])
    runpy.run_path("examples/true_distance.py")
    page = (ROOT / "docs" / "any-direction.md").read_text("utf-8")
    rows = re.findall(r"moves=(\S+) +worst (\S+), mean (\S+), area (\S+)", capsys.readouterr().out)
    assert len(rows) == 5
    assert [row for row in rows if "| `{}` | {} | {} | {} |".format(*row) not in page] == []


def test_the_references_name_everything():
    api, options = ((ROOT / "docs" / name).read_text("utf-8") for name in ("api.md", "cli.md"))
    assert [name for name in gw.__all__ + gw.rules.__all__ if not re.search(rf"\b{name}\b", api)] == []
    functions = [getattr(gw, name) for name in gw.__all__ if inspect.isfunction(getattr(gw, name))]
    assert [name for function in functions for name in inspect.signature(function).parameters if name not in api] == []
    context = click.Context(cli.group)
    commands = [cli.group.get_command(context, name) for name in cli.group.list_commands(context)]
    flags = {option.opts[0] for command in commands for option in command.params if isinstance(option, click.Option)}
    assert [flag for flag in flags if not re.search(rf"{flag}\b", options)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("package", ["gridwave", "gridwave.rules", "gridwave.reference", "gridwave.distributed"])
def test_help_shows_types_by_their_names(package):
    module = pytest.importorskip(package)
    for name in module.__all__:
        text = pydoc.plain(pydoc.render_doc(getattr(module, name)))
        assert "numpy._typing" not in text, name
        assert max(map(len, text.splitlines())) < 500, name
