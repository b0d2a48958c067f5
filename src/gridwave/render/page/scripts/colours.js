// The colour of each cell on the page, before and after the wave reaches it.

const mix = (one, other, share) => one.map((level, i) => Math.round(level + (other[i] - level) * share));

function along(ramp, share) {
  const place = share * (ramp.length - 1), stop = Math.min(Math.floor(place), ramp.length - 2);
  return mix(ramp[stop], ramp[stop + 1], place - stop);
}

const ramp = Array.from({ length: 256 }, (_, i) => along(palette.ramp, i / 255));
const terrain = Array.from({ length: 32 }, (_, i) => along(palette.terrain, i / 31));

const tinted = (colour, tint, share) => (share ? mix(colour, tint, share) : colour);
const shaded = (colour, terrainLevel) => tinted(colour, [0, 0, 0], (0.3 * terrainLevel) / 31);
const breached = (colour) => mix(palette.wall, colour, 0.35);
const shut = (colour) => mix(colour, palette.closed, 0.6);
const areaColour = (owner) => palette.areas[owner % palette.areas.length];

function resultColour(at) {
  if (arrays.labels) return areaColour(wave[at] - 1);
  const share = (wave[at] - start) / (last - start || 1);
  if (data.part !== "nearest") return shaded(ramp[Math.round(255 * share)], arrays.terrain?.[at]);
  return shaded(mix(areaColour(arrays.nearest?.[at] ?? 0), [255, 255, 255], palette.source_paleness * (1 - share) ** 2), arrays.terrain?.[at]);
}

function groundColour(at) {
  if (!arrays.heights || arrays.terrain) return terrain[arrays.terrain?.[at] ?? 0];
  const [lowest, highest] = data.heightSpan;
  return along(palette.altitude, Math.max(0, (arrays.heights[at] - lowest) / (highest - lowest) || 0));
}

function lit(colour, at) {
  if (!arrays.light) return colour;
  const light = arrays.light[at] / 31 - 1;
  return light < 0 ? mix(colour, [0, 0, 0], -light * palette.shadow) : mix(colour, [255, 255, 255], light * palette.glare);
}

const [bare, full] = [0, 1].map(() => new Uint32Array(rows * cols));
const pixel = (colour) => (255 << 24) | (colour[2] << 16) | (colour[1] << 8) | colour[0];

function walled(colour, at) {
  const share = arrays.open[at] / 255, isClosed = arrays.closures?.[at];
  const wall = isClosed && !share ? palette.unknown : tinted(palette.wall, palette.unknown, arrays.unknownWalls?.[at] / 255);
  if (!share) return wall;
  const floor = tinted(isClosed ? shut(colour) : colour, palette.unknown, (palette.unknown_share * arrays.unknownOpen?.[at]) / 255);
  return share === 1 ? floor : mix(wall, floor, share);
}

function masked(colour, at) {
  if (arrays.points?.[at] && !arrays.pointCells) return pixel(palette.point); // too many for a symbol each
  const marked = tinted(colour, palette.mark, palette.mark_share * arrays.markRims?.[at]);
  return pixel(tinted(marked, palette.mask, palette.mask_share * arrays.mask?.[at]));
}

function reachedColour(at) {
  if (arrays.open[at]) return walled(lit(resultColour(at), at), at);
  return arrays.labels ? resultColour(at) : breached(resultColour(at));
}

const groundLayers = ["open", "terrain", "heights", "light", "closures", "unknownWalls", "unknownOpen", "points", "markRims", "mask"]
  .map((name) => arrays[name]).filter(Boolean);

function isLikeLast(at) {
  for (const layer of groundLayers) if (layer[at] !== layer[at - 1]) return false;
  return true;
}

// Most cells of a large map have the ground of the one before, and mixing colours is what takes the time.
function colourPanel(panel) {
  for (let own = 0, at = panel * rows * cols; own < rows * cols; own++, at++) {
    bare[own] = own && isLikeLast(at) ? bare[own - 1] : masked(walled(lit(groundColour(at), at), at), at);
    full[own] = wave?.[at] >= first ? masked(reachedColour(at), at) : bare[own];
  }
}
