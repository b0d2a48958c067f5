// The cells themselves, and the numbers in them.

import { css } from "./colours.js";
import { brief } from "./words.js";

const MOST_DISCS = 5000, FEW_DISCS = 300;

export function drawCells(view) {
  const { pen, map, scale, showsHexes } = view;
  [pen.imageSmoothingEnabled, pen.imageSmoothingQuality] = [scale < 1, "high"]; // or a large maze shimmers
  if (!map.isHex || scale < 2) pen.drawImage(view.sheet, view.x, view.y, map.extent[0] * scale, map.extent[1] * scale);
  else if (!showsHexes) drawBricks(view);
  for (const cell of showsHexes || view.showsNumbers ? view.visibleCells() : []) {
    view.outline(cell);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [css(view.colourOf(cell)), "#0002", 1];
    pen.fill();
    pen.stroke();
  }
}

// Hexes too small to outline are rectangles, each line of them shifted as theirs is.
function drawBricks({ pen, sheet, scale, ranges, onScreen, map: { byRows, rows, cols, tall, wide } }) {
  const [from, to] = ranges[byRows ? 0 : 1], half = (scale * (byRows ? tall : wide)) / 2;
  for (let line = from; line < to; line++) {
    const [x, y] = onScreen(byRows ? [line, 0] : [0, line]);
    const [near, far] = [-half, half].map((side) => Math.round((byRows ? y : x) + side)); // so that no seam shows
    if (byRows) pen.drawImage(sheet, 0, line, cols, 1, x - scale / 2, near, cols * scale, far - near);
    else pen.drawImage(sheet, line, 0, 1, rows, near, y - scale / 2, far - near, rows * scale);
  }
}

// Jump point search expands few cells, and a lone cell may be too small to see. The earliest lies on top.
export function drawJumpPoints(view) {
  const { pen, map, scale } = view, { turns } = map.arrays;
  if (!turns || map.data.trace?.method !== "jps" || scale >= 12) return;
  const points = map.kept("jump points", () => {
    const found = [];
    turns.forEach((turn, at) => turn > 0 && found.push(at));
    return found.length > MOST_DISCS ? [] : found.sort((one, other) => turns[other] - turns[one]);
  });
  [pen.strokeStyle, pen.lineWidth] = [css(map.palette.wall), 1];
  for (const at of points.filter((each) => turns[each] <= view.time)) {
    const cell = [Math.floor(at / map.cols), at % map.cols];
    pen.beginPath();
    pen.arc(...view.onScreen(cell), Math.max(0.71 * scale, points.length <= FEW_DISCS ? 4 : 2.2), 0, 2 * Math.PI);
    pen.fillStyle = css(view.colourOf(cell));
    pen.fill();
    pen.stroke();
  }
}

function arrowAt(map, cell) {
  const offset = map.offsetAt(cell), [down, right] = offset.slice(-2);
  const sign = map.isVolume && offset[0] ? (offset[0] > 0 ? "+" : "−") : "";
  if (!down && !right) return sign || "o";
  const [dx, dy] = map.isHex ? map.stride(cell, [down, right]) : [right, down];
  return "→↘↓↙←↖↑↗".at(Math.round((Math.atan2(dy, dx) * 4) / Math.PI)) + sign;
}

function textAt({ map, time, numbers }, cell) {
  const { wave, arrays } = map, at = map.numberOf(cell);
  if (numbers) return numbers(at);
  if (!(wave?.[at] >= map.first && wave[at] <= time)) return null;
  return map.data.part === "flow" && arrays.back ? arrowAt(map, cell) : String(brief((arrays.traffic ?? wave)[at], 4));
}

// A line would strike a number out, so there the number is a bead of the line's colour. A ring needs no number.
function beadsByCell(view) {
  const { map, route, isDone } = view, { palette } = map, probe = view.probe?.route ?? [], beads = new Map();
  const dots = [[probe.at(-1), palette.wall], [route.at(-1), palette.route]].filter(([cell]) => cell);
  const rings = [probe[0], route[0], ...(isDone ? map.waypoints : [])].filter(Boolean);
  for (const cell of probe) beads.set(map.numberOf(cell), { ink: palette.wall });
  for (const cell of isDone ? route : []) beads.set(map.numberOf(cell), { ink: palette.route });
  for (const [cell, ink] of dots) beads.set(map.numberOf(cell), { ink, isEnd: true });
  for (const cell of rings) beads.set(map.numberOf(cell), null);
  return beads;
}

export function numbersInView(view) {
  if (!view.showsNumbers) return [];
  const beads = beadsByCell(view);
  return [...view.visibleCells()].flatMap((cell) => {
    const text = textAt(view, cell), bead = beads.get(view.map.numberOf(cell));
    if (!text || bead === null) return [];
    const size = view.scale * Math.min(bead ? 0.29 : 0.36, (bead?.isEnd ? 0.72 : bead ? 1.1 : 1.4) / text.length);
    return { text, bead, size, font: `${size}px system-ui, sans-serif`, colour: view.colourOf(cell), place: view.onScreen(cell) };
  });
}

export function drawHalos({ pen }, numbers) {
  [pen.textAlign, pen.textBaseline, pen.lineWidth] = ["center", "middle", 4];
  for (const { text, font, colour, place } of numbers.filter(({ bead }) => !bead)) {
    [pen.font, pen.strokeStyle] = [font, css(colour)];
    pen.strokeText(text, ...place);
  }
}

export function drawNumbers({ pen, map }, numbers) {
  [pen.textAlign, pen.textBaseline] = ["center", "middle"];
  for (const { text, bead, size, font, colour, place: [x, y] } of numbers) {
    pen.font = font;
    if (bead && !bead.isEnd) {
      const half = Math.max(pen.measureText(text).width / 2 + 0.25 * size, 0.7 * size);
      pen.beginPath();
      pen.roundRect(x - half, y - 0.7 * size, 2 * half, 1.4 * size, 0.7 * size);
      pen.fillStyle = css(bead.ink);
      pen.fill();
    }
    pen.fillStyle = !bead && colour[1] > 150 ? css(map.palette.wall) : "#fff";
    pen.fillText(text, x, y);
  }
}
