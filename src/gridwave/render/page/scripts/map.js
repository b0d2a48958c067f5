// Lays the map out on the page, and draws it.

// Geometry, in cells

const [byRows, byCols] = data.stagger, isHex = byRows || byCols, spacing = Math.sqrt(3) / 2;
const [tall, wide] = [byRows ? spacing : data.proportions[0], byCols ? spacing : data.proportions[1]];
const extent = [cols * wide + (byCols ? 0.3 : byRows / 2), rows * tall + (byRows ? 0.3 : byCols / 2)];

function centre([row, col]) {
  if (byRows) return [col + 0.5 + data.shifts[row & 1], row * spacing + 0.58];
  return byCols ? [col * spacing + 0.58, row + 0.5 + data.shifts[col & 1]] : [(col + 0.5) * wide, ((isVolume ? row % rows : row) + 0.5) * tall];
}

// Half of the side that parts two cells, given the way from one's centre to the other's.
function halfSide(dx, dy) {
  return isHex ? [dy, -dx].map((part) => part / (2 * Math.sqrt(3))) : [(dy * wide) / tall / 2, (-dx * tall) / wide / 2];
}

function cellAt(x, y) {
  const row = Math.floor(y / tall), col = Math.floor(x / wide);
  if (isVolume) return row >= 0 && row < rows && col >= 0 && col < cols ? [view.panel * rows + row, col] : null;
  const gap = (cell) => Math.hypot(centre(cell)[0] - x, centre(cell)[1] - y);
  const near = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((right) => [row + down, col + right]));
  const best = near.reduce((one, other) => (gap(other) < gap(one) ? other : one));
  return best[0] >= 0 && best[0] < rows && best[1] >= 0 && best[1] < cols ? best : null;
}

// Drawing

const canvas = element("map"), pen = canvas.getContext("2d");
const sheet = new OffscreenCanvas(cols, rows), picture = new ImageData(cols, rows);
const pixels = new Uint32Array(picture.data.buffer);
const view = { scale: 1, x: 0, y: 0, time: last, cursor: null, route: givenRoute(), hops: new Set(data.hops), playing: false };
view.panel = 0;
const numberOf = ([row, col]) => row * cols + col;
const isShown = (cell) => panelOf(cell) === view.panel;
const colourOf = ([row, col], at = (row % rows) * cols + col) => picture.data.slice(4 * at, 4 * at + 3);
const onScreen = (cell) => [centre(cell)[0] * view.scale + view.x, centre(cell)[1] * view.scale + view.y];

function outline(cell) {
  const [x, y] = onScreen(cell), sides = isHex ? 6 : 4;
  const radius = view.scale / (isHex ? Math.sqrt(3) : Math.SQRT2);
  pen.beginPath();
  for (let side = 0; side < sides; side++) {
    const angle = ((side + (byCols ? 0 : 0.5)) * 2 * Math.PI) / sides;
    pen.lineTo(x + radius * Math.cos(angle) * (isHex ? 1 : wide), y + radius * Math.sin(angle) * (isHex ? 1 : tall));
  }
  pen.closePath();
}

function* visibleCells() {
  const range = (offset, size, step, count) => [
    Math.max(0, Math.floor(-offset / view.scale / step) - 1),
    Math.min(count, Math.ceil((size - offset) / view.scale / step) + 1),
  ];
  const [top, bottom] = range(view.y, canvas.clientHeight, tall, rows);
  const [left, right] = range(view.x, canvas.clientWidth, wide, cols);
  for (let row = top; row < bottom; row++) for (let col = left; col < right; col++) yield [view.panel * rows + row, col];
}

function drawCells() {
  const showsHexes = isHex && view.scale >= 8;
  [pen.imageSmoothingEnabled, pen.imageSmoothingQuality] = [view.scale < 1, "high"]; // or a large maze shimmers
  if (!showsHexes) pen.drawImage(sheet, view.x, view.y, extent[0] * view.scale, extent[1] * view.scale);
  for (const cell of showsHexes || view.scale >= 24 ? visibleCells() : []) {
    outline(cell);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [css(colourOf(cell)), "#0002", 1];
    pen.fill();
    pen.stroke();
  }
}

function arrowAt(cell) {
  const offset = offsetAt(cell), [down, right] = offset.slice(-2);
  const sign = isVolume && offset[0] ? (offset[0] > 0 ? "+" : "−") : "";
  const [from, to] = isVolume ? [[0, 0], [right, down]] : [centre(cell), centre([cell[0] + down, cell[1] + right])];
  if (!down && !right) return sign || "o";
  return "→↘↓↙←↖↑↗".at(Math.round((Math.atan2(to[1] - from[1], to[0] - from[0]) * 4) / Math.PI)) + sign;
}

// A line would strike a number out, so there the number is a bead of the line's colour. A ring needs no number.
function beadsByCell() {
  const beads = new Map();
  const { route } = view, probe = isProbeShown() ? view.probe.route : [], isDone = view.time >= last;
  const dots = [[probe.at(-1), palette.wall], [route.at(-1), palette.route]].filter(([cell]) => cell);
  const rings = [probe[0], route[0], ...(isDone ? waypoints : [])].filter(Boolean);
  for (const cell of probe) beads.set(numberOf(cell), { ink: palette.wall });
  for (const cell of isDone ? route : []) beads.set(numberOf(cell), { ink: palette.route });
  for (const [cell, ink] of dots) beads.set(numberOf(cell), { ink, isEnd: true });
  for (const cell of rings) beads.set(numberOf(cell), null);
  return beads;
}

