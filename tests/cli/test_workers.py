"""--workers, and --snap with many sources."""

import pytest
from cli.running import result


@pytest.mark.parametrize("command", ["field", "regions"])
def test_workers_reach_the_search_and_change_no_result(run, command):
    assert result(run(f"{command} map.txt --json --workers 2")) == result(run(f"{command} map.txt --json"))
    status, _, error = run(f"{command} map.txt --workers 0")
    assert status == 2
    assert "workers must" in error


def test_many_sources_snap_to_their_nearest_open_cells(run):
    found = result(run("field map.txt --from # --snap --json", "#" * 12 + "\n" + "." * 11 + "#\n"))
    assert found["sources"] == [[1, col] for col in [*range(11), 10, 10]]
    assert "no open cell" in run("field map.txt --from # --snap", "#" * 12)[2]
