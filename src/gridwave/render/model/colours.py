"""The palette, and the colour of each cell. It stays readable without telling red from green."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.render.model.overview import Overview

Colour: TypeAlias = tuple[int, int, int]

PAPER: Colour = (255, 255, 255)
FLOOR: Colour = (244, 242, 237)
WALL: Colour = (43, 47, 58)
ROUTE: Colour = (222, 73, 30)
ONE_WAY: Colour = (250, 170, 0)
LINKS: list[Colour] = [(136, 34, 136), (0, 102, 85), (51, 34, 170), (153, 102, 0), (187, 34, 102), (0, 119, 170)]
FENCE_SHARE = 0.7  # of the colour of a cell that is fenced all round, and too small for lines
SHADOW, GLARE = 0.55, 0.3  # how far relief darkens and lightens a colour
SOURCE_PALENESS = 0.3  # of a catchment's colour at its source
MASK: Colour = (170, 68, 204)
MASK_SHARE = 0.45  # of a masked cell's colour, so that what lies under it still shows
UNKNOWN: Colour = (150, 162, 172)
NO_DATA: Colour = (196, 200, 208)
CONTOUR_SHARE = 0.7  # of the colour of a pixel on a contour, which is that of a wall
UNKNOWN_SHARE = 0.4  # of the colour of an unknown cell that is open
_EXPANDED_WALL_SHARE = 0.3  # of the colour of a wall that a search expanded
BROKEN: Colour = (150, 30, 40)
CLOSED: Colour = (205, 150, 150)  # open on the map, but not to the search
POINT: Colour = (255, 200, 40)
MARK: Colour = (0, 102, 110)
MARK_SHARE = 0.35  # of the colour of a cell on a mark's rim
ROUTES: list[Colour] = [ROUTE, (0, 114, 178), (0, 140, 100), (170, 51, 140), (204, 140, 0), (90, 70, 190)]
AGENTS: list[Colour] = [*ROUTES, (100, 160, 30), (40, 190, 215), (120, 75, 45), (240, 130, 175)]
TRAFFIC: list[Colour] = [(208, 50, 30), (150, 15, 75), (60, 10, 80)]
# Lightness falls all the way, so the ramps also read in grey.
RAMP: list[Colour] = [
    (255, 247, 174),
    (190, 229, 160),
    (110, 200, 176),
    (52, 160, 194),
    (47, 109, 184),
    (88, 72, 168),
]
TERRAIN: list[Colour] = [FLOOR, (222, 200, 160), (181, 140, 96), (122, 84, 58)]
ALTITUDE: list[Colour] = [(150, 186, 150), (200, 212, 164), (232, 218, 172), (212, 184, 152), (246, 242, 236)]
# Paul Tol's light scheme, with Okabe and Ito's blue and green.
AREAS: list[Colour] = [(119, 170, 221), (238, 221, 136), (68, 187, 153), (255, 170, 187), (153, 221, 255)]
AREAS += [(187, 204, 51), (238, 136, 102), (0, 114, 178), (170, 170, 0), (0, 158, 115), (204, 153, 221)]
# They come round again darker, and then paler.
AREAS += [
    ((red + tint[0]) // 2, (green + tint[1]) // 2, (blue + tint[2]) // 2)
    for tint in ((70, 20, 110), PAPER)
    for red, green, blue in AREAS
]


def along(ramp: list[Colour], shares: NDArray[Any]) -> NDArray[np.uint8]:
    """The colours at shares, from 0 to 1, of the way along a ramp."""
    stops, places = np.linspace(0, 1, len(ramp)), np.linspace(0, 1, 256)
    table = np.stack([np.interp(places, stops, channel) for channel in np.transpose(ramp)], axis=1)
    return np.asarray(table.round().astype(np.uint8)[np.rint(np.clip(shares, 0, 1) * 255).astype(int)])


def terrain_shares(cost: NDArray[Any], span: tuple[float, float] = (0, 1)) -> NDArray[np.float64]:
    """Costs from 0 to 1, on a scale that keeps a few dear cells from washing out the rest."""
    above = cost.astype(np.float64) - span[0]
    squeezed = np.log1p(above / (np.float64(span[1]) - span[0] or 1) * 9)
    return np.asarray(squeezed / np.log(10))


def ground(overview: Overview) -> NDArray[np.uint8]:
    """The map alone, walls aside. Beside a trace, heights are only relief, since their greens would pass for it."""
    if overview.heights is not None and overview.cost is None and overview.turns is None:
        return _lit(overview, along(ALTITUDE, overview.altitude))
    shares = np.zeros(overview.shape) if overview.cost is None else terrain_shares(overview.cost, overview.cost_span)
    return _lit(overview, along(TERRAIN, shares))


def overlay(overview: Overview) -> tuple[NDArray[np.uint8], NDArray[np.float64]] | None:
    """The result's colours, and when each appears, from 0 to 1. Where it never does, that is negative."""
    if overview.labels is not None:
        colours = np.array(AREAS, np.uint8)[(overview.labels - 1) % len(AREAS)]
        return _lit(overview, colours), _shares(overview.labels, overview.labels > 0, 1, max(overview.labels.max(), 1))
    if overview.turns is not None:
        shares = turn_shares(overview.turns, overview.scene.last_turn)
    elif overview.distance is not None:
        shares = _shares(overview.distance, overview.reached, *overview.span)
    else:
        return None
    colours = along(RAMP, shares if overview.traffic is None else traffic_shares(overview))
    if overview.scene.part == "nearest":
        owners = np.zeros(overview.shape, int) if overview.nearest is None else overview.nearest
        tint = np.array(AREAS, np.float32)[owners % len(AREAS)]
        colours = (tint + (255 - tint) * (SOURCE_PALENESS * (1 - shares[..., None].clip(0)) ** 2)).astype(np.uint8)
    if overview.cost is not None:
        colours = (colours * (1 - 0.3 * terrain_shares(overview.cost, overview.cost_span))[..., None]).astype(np.uint8)
    return _lit(overview, colours), shares


