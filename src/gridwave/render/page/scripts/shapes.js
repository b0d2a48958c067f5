// The small shapes that everything else is drawn with.

import { css } from "./colours.js";

export function trace(pen, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
}

// Strokes a shape that is measured in cells, with a width in pixels.
export function strokeInCells(view, shape, ink, width, aside = 0) {
  const { pen, scale } = view;
  pen.save();
  pen.translate(view.x + aside, view.y + aside);
  pen.scale(scale, scale);
  [pen.strokeStyle, pen.lineCap, pen.lineWidth] = [ink, "round", width / scale];
  pen.stroke(shape);
  pen.restore();
}

export function arrowhead(pen, [x, y], [right, down], size) {
  const [across, along] = [right, down].map((part) => (part / Math.hypot(right, down)) * size);
  pen.beginPath();
  pen.moveTo(x, y);
  for (const side of [0.55, -0.55]) pen.lineTo(x - across - side * along, y - along + side * across);
  pen.fill();
}

export function spot({ pen, scale, isShown, onScreen }, cell, fill, rim, radius = Math.max(6, scale * 0.3)) {
  if (!isShown(cell)) return;
  pen.beginPath();
  pen.arc(...onScreen(cell), radius, 0, 2 * Math.PI);
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [fill, rim, radius / 3];
  pen.fill();
  pen.stroke();
}

// A disc or a square on a cell, with a word in it.
export function badge({ pen, size, isShown, onScreen }, cell, text, colour, radius, isSquare = false) {
  const [x, y] = onScreen(cell);
  if (!isShown(cell) || x < -radius || y < -radius || x > size[0] + radius || y > size[1] + radius) return;
  pen.beginPath();
  pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, isSquare ? radius / 5 : radius);
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [css(colour), "#fff", Math.max(1, radius / 8)];
  pen.fill();
  pen.stroke();
  if (radius < 5) return;
  [pen.textAlign, pen.textBaseline, pen.fillStyle] = ["center", "middle", "#fff"];
  pen.font = `600 ${radius * Math.min(1.35, 2.3 / text.length)}px system-ui, sans-serif`;
  pen.fillText(text, x, y + radius / 14);
}

// The point at a share of the way along a link's arc, which bows the same way from either end.
export function alongArc([x, y], to, bend, share) {
  const [dx, dy] = [to[0] - x, to[1] - y], out = 2 * bend * ((dx || dy) > 0 ? 1 : -1) * share * (1 - share);
  return [x + dx * share + dy * out, y + dy * share - dx * out];
}

export function curve({ map, onScreen }, tail, head) {
  const [from, to] = [onScreen(tail), onScreen(head)];
  const count = Math.min(400, 16 + Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / 3));
  return Array.from({ length: count + 1 }, (_, i) => alongArc(from, to, map.data.bend, i / count));
}

// Where a step round a wrapped edge has got to, a share of the way from a cell's place towards the other cell.
export function pastEdge({ map, scale }, cell, other, [x, y], share) {
  const [dx, dy] = map.stride(cell, map.moveBetween(cell, other));
  return [x + dx * scale * share, y + dy * scale * share];
}
