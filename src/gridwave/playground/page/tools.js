// What each tool does to a drawing. Each returns a drag: { move(cell), end(wasCancelled) }.

import { isSame } from "./drawing.js";

// The cells after `from` on the way to `to`, each beside the last, so that no diagonal move slips through a wall.
function cellsBetween(from, to) {
  const cells = [], [down, right] = [to[0] - from[0], to[1] - from[1]];
  for (let rows = 0, cols = 0; rows < Math.abs(down) || cols < Math.abs(right); ) {
    if ((rows + 0.5) * Math.abs(right) < (cols + 0.5) * Math.abs(down)) rows++;
    else cols++;
    cells.push([from[0] + rows * Math.sign(down), from[1] + cols * Math.sign(right)]);
  }
  return cells;
}

export function paint(drawing, first, brush) {
  const { edits, starts, goals } = drawing.state, cells = new Map();
  const spared = ["open", "cost"].includes(brush.paint) ? [] : [...starts, ...goals];
  let last = null;
  function move(cell) {
    const count = cells.size;
    if (brush.paint === "key" && cell) cells.clear(); // a key is carried, and leaves no trail
    const added = !cell ? [] : last && brush.paint !== "key" ? cellsBetween(last, cell) : [cell];
    for (const each of added) if (!spared.some((end) => isSame(end, each))) cells.set(String(each), each);
    last = cell;
    if (cells.size > count || (brush.paint === "key" && cells.size)) drawing.change({ edits: [...edits, { ...brush, cells: [...cells.values()] }] });
  }
  drawing.begin();
  move(first);
  return { move, end: (wasCancelled) => drawing.end(wasCancelled) };
}

// Moves one of the "starts" or "goals". An index past the last adds one.
export function carry(drawing, { kind, index }, canStand) {
  function move(cell) {
    const cells = [...drawing.state[kind]];
    if (!cell || !canStand(cell) || cells.some((other) => isSame(other, cell))) return;
    cells[index] = cell;
    drawing.change({ [kind]: cells });
  }
  drawing.begin();
  return { move, end: (wasCancelled) => drawing.end(wasCancelled) };
}

export function remove(drawing, { kind, index }) {
  drawing.begin();
  drawing.change({ [kind]: drawing.state[kind].filter((_, at) => at !== index) });
  return { move() {}, end: (wasCancelled) => drawing.end(wasCancelled) };
}
