"""Rules: what a traveller carries, and how each move changes it. Pass them to any search as `rules=`."""

from gridwave.rules.headings import FewestTurns, Momentum, Turns
from gridwave.rules.protocol import Move, Rule, Step
from gridwave.rules.terrain import Conveyors, Keys, WallBreaks

__all__ = ["Conveyors", "FewestTurns", "Keys", "Momentum", "Move", "Rule", "Step", "Turns", "WallBreaks"]
