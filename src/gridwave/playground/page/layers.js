// Lays the server's results over the map, in the form that the shared drawing code takes.

export function withTrace(ground, { method, trace: { cells } }) {
  const turns = new Int32Array(ground.arrays.open.length);
  for (let turn = cells.length; turn > 0; turn--) turns[cells[turn - 1]] = turn;
  return ground.with({ trace: { method, count: cells.length } }, { turns });
}

export function withResult(ground, { view, distance, labels, mask }) {
  if (mask) return ground.with({}, { mask });
  if (!distance) return ground.with({}, { labels });
  const arrays = { distance: distance.map((value) => (value === Infinity ? -Infinity : value)) };
  if (view === "field") return ground.with({}, arrays);
  return ground.with({ part: "nearest" }, { ...arrays, nearest: labels.map((label) => Math.max(label, 0)) });
}
