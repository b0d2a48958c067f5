// Fences and links.

import { css } from "./colours.js";
import { arrowhead, curve, trace } from "./shapes.js";

// Where cells are too small for lines, fences darken them.
function tintFences({ pen, map, x, y, scale }) {
  const { arrays, palette, rows, cols, extent } = map;
  const sheet = map.kept("fence tint", () => {
    const tint = new ImageData(cols, rows), tinted = new OffscreenCanvas(cols, rows);
    arrays.fenced.forEach((share, at) => tint.data.set([...palette.wall, share * palette.fence_share], 4 * at));
    tinted.getContext("2d").putImageData(tint, 0, 0);
    return tinted;
  });
  pen.drawImage(sheet, x, y, extent[0] * scale, extent[1] * scale);
}

export function drawFences(view) {
  const { pen, map, onScreen } = view, { data, arrays, palette, cols, extent, isHex } = map;
  if (!data.sides.length || view.scale < (isHex ? 8 : 4)) return tintFences(view);
  const [plain, oneWay] = [new Path2D(), new Path2D()];
  const [right, bottom] = [view.x + extent[0] * view.scale, view.y + extent[1] * view.scale];
  const edges = [
    [[view.x, view.y, right, view.y], [view.x, bottom, right, bottom]],
    [[view.x, view.y, view.x, bottom], [right, view.y, right, bottom]],
  ];
  for (const edge of edges.filter((_, axis) => !isHex && !data.wrap[axis]).flat()) { // a maze's outer wall
    plain.moveTo(...edge.slice(0, 2));
    plain.lineTo(...edge.slice(2));
  }
  const stopsBySide = data.sides.map((_, side) => arrays[`stops${side}`]);
  pen.fillStyle = css(palette.one_way);
  for (const cell of view.visibleCells()) {
    data.sides.forEach(([down, right], side) => {
      const stops = stopsBySide[side][cell[0] * cols + cell[1]]; // 1 leaving, 2 entering, 3 both
      if (!stops) return;
      const [from, to] = [onScreen(cell), onScreen([cell[0] + down, cell[1] + right])];
      const [x, y, dx, dy] = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2, to[0] - from[0], to[1] - from[1]];
      const [lines, sign] = [stops === 3 ? plain : oneWay, stops === 2 ? 1 : -1];
      const [across, along] = map.halfSide(dx, dy), reach = (0.24 * sign * view.scale) / Math.hypot(dx, dy);
      lines.moveTo(x - across, y - along);
      lines.lineTo(x + across, y + along);
      if (stops !== 3) arrowhead(pen, [x + reach * dx, y + reach * dy], [sign * dx, sign * dy], 0.26 * view.scale);
    });
  }
  pen.save();
  [pen.lineWidth, pen.lineCap] = [Math.max(1, view.scale / 9), "round"];
  for (const [lines, ink] of [[oneWay, palette.one_way], [plain, palette.wall]]) {
    pen.strokeStyle = css(ink);
    pen.stroke(lines);
  }
  pen.restore();
}

function drawArc(view, { tail, head, isOneWay, ink }, radius, isBold) {
  const { pen, isShown, onScreen } = view;
  if (!isShown(tail) && !isShown(head)) return;
  const ends = [onScreen(tail), onScreen(head)];
  const points = curve(view, tail, head).filter(([x, y]) => ends.every((end) => Math.hypot(x - end[0], y - end[1]) >= radius));
  if (points.length < 2) return;
  trace(pen, points);
  const strokes = isBold ? [["#fffc", 4], [css(ink), 2]] : [[css([...ink, 0.6]), 1]];
  for ([pen.strokeStyle, pen.lineWidth] of strokes) pen.stroke();
  const [before, tip] = points.slice(-2);
  pen.fillStyle = css(ink);
  if (isOneWay) arrowhead(pen, tip, [tip[0] - before[0], tip[1] - before[1]], isBold ? 12 : 6);
}

// With too many arcs to read, only those of the cell under the pointer are drawn.
export function drawLinks(view) {
  const { pen, map, canvas, isShown, onScreen } = view, { data, links } = map;
  const isFew = links.length <= 40, hasArcs = links.length <= data.mostArcs;
  const radius = Math.max(0.4 * view.scale, isFew ? 6 : hasArcs ? 3 : 1.5);
  if (hasArcs) for (const link of links) drawArc(view, link, radius, isFew);
  pen.lineWidth = Math.max(1, radius / 5);
  for (const { tail, head, ink } of links) {
    for (const [x, y] of [tail, head].filter(isShown).map(onScreen)) {
      if (x < -radius || y < -radius || x > canvas.width + radius || y > canvas.height + radius) continue;
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.strokeStyle = css(ink);
      pen.stroke();
    }
  }
  for (const link of map.linksAt(view.cursor).slice(0, data.mostArcs)) drawArc(view, link, radius, true);
}
