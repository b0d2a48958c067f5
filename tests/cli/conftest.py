import pytest
from cli.running import MAZE

from gridwave.cli import main


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    """Runs a command line, with `text` as map.txt, and returns its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def call(line, text=MAZE):
        (tmp_path / "map.txt").write_bytes(text.encode() if isinstance(text, str) else text)
        with pytest.raises(SystemExit) as caught:
            main(line.split())
        return caught.value.code, *capsys.readouterr()

    return call
