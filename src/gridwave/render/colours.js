// The colour of each cell on the page, before and after the wave reaches it.

const mix = (one, other, share) => one.map((level, i) => Math.round(level + (other[i] - level) * share));
const css = (colour) => `rgb(${colour})`;

function along(ramp, share) {
  const place = share * (ramp.length - 1), stop = Math.min(Math.floor(place), ramp.length - 2);
  return mix(ramp[stop], ramp[stop + 1], place - stop);
}

const ramp = Array.from({ length: 256 }, (_, i) => along(palette.ramp, i / 255));
const terrain = Array.from({ length: 32 }, (_, i) => along(palette.terrain, i / 31));

function resultColour(at) {
  if (arrays.labels) return palette.areas[(wave[at] - 1) % palette.areas.length];
  if (data.part === "nearest") return palette.areas[(arrays.nearest?.[at] ?? 0) % palette.areas.length];
  return ramp[Math.round((255 * (wave[at] - start)) / (last - start || 1))];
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
const pixel = ([red, green, blue]) => (255 << 24) | (blue << 16) | (green << 8) | red;

function colourPanel(panel) {
  for (let own = 0, at = panel * rows * cols; own < rows * cols; own++, at++) {
    const share = arrays.open[at] / 255;
    const tinted = (colour, tint, amount) => (amount ? mix(colour, tint, amount) : colour);
    const wall = tinted(palette.wall, palette.unknown, arrays.unknownWalls?.[at] / 255);
    const walled = (colour) => {
      const floor = tinted(colour, palette.unknown, (palette.unknown_share * arrays.unknownOpen?.[at]) / 255);
      return share === 1 ? floor : mix(wall, floor, share);
    };
    const masked = (colour) => {
      if (arrays.points?.[at] && !arrays.pointCells) return pixel(palette.point); // too many for a symbol each
      const marked = tinted(colour, palette.mark, palette.mark_share * arrays.markRims?.[at]);
      return pixel(tinted(marked, palette.mask, palette.mask_share * arrays.mask?.[at]));
    };
    bare[own] = masked(walled(lit(groundColour(at), at)));
    full[own] = wave?.[at] >= first ? masked(share ? walled(lit(resultColour(at), at)) : resultColour(at)) : bare[own];
  }
}
