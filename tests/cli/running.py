"""What the tests of the command line share, beside the `run` fixture."""

import json

MAZE = "S..#.\n##.#.\n.....\n.###.\n...#G\n"


def result(outcome):
    assert outcome[0] == 0, outcome[2]
    return json.loads(outcome[1])
