"""What a problem can have that a kernel must know about. Each value is the name that messages use."""

from enum import StrEnum


class Feature(StrEnum):
    # Every problem has one of these kinds of moves,
    FOUR_MOVES = "4 moves"
    EIGHT_MOVES = "8 moves"
    SIXTEEN_MOVES = "16 moves"
    CUBE_MOVES = "6, 18 or 26 moves"
    OTHER_MOVES = "moves other than 4, 8 or 16"
    # and one of these kinds of step cost.
    EVEN_STEPS = "steps of one cost"
    OCTILE_STEPS = "steps of 1 and √2"
    ZERO_ONE_STEPS = "free steps"
    VARIED_STEPS = "steps of different costs"

    # What else its grid may have
    ANY_DIRECTION = "moves in any direction"  # beside 8 or 26 moves. It changes the job, so no kernel lists it.
    VOLUME = "three dimensions"
    WRAP = "wrapped edges"
    SKEWED_LENGTHS = "moves whose lengths depend on more than their axis"
    HEIGHTS = "heights"
    MOVE_COSTS = "move costs"  # which a user's pace becomes too
    FENCES = "fences"
    LINKS = "links"
    FREE_LINKS = "free links"
    PRICED_LINKS = "links that don't cost what a step does"

    # What its call may ask
    MANY_STARTS = "several starts"
    MANY_GOALS = "several goals"
    INITIAL = "starting costs"
    INT16 = "16-bit distances"
    FLOAT32 = "float32 distances"
    STEP_LIMIT = "a limit on steps"
    COST_LIMIT = "a limit on cost"
    TOWARD = "rules, toward its sources"
    AVOID = "rules, and cells to avoid"
    BY_VALUE = "values to keep apart"


Features = frozenset[Feature]
STEP_KINDS = frozenset({Feature.EVEN_STEPS, Feature.OCTILE_STEPS, Feature.ZERO_ONE_STEPS, Feature.VARIED_STEPS})