function drawNumbers() {
  if (view.scale < 24) return;
  const beads = beadsByCell();
  [pen.textAlign, pen.textBaseline, pen.lineWidth] = ["center", "middle", 4];
  for (const cell of visibleCells()) {
    const at = numberOf(cell), colour = colourOf(cell), bead = beads.get(at), [x, y] = onScreen(cell);
    if (!(wave?.[at] >= first && wave[at] <= view.time) || bead === null) continue;
    const digits = isWhole ? format(wave[at]) : String(Number(wave[at].toPrecision(4)));
    const text = data.part === "flow" && arrays.back ? arrowAt(cell) : digits;
    const size = view.scale * Math.min(bead ? 0.29 : 0.36, (bead?.isEnd ? 0.72 : bead ? 1.1 : 1.4) / text.length);
    pen.font = `${size}px system-ui, sans-serif`;
    if (bead && !bead.isEnd) {
      const half = Math.max(pen.measureText(text).width / 2 + 0.25 * size, 0.7 * size);
      pen.beginPath();
      pen.roundRect(x - half, y - 0.7 * size, 2 * half, 1.4 * size, 0.7 * size);
      pen.fillStyle = css(bead.ink);
      pen.fill();
    } else if (!bead) {
      pen.strokeStyle = css(colour);
      pen.strokeText(text, x, y);
    }
    pen.fillStyle = !bead && colour[1] > 150 ? css(palette.wall) : "#fff";
    pen.fillText(text, x, y);
  }
}

function spot(cell, fill, rim, radius = Math.max(6, view.scale * 0.3)) {
  if (!isShown(cell)) return;
  pen.beginPath();
  pen.arc(...onScreen(cell), radius, 0, 2 * Math.PI);
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [fill, rim, radius / 3];
  pen.fill();
  pen.stroke();
}

// The steps between cells that are `wanted`, but for those that take a link or go around a wrapped edge.
function traceRoute(route, hops, wanted, spots = route.map(onScreen)) {
  pen.beginPath();
  route.forEach((cell, i) => {
    const [place, before] = [cell, route[i - 1] ?? cell].map((each) => placeOf(each).slice(-2));
    const wraps = (axis) => data.wrap.at(axis - 2) && 2 * Math.abs(place[axis] - before[axis]) > data.shape[axis];
    const goesAround = (wraps(0) || wraps(1)) && !isShortcut(route[i - 1], cell);
    const isJoined = i && wanted(cell) && wanted(route[i - 1]) && !goesAround && !hops.has(i - 1);
    pen[isJoined ? "lineTo" : "moveTo"](...spots[i]);
  });
}

const boldWidth = () => Math.min(8, data.boldWidth * view.scale);
const routeWidth = () => Math.max(3, boldWidth(), Math.min(7, view.scale / 4));
const endRadius = () => Math.max(6, 1.5 * boldWidth(), view.scale * 0.3);

function drawRoute() {
  const { route } = view, width = routeWidth();
  if (isVolume) drawShadow(route, view.hops, palette.route, width);
  traceRoute(route, view.hops, isShown);
  for ([pen.strokeStyle, pen.lineWidth] of [["#fff", width + 2], [css(palette.route), width]]) pen.stroke();
  for (const step of view.hops) drawHop(route[step], route[step + 1], width);
  for (const cell of waypoints) spot(cell, "#fff", css(palette.wall), 1.4 * width);
  for (const cell of waits.filter(isShown)) {
    pen.beginPath();
    pen.arc(...onScreen(cell), 1.45 * endRadius(), 0, 2 * Math.PI);
    [pen.strokeStyle, pen.lineWidth] = [css(palette.route), 2];
    pen.stroke();
  }
  drawEnds();
  drawClimbs(route, palette.route, width);
}

function drawEnds() {
  spot(view.route[0], "#fff", css(palette.route), endRadius());
  spot(view.route.at(-1), css(palette.route), "#fff", endRadius());
}

function draw() {
  const density = window.devicePixelRatio;
  [canvas.width, canvas.height] = [canvas.clientWidth * density, canvas.clientHeight * density];
  pen.scale(density, density);
  pen.lineJoin = "round";
  drawCells();
  drawBorders();
  if (arrays.fenced) drawFences();
  drawLinks();
  if (view.scale < 24) for (const source of data.sources ?? []) spot(source, css(palette.wall), "#fff");
  if (view.time >= last) drawTraffic();
  if (isProbeShown()) drawProbe();
  if (view.route.length && view.time >= last) drawRoute();
  else if (view.route.length) drawEnds(); // so that a search is seen to head for its goal
  drawNumbers();
  drawSymbols();
  drawPoints();
  drawMarks();
  if (view.cursor) {
    outline(view.cursor);
    [pen.strokeStyle, pen.lineWidth] = [css(palette.route), 2];
    pen.stroke();
  }
  if (data.fleet) drawFleet();
  Object.assign(canvas.dataset, { scale: view.scale, x: view.x, y: view.y });
}
