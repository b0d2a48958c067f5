"""A `dominates` that never holds mustn't make a search compare every pair of states."""

import numpy as np
import pytest

import gridwave as gw
from gridwave.search.states import rule_table

ROOM = np.ones((4, 4), bool)


class Counter(gw.rules.Rule):
    """Counts its steps. Counts from `outdone` on are dominated by every lower one."""

    def __init__(self, outdone):
        self.outdone, self.comparisons = outdone, 0

    def start(self, tile):
        return 0

    def step(self, state, move):
        return gw.rules.Step(state + 1, extra=1)

    def dominates(self, a, b):
        self.comparisons += 1
        assert self.comparisons < 200_000
        return a < b >= self.outdone


def test_endless_states_reach_their_limit_with_few_comparisons(monkeypatch):
    monkeypatch.setattr(rule_table, "MOST_STATES", 10_000)
    with pytest.raises(gw.GridwaveError, match="10,000 different states"):
        gw.distance_field(ROOM, (0, 0), rules=Counter(outdone=10**9))


def test_dominance_that_sets_in_late_still_ends_a_search():
    assert gw.distance_field(ROOM, (0, 0), rules=Counter(outdone=3000)).farthest == ((3, 3), 12)
