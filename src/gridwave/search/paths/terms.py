"""The terms of a search: its body, its rules and the cells that it avoided. `smooth` and pictures read them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from gridwave.pickling import Pickled
from gridwave.rules import Keys, Rule

if TYPE_CHECKING:
    from gridwave.grid.bodies import Body


@dataclass(eq=False, repr=False)
class Terms(Pickled, pickled_as="Terms"):
    """The paths of one search share one of these. It holds no map, so a path doesn't keep its grid alive."""

    body: Body | None = None
    avoiding: tuple[Any, ...] = ()  # what `GridData.avoiding` was given
    rules: tuple[Rule | str, ...] = ()  # as given
    fitted_rules: tuple[Rule | str, ...] = ()  # the same, after `for_grid`
    has_traffic: bool = False  # it kept clear of others, or of cells that shut

    def _parts(self) -> dict[str, Any]:
        return super()._parts() | {"rules": picklable(self.rules), "fitted_rules": picklable(self.fitted_rules)}


NO_TERMS = Terms()


def name_of_rule(rule: Rule | str) -> str:
    return rule if isinstance(rule, str) else type(rule).__name__


def picklable(rules: tuple[Rule | str, ...]) -> tuple[Rule | str, ...]:
    """A user's own rule may not pickle, so its name stands for it."""
    return tuple(map(_picklable, rules))


def _picklable(rule: Rule | str) -> Rule | str:
    if type(rule) is Keys and rule.doors is not None:  # which may be any mapping
        return replace(rule, doors=dict(rule.doors))
    return rule if type(rule).__module__.startswith("gridwave.rules.") else name_of_rule(rule)
