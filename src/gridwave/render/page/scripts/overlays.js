// Points and marks.

import { css } from "./colours.js";
import { spot, trace } from "./shapes.js";

export function drawPoints(view) {
  const { pen, isShown, onScreen, map: { points, palette } } = view;
  const radius = Math.max(0.36 * view.scale, points.length <= 200 ? 6 : 3);
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [css(palette.point), css(palette.wall), Math.max(1, radius / 6)];
  for (const [x, y] of points.filter(isShown).map(onScreen)) {
    trace(pen, [[x - radius, y], [x, y - radius], [x + radius, y], [x, y + radius]]);
    pen.closePath();
    pen.fill();
    pen.stroke();
  }
}

// A name goes on a side of its pin where it covers no pin and no other name. Zooming in makes room for more.
export function drawMarks(view) {
  const { pen, isShown, onScreen, map: { data, palette } } = view;
  const [wide, tall] = view.size, gap = Math.max(9, 0.4 * view.scale), height = 19;
  const seen = data.marks.filter((mark) => isShown(mark.pin)).map((mark) => [mark, ...onScreen(mark.pin)]).filter(([, x, y]) => x >= 0 && y >= 0 && x <= wide && y <= tall);
  const taken = seen.map(([, x, y]) => [x - 4, y - 4, x + 4, y + 4]);
  for (const [mark] of seen) spot(view, mark.pin, css(palette.mark), "#fff", 4);
  [pen.font, pen.textAlign, pen.textBaseline] = ["13px system-ui, sans-serif", "center", "middle"];
  for (const [{ label }, x, y] of seen.slice(0, 500)) {
    const width = pen.measureText(label).width + 8, middle = Math.min(Math.max(x - width / 2, 0), wide - width);
    const hasRoom = ([left, top]) => left >= 0 && top >= 0 && left + width <= wide && top + height <= tall
      && !taken.some((box) => box[0] < left + width && box[1] < top + height && box[2] > left && box[3] > top);
    const sides = [[middle, y - gap - height], [middle, y + gap], [x + gap, y - height / 2], [x - gap - width, y - height / 2]];
    const [left, top] = sides.find(hasRoom) ?? [];
    if (left === undefined) continue;
    taken.push([left, top, left + width, top + height]);
    pen.beginPath();
    pen.roundRect(left, top, width, height, 4);
    pen.fillStyle = css(palette.mark);
    pen.fill();
    pen.fillStyle = "#fff";
    pen.fillText(label, left + width / 2, top + height / 2);
  }
}
