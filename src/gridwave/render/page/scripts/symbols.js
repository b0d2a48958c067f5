// Catchments, keys, doors and broken walls on the page.

const catchments = data.catchments ?? [];
const locks = data.locks.flatMap((kind, at) => inRows(arrays[`lock${at}`], 2).map((cell) => ({ cell, ...kind })));
const brokenWalls = inRows(arrays.broken, 2);

// The sides that part two catchments in a panel, each with the time at which the wave has come to both.
function bordersOf(panel) {
  const sides = [];
  for (const [down, right] of isHex ? [[0, 1], [1, -1], [1, 0], [1, 1]] : [[0, 1], [1, 0]]) {
    for (let row = panel * rows; row < (panel + 1) * rows - down; row++) {
      for (let col = Math.max(0, -right); col < cols - Math.max(0, right); col++) {
        const at = row * cols + col, beside = at + down * cols + right;
        if (arrays.nearest[at] === arrays.nearest[beside] || Math.min(wave[at], wave[beside]) < first) continue;
        const [from, to] = [centre([row, col]), centre([row + down, col + right])];
        const [x, y, dx, dy] = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2, to[0] - from[0], to[1] - from[1]];
        if (isHex && Math.hypot(dx, dy) > 1.1) continue;
        sides.push({ x, y, half: halfSide(dx, dy), time: Math.max(wave[at], wave[beside]) });
      }
    }
  }
  return sides;
}

const borders = { sides: [] }; // by panel, and as last drawn

function drawBorders() {
  if (!catchments.length) return;
  if (borders.panel !== view.panel || borders.time !== view.time) {
    Object.assign(borders, { panel: view.panel, time: view.time, shape: new Path2D() });
    for (const { x, y, half: [dx, dy], time } of (borders.sides[view.panel] ??= bordersOf(view.panel))) {
      if (time > view.time) continue;
      borders.shape.moveTo(x - dx, y - dy);
      borders.shape.lineTo(x + dx, y + dy);
    }
  }
  pen.save();
  pen.translate(view.x, view.y);
  pen.scale(view.scale, view.scale);
  [pen.strokeStyle, pen.lineCap, pen.lineWidth] = ["#fff", "round", Math.max(1.5 / view.scale, 0.08)];
  pen.stroke(borders.shape);
  pen.restore();
}

// A disc or a square on a cell, with a word in it.
function badge(cell, text, colour, radius, isSquare = false) {
  const [x, y] = onScreen(cell);
  if (!isShown(cell) || x < -radius || y < -radius || x > canvas.clientWidth + radius || y > canvas.clientHeight + radius) return;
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

function drawSymbols() {
  const radius = (count, share, least) => Math.max(share * view.scale, count <= 60 ? least : least * 0.6);
  for (const cell of view.time >= last ? brokenWalls : []) badge(cell, "×", palette.broken, radius(brokenWalls.length, 0.36, 8), true);
  for (const lock of locks) badge(lock.cell, lock.tile, lock.colour, radius(locks.length, lock.isDoor ? 0.44 : 0.36, 7), lock.isDoor);
  if (data.part !== "nearest" && view.scale >= 24) return; // each cell then shows its distance
  for (const { name, pin } of catchments) badge(pin, String(name), palette.wall, radius(catchments.length, 0.38, 10));
}

function symbolFacts(cell) {
  const isHere = (other) => other[0] === cell[0] && other[1] === cell[1];
  const facts = locks.filter((lock) => isHere(lock.cell)).map(({ tile, key, isDoor, hasKey }) => {
    if (!isDoor) return `key ${tile}`;
    return hasKey ? `door ${tile}, opened by key ${key}` : `door ${tile}, whose key isn't on the map`;
  });
  return brokenWalls.some(isHere) ? [...facts, "broken by the path"] : facts;
}