def traffic_shares(overview: Overview) -> NDArray[np.float64]:
    """Traffic from 0 to 1, on a log scale, since a trunk carries thousands of times what its branches do."""
    assert overview.traffic is not None
    least, most = overview.traffic_span
    above = overview.traffic - np.float64(least)
    unit = above.min(where=above > 0, initial=most - least) or 1
    return np.asarray(np.log1p(above / unit) / (np.log1p((most - least) / unit) or 1))


def turn_shares(turns: NDArray[Any], last_turn: int) -> NDArray[np.float64]:
    """Places in a trace, from 0 to 1, or negative for none."""
    return _shares(turns, turns > 0, 1, last_turn)


def walled(overview: Overview, colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The colours with the walls, and then the marks and the mask, laid over them."""
    # In a block that is part wall, what is open still shows.
    share = (_x_ray(overview.open) if overview.is_projection else np.sqrt(overview.open, dtype=np.float32))[..., None]
    if overview.labels is not None:
        share[overview.labels > 0] = 1
    floor: NDArray[Any] = colours
    wall = np.array(WALL, np.float32)
    if overview.unknown is not None:
        of_walls, of_open = (shares[..., None] for shares in overview.unknown)
        grey = np.array(UNKNOWN, np.float32)
        wall, floor = wall + (grey - wall) * of_walls, floor + (grey - floor) * (UNKNOWN_SHARE * of_open)
    if overview.no_data is not None:
        wall = wall + (np.array(NO_DATA, np.float32) - wall) * overview.no_data[..., None]
    mixed = np.asarray(floor * share + wall * (1 - share))
    if overview.mark_rims is not None:
        mixed[overview.mark_rims] += (np.array(MARK) - mixed[overview.mark_rims]) * MARK_SHARE
    if overview.mask is not None:
        mixed[overview.mask] += (np.array(MASK) - mixed[overview.mask]) * MASK_SHARE
    if overview.has_crowded_points:
        mixed[overview.points] = POINT
    return mixed.round().astype(np.uint8)


def cell_colours(overview: Overview) -> NDArray[np.uint8]:
    colours, shown = ground(overview), overlay(overview)
    if shown is None:
        return walled(overview, colours)
    cells = walled(overview, np.where(shown[1][..., None] >= 0, shown[0], colours))
    if overview.turns is not None:  # a search that may break walls expands them too
        in_wall = (overview.turns > 0) & (overview.open == 0)
        cells[in_wall] = cells[in_wall] * (1 - _EXPANDED_WALL_SHARE) + shown[0][in_wall] * _EXPANDED_WALL_SHARE
    return cells


def key_colour(pair: int) -> Colour:
    return AGENTS[1 + pair % (len(AGENTS) - 1)]  # the first is the route's


def ink_on(colour: Any) -> Colour:
    return WALL if np.dot(colour, (0.299, 0.587, 0.114)) > 135 else PAPER


def _x_ray(open_shares: NDArray[np.float64]) -> NDArray[np.float32]:
    """Brightness by rank, so that a thin wall shows in open space, and so does a thin passage in rock."""
    is_mixed = (open_shares > 0) & (open_shares < 1)
    ranked, shares = np.sort(open_shares[is_mixed]), open_shares.astype(np.float32)
    ranks = sum(ranked.searchsorted(open_shares[is_mixed], side) for side in ("left", "right")) / (2 * len(ranked) or 1)
    shares[is_mixed] = 0.45 + ranks * (0.4 if (open_shares == 1).any() else 0.55)
    return shares


def _lit(overview: Overview, colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
    if overview.light is None:
        return colours
    light = overview.light[..., None]
    return (colours + light * np.where(light < 0, SHADOW * colours, GLARE * (255 - colours))).round().astype(np.uint8)


def _shares(values: NDArray[Any], shown: NDArray[np.bool_], least: float, most: float) -> NDArray[np.float64]:
    return np.where(shown, (values - np.float64(least)) / np.float64(most - least or 1), -1)
