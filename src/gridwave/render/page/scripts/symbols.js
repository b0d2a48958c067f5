// Catchments, contours, keys, doors, broken walls and pins.

import { css } from "./colours.js";
import { badge, strokeInCells } from "./shapes.js";

// The sides that part cells of different `owners` in a panel, each with the time at which the wave has come to both.
function bordersOf(map, panel, owners) {
  const { wave, first, rows, cols, isHex } = map;
  const sides = [];
  for (const [down, right] of isHex ? [[0, 1], [1, -1], [1, 0], [1, 1]] : [[0, 1], [1, 0]]) {
    for (let row = panel * rows; row < (panel + 1) * rows - down; row++) {
      for (let col = Math.max(0, -right); col < cols - Math.max(0, right); col++) {
        const at = row * cols + col, beside = at + down * cols + right;
        if (owners[at] === owners[beside] || Math.min(wave[at], wave[beside]) < first) continue;
        const [from, to] = [map.centre([row, col]), map.centre([row + down, col + right])];
        const [x, y, dx, dy] = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2, to[0] - from[0], to[1] - from[1]];
        if (isHex && Math.hypot(dx, dy) > 1.1) continue;
        sides.push({ x, y, half: map.halfSide(dx, dy), time: Math.max(wave[at], wave[beside]) });
      }
    }
  }
  return sides;
}

// The borders between the values of an array, as far as the wave has come.
function bordersNow(view, name) {
  const { map, panel } = view, borders = map.kept(`${name} in ${panel}`, () => ({ sides: bordersOf(map, panel, map.arrays[name]) }));
  if (borders.time !== view.time) {
    Object.assign(borders, { time: view.time, shape: new Path2D() });
    for (const { x, y, half: [dx, dy], time } of borders.sides) {
      if (time > view.time) continue;
      borders.shape.moveTo(x - dx, y - dy);
      borders.shape.lineTo(x + dx, y + dy);
    }
  }
  return borders.shape;
}

export function drawBorders(view) {
  const { data, arrays, palette } = view.map;
  if (data.catchments.length && arrays.nearest) strokeInCells(view, bordersNow(view, "nearest"), "#fff", Math.max(1.5, 0.08 * view.scale));
  if (arrays.bands) strokeInCells(view, bordersNow(view, "bands"), css(palette.wall), Math.min(2, Math.max(1, view.scale / 3)));
}

export function drawSymbols(view) {
  const { data, palette, locks, broken } = view.map, { catchments } = data;
  const radius = (count, share, least) => Math.max(share * view.scale, count <= 60 ? least : least * 0.6);
  for (const cell of view.isDone ? broken : []) badge(view, cell, "×", palette.broken, radius(broken.length, 0.36, 8), true);
  for (const lock of locks) badge(view, lock.cell, lock.tile, lock.colour, radius(locks.length, lock.isDoor ? 0.44 : 0.36, 7), lock.isDoor);
  const showsDistances = data.part !== "nearest" && view.showsNumbers;
  for (const { name, pin } of showsDistances ? [] : catchments) badge(view, pin, String(name), palette.wall, radius(catchments.length, 0.38, 10));
  for (const pin of view.pins) badge(view, pin.cell, String(pin.text ?? ""), pin.colour, pin.radius ?? Math.max(0.42 * view.scale, 9), pin.isSquare);
}
