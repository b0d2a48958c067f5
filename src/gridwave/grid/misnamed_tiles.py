"""Checks the names in `walls` and `costs` that no cell holds. Each may be a typo, or be meant for another level."""

from collections.abc import Mapping
from typing import Any

from gridwave.errors import InputError, brief, option, warn
from gridwave.grid.planes import Mask
from gridwave.grid.tiles import DEFAULT_WALLS, MARKERS, OTHER, Tile, Tiles, WallsLike, name_of

_LISTED = 6
_LIKENESS = 0.65  # "see" is two thirds of "sea"


def check_names(tiles: Tiles, walls: WallsLike, costs: object, missing: Mask | None = None) -> None:
    """Refuse a name that matches no tile, where a tile that was left unnamed may be the one meant."""
    blocked = [] if walls is None else tiles.names(walls)
    priced = [tile for tile in costs if tile != OTHER] if isinstance(costs, Mapping) else []
    are_all_priced = isinstance(costs, str) or (isinstance(costs, Mapping) and OTHER in costs)
    for name, named in (("walls", blocked), ("costs", priced)):
        absent = tiles.absent(named) if named else []
        if not absent or not (tiles.is_text or (len(absent) == len(named) and not are_all_priced)):
            continue
        unnamed = _unnamed(tiles, [*blocked, *priced, *(DEFAULT_WALLS if walls is None else "")], missing)
        meant = _alike(absent, unnamed) if tiles.is_text and not (name == "costs" and are_all_priced) else []
        if len(absent) == len(named):
            meant += [tile for tile in unnamed if tile in set(DEFAULT_WALLS)]
            if name == "costs" and tiles.characters and not any(name_of(tile).isalnum() for tile in absent):
                # Keys, doors and arrows are unlikely to be what a symbol such as "~" was meant for.
                unnamed = [tile for tile in unnamed if not (str(tile).isalpha() or tile in set("<>^"))]
            meant += [] if are_all_priced else _beside_the_floor(unnamed)
        if meant:
            way_out = f"pass {option('walls', '')}" if name == "walls" else f"price {brief(OTHER)} at 1"
            raise InputError(
                f"No cell holds {_listed(absent)}, named in {option(name)}, but the map has {_listed(meant)}. "
                f"Name the right tiles; or if those are floor, {way_out}."
            )
    warn_of_unused_costs(tiles, costs)


def _unnamed(tiles: Tiles, named: list[Any], missing: Mask | None) -> list[Tile]:
    """The tiles that nothing has priced or closed."""
    left = ~tiles.mask(named, slice(None)) & (tiles.values == tiles.values)  # NaN is a wall
    values = tiles.values[left if missing is None else left & ~missing]
    return Tiles(values[:, None], characters=tiles.characters).legend if values.size else []


def _alike(absent: list[Any], unnamed: list[Tile]) -> list[Tile]:
    """The tiles that differ from a name by their case, or in a word, by a letter or two."""
    from difflib import get_close_matches

    words = {str(tile).lower(): tile for tile in unnamed if str(tile)[0].isalpha() and tile not in set(MARKERS)}
    names = [name.lower() for name in absent if isinstance(name, str)]
    return [words[word] for name in names for word in get_close_matches(name, words, 1, _LIKENESS)]


def _beside_the_floor(unnamed: list[Tile]) -> list[Tile]:
    """Those that are neither floor nor markers. Where no floor is drawn, a lone letter or number is the floor."""
    plain = set(MARKERS + ". ")
    kinds = [tile for tile in unnamed if tile not in plain]
    is_floor = len(kinds) == 1 and {".", " "}.isdisjoint(unnamed) and any(map(str.isalnum, str(kinds[0])))
    return [] if is_floor else kinds


def _listed(tiles: list[Any]) -> str:
    names = list(dict.fromkeys(map(brief, tiles[: 2 * _LISTED])))
    return ", ".join(names[:_LISTED]) + (", ..." if len(names) > _LISTED else "")


def warn_of_unused_costs(tiles: Tiles, costs: object) -> None:
    """It may be a slip, but it is no error: one table of costs often serves many levels."""
    if isinstance(costs, Mapping) and (absent := tiles.absent(tile for tile in costs if tile != OTHER)):
        warn(f"costs names {_listed(absent)}, which no cell of this map holds.")
