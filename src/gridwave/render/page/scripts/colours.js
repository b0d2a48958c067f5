// Colours, and that of each cell, before and after the wave reaches it.

const BLACK = [0, 0, 0], WHITE = [255, 255, 255];
const GROUND_LAYERS = ["open", "terrain", "heights", "light", "closures", "unknownWalls", "unknownOpen", "points", "markRims", "mask"];

export const css = (colour) => `rgb(${colour})`;
export const gradient = (colours) => `linear-gradient(to right, ${colours.map(css)})`;
export const stripes = (way, colours) =>
  `linear-gradient(to ${way}, ${colours.map((colour, at) => `${css(colour)} 0 ${(100 * (at + 1)) / colours.length}%`)})`;
export const mix = (one, other, share) => one.map((level, i) => Math.round(level + (other[i] - level) * share));
export const pixel = (colour) => (255 << 24) | (colour[2] << 16) | (colour[1] << 8) | colour[0];

export function along(ramp, share) {
  const place = share * (ramp.length - 1), stop = Math.min(Math.floor(place), ramp.length - 2);
  return mix(ramp[stop], ramp[stop + 1], place - stop);
}

const tinted = (colour, tint, share) => (share ? mix(colour, tint, share) : colour);
export const shaded = (colour, terrainLevel) => tinted(colour, BLACK, (0.3 * terrainLevel) / 31);
export const breached = (palette, colour) => mix(palette.wall, colour, 0.35);
export const shut = (palette, colour) => mix(colour, palette.closed, 0.6);
export const areaColour = (palette, owner) => palette.areas[owner % palette.areas.length];

// A panel's pixels: `bare` before the wave, and `full` after it.
export function colourPanel({ data, arrays, palette, rows, cols, wave, start, first, last }, panel) {
  const ramp = Array.from({ length: 256 }, (_, i) => along(palette.ramp, i / 255));
  const terrain = Array.from({ length: 32 }, (_, i) => along(palette.terrain, i / 31));
  const layers = GROUND_LAYERS.map((name) => arrays[name]).filter(Boolean);
  const levelAt = (at) => arrays.trafficLevels?.[at] ?? Math.min(255, Math.round((255 * (wave[at] - start)) / (last - start || 1)));
  const ownerAt = (at) => (arrays.labels ? wave[at] - 1 : (arrays.nearest?.[at] ?? 0));

  function resultColour(at) {
    if (data.part !== "nearest" && !arrays.labels) return shaded(ramp[levelAt(at)], arrays.terrain?.[at]);
    const colour = areaColour(palette, ownerAt(at));
    if (arrays.labels) return colour;
    return shaded(mix(colour, WHITE, palette.source_paleness * (1 - levelAt(at) / 255) ** 2), arrays.terrain?.[at]);
  }

  function groundColour(at) {
    if (!arrays.heights || arrays.terrain) return terrain[arrays.terrain?.[at] ?? 0];
    const [lowest, highest] = data.heightSpan;
    return along(palette.altitude, Math.max(0, (arrays.heights[at] - lowest) / (highest - lowest) || 0));
  }

  function lit(colour, at) {
    if (!arrays.light) return colour;
    const light = arrays.light[at] / 31 - 1;
    return light < 0 ? mix(colour, BLACK, -light * palette.shadow) : mix(colour, WHITE, light * palette.glare);
  }

  function walled(colour, at) {
    const share = arrays.open[at] / 255, isClosed = arrays.closures?.[at];
    const wall = isClosed && !share ? palette.no_data : tinted(palette.wall, palette.unknown, arrays.unknownWalls?.[at] / 255);
    if (!share) return wall;
    const floor = tinted(isClosed ? shut(palette, colour) : colour, palette.unknown, (palette.unknown_share * arrays.unknownOpen?.[at]) / 255);
    return share === 1 ? floor : mix(wall, floor, share);
  }

  function masked(colour, at) {
    if (arrays.points?.[at] && !arrays.pointCells) return pixel(palette.point); // too many for a symbol each
    const marked = tinted(colour, palette.mark, palette.mark_share * arrays.markRims?.[at]);
    return pixel(tinted(marked, palette.mask, palette.mask_share * arrays.mask?.[at]));
  }

  function reachedColour(at) {
    if (arrays.open[at]) return walled(lit(resultColour(at), at), at);
    return arrays.labels ? resultColour(at) : breached(palette, resultColour(at));
  }

  function isLikeLast(at) {
    for (const layer of layers) if (layer[at] !== layer[at - 1]) return false;
    return true;
  }

  // Most cells of a large map look like the one before, and mixing colours is what takes the time.
  const [bare, full] = [0, 1].map(() => new Uint32Array(rows * cols));
  for (let own = 0, at = panel * rows * cols, before; own < rows * cols; own++, at++) {
    const isAlike = own && isLikeLast(at), look = wave?.[at] >= first ? 256 * ownerAt(at) + levelAt(at) : -1;
    bare[own] = isAlike ? bare[own - 1] : masked(walled(lit(groundColour(at), at), at), at);
    full[own] = look === -1 ? bare[own] : isAlike && look === before ? full[own - 1] : masked(reachedColour(at), at);
    before = look;
  }
  return { bare, full };
}
