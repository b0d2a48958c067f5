const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const [rows, cols] = data.shape;
const { palette } = data;

// The data

async function unpack({ type, bytes }) {
  const packed = Uint8Array.from(atob(bytes), (char) => char.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const shuffled = new Uint8Array(await new Response(stream).arrayBuffer());
  const Kind = window[`${type}Array`];
  const size = Kind.BYTES_PER_ELEMENT, count = shuffled.length / size, plain = new Uint8Array(shuffled.length);
  for (let byte = 0; byte < size; byte++) {
    for (let i = 0; i < count; i++) plain[i * size + byte] = shuffled[byte * count + i];
  }
  return new Kind(plain.buffer);
}

const arrays = {};
for (const [name, packed] of Object.entries(data.arrays)) arrays[name] = await unpack(packed);
const wave = arrays.labels ?? arrays.distance;
// Unreached cells hold less than `first`: -1, or -Infinity among floats.
const start = data.hasNegatives ? wave.reduce((a, b) => (b > -Infinity ? Math.min(a, b) : a), 0) : 0;
const first = arrays.labels ? 1 : start;
const last = wave ? wave.reduce((a, b) => Math.max(a, b), start) : 0;
const isWhole = wave instanceof Int32Array;
const format = (value) => String(isWhole && Number.isInteger(value) ? value : Number(value.toPrecision(6)));

function givenRoute() {
  const cells = [];
  for (let i = 0, row = 0, col = 0; i < (arrays.route?.length ?? 0); i += 2) {
    cells.push([(row += arrays.route[i]), (col += arrays.route[i + 1])]);
  }
  return cells;
}

const links = Array.from({ length: (arrays.links?.length ?? 0) / 5 }, (_, i) => {
  const [row, col, toRow, toCol, isOneWay] = arrays.links.subarray(5 * i, 5 * i + 5);
  return { tail: [row, col], head: [toRow, toCol], isOneWay, ink: palette.links[i % palette.links.length] };
});
const linksByEnd = new Map();
for (const link of links) {
  for (const end of [`${link.tail}`, `${link.head}`]) linksByEnd.get(end)?.push(link) ?? linksByEnd.set(end, [link]);
}
const linksAt = (cell) => linksByEnd.get(`${cell}`) ?? [];
const otherEnd = (link, cell) => (`${link.tail}` === `${cell}` ? link.head : link.tail);
const areLinked = (one, other) => linksAt(one).some((link) => `${otherEnd(link, one)}` === `${other}`);

function routeTo([row, col]) {
  const cells = [[row, col]];
  for (;;) {
    const [down, right] = data.offsets[arrays.back[row * cols + col]];
    if (!down && !right) return cells.reverse();
    cells.push([(row = (((row + down) % rows) + rows) % rows), (col = (((col + right) % cols) + cols) % cols)]);
  }
}

// Colours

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
for (let at = 0; at < rows * cols; at++) {
  const share = arrays.open[at] / 255, walled = (colour) => (share === 1 ? colour : mix(palette.wall, colour, share));
  const masked = (colour) => pixel(arrays.mask?.[at] ? mix(colour, palette.mask, palette.mask_share) : colour);
  bare[at] = masked(walled(lit(groundColour(at), at)));
  full[at] = wave?.[at] >= first ? masked(share ? walled(lit(resultColour(at), at)) : resultColour(at)) : bare[at];
}

// Geometry, in cells

const [byRows, byCols] = data.stagger, spacing = Math.sqrt(3) / 2;
const extent = [byCols ? cols * spacing + 0.3 : cols + byRows / 2, byRows ? rows * spacing + 0.3 : rows + byCols / 2];

function centre([row, col]) {
  if (byRows) return [col + 0.5 + data.shifts[row & 1], row * spacing + 0.58];
  return byCols ? [col * spacing + 0.58, row + 0.5 + data.shifts[col & 1]] : [col + 0.5, row + 0.5];
}

function cellAt(x, y) {
  const row = Math.floor(y / (byRows ? spacing : 1)), col = Math.floor(x / (byCols ? spacing : 1));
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
const onScreen = (cell) => [centre(cell)[0] * view.scale + view.x, centre(cell)[1] * view.scale + view.y];

function outline(cell) {
  const [x, y] = onScreen(cell), isHex = byRows || byCols, sides = isHex ? 6 : 4;
  const radius = view.scale / (isHex ? Math.sqrt(3) : Math.SQRT2);
  pen.beginPath();
  for (let side = 0; side < sides; side++) {
    const angle = ((side + (byCols ? 0 : 0.5)) * 2 * Math.PI) / sides;
    pen.lineTo(x + radius * Math.cos(angle), y + radius * Math.sin(angle));
  }
  pen.closePath();
}

function* visibleCells() {
  const range = (offset, size, step, count) => [
    Math.max(0, Math.floor(-offset / view.scale / step) - 1),
    Math.min(count, Math.ceil((size - offset) / view.scale / step) + 1),
  ];
  const [top, bottom] = range(view.y, canvas.clientHeight, byRows ? spacing : 1, rows);
  const [left, right] = range(view.x, canvas.clientWidth, byCols ? spacing : 1, cols);
  for (let row = top; row < bottom; row++) for (let col = left; col < right; col++) yield [row, col];
}

function drawCells() {
  const isHex = (byRows || byCols) && view.scale >= 8;
  pen.imageSmoothingEnabled = view.scale < 1;
  if (!isHex) pen.drawImage(sheet, view.x, view.y, extent[0] * view.scale, extent[1] * view.scale);
  for (const cell of isHex || view.scale >= 24 ? visibleCells() : []) {
    const at = cell[0] * cols + cell[1];
    outline(cell);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [css(picture.data.slice(4 * at, 4 * at + 3)), "#0002", 1];
    pen.fill();
    pen.stroke();
  }
}

function arrowAt(cell) {
  const [down, right] = data.offsets[arrays.back[cell[0] * cols + cell[1]]];
  const [from, to] = [centre(cell), centre([cell[0] + down, cell[1] + right])];
  return down || right ? "→↘↓↙←↖↑↗".at(Math.round((Math.atan2(to[1] - from[1], to[0] - from[0]) * 4) / Math.PI)) : "o";
}

function drawNumbers() {
  [pen.textAlign, pen.textBaseline, pen.lineWidth] = ["center", "middle", 4];
  for (const cell of view.scale >= 24 ? visibleCells() : []) {
    const at = cell[0] * cols + cell[1], colour = picture.data.slice(4 * at, 4 * at + 3);
    if (!(wave?.[at] >= first && wave[at] <= view.time)) continue;
    const amount = isWhole ? format(wave[at]) : String(Number(wave[at].toPrecision(4)));
    const text = data.part === "flow" && arrays.back ? arrowAt(cell) : amount;
    pen.font = `${view.scale * Math.min(0.36, 1.4 / text.length)}px system-ui, sans-serif`;
    [pen.strokeStyle, pen.fillStyle] = [css(colour), colour[1] > 150 ? css(palette.wall) : "#fff"];
    pen.strokeText(text, ...onScreen(cell));
    pen.fillText(text, ...onScreen(cell));
  }
}

function spot(cell, fill, rim) {
  const radius = Math.max(6, view.scale * 0.3);
  pen.beginPath();
  pen.arc(...onScreen(cell), radius, 0, 2 * Math.PI);
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [fill, rim, radius / 3];
  pen.fill();
  pen.stroke();
}

function drawRoute() {
  const { route } = view, width = Math.max(3, Math.min(7, view.scale / 4));
  pen.beginPath();
  route.forEach((cell, i) => {
    const wraps = (axis) => data.wrap[axis] && 2 * Math.abs(cell[axis] - route[i - 1][axis]) > data.shape[axis];
    pen[i && !wraps(0) && !wraps(1) && !view.hops.has(i - 1) ? "lineTo" : "moveTo"](...onScreen(cell));
  });
  for ([pen.strokeStyle, pen.lineWidth] of [["#fff", width + 2], [css(palette.route), width]]) pen.stroke();
  for (const step of view.hops) drawHop(route[step], route[step + 1], width);
  spot(route[0], "#fff", css(palette.route));
  spot(route.at(-1), css(palette.route), "#fff");
}

function draw() {
  const density = window.devicePixelRatio;
  [canvas.width, canvas.height] = [canvas.clientWidth * density, canvas.clientHeight * density];
  pen.scale(density, density);
  pen.lineJoin = "round";
  drawCells();
  if (arrays.fenced) drawFences();
  drawLinks();
  if (view.scale < 24) for (const source of data.sources ?? []) spot(source, css(palette.wall), "#fff");
  if (view.route.length && view.time >= last) drawRoute();
  drawNumbers();
  if (view.cursor) {
    outline(view.cursor);
    [pen.strokeStyle, pen.lineWidth] = [css(palette.route), 2];
    pen.stroke();
  }
  Object.assign(canvas.dataset, { scale: view.scale, x: view.x, y: view.y });
}

// What the user can do

function setTime(time) {
  view.time = isWhole ? Math.floor(time) : time;
  let count = 0;
  for (let at = 0; at < pixels.length; at++) {
    const isShown = wave !== undefined && wave[at] >= first && wave[at] <= view.time;
    pixels[at] = isShown ? full[at] : bare[at];
    count += isShown;
  }
  sheet.getContext("2d").putImageData(picture, 0, 0);
  element("time").value = view.time;
  element("now").textContent = `${format(view.time)}: ${count} ${data.factor > 1 ? "squares" : "cells"}`;
  draw();
}

function setPlaying(playing) {
  cancelAnimationFrame(view.playing);
  view.playing = false;
  element("play").textContent = playing ? "Pause" : "Play";
  const from = view.time < last ? view.time : start, began = performance.now();
  const milliseconds = isWhole ? Math.min(5000, 250 * last + 1) : 5000;
  const tick = () => {
    setTime(Math.min(last, from + ((performance.now() - began) / milliseconds) * (last - start)));
    if (view.time < last) view.playing = requestAnimationFrame(tick);
    else setPlaying(false);
  };
  if (playing) tick();
}

function point(cell) {
  view.cursor = cell;
  const facts = [];
  if (cell) {
    const at = cell[0] * cols + cell[1];
    facts.push(`cell (${cell[0] * data.factor}, ${cell[1] * data.factor})`);
    if (arrays.tiles) facts.push(`tile ${data.tiles[arrays.tiles[at]]}`);
    if (!arrays.open[at]) facts.push("wall");
    if (Number.isFinite(arrays.heights?.[at])) facts.push(`height ${Number(arrays.heights[at].toPrecision(6))}`);
    for (const link of linksAt(cell).slice(0, 4)) {
      const way = !link.isOneWay ? "with" : otherEnd(link, cell) === link.head ? "to" : "from";
      facts.push(`link ${way} (${otherEnd(link, cell).map((place) => place * data.factor).join(", ")})`);
    }
    if (linksAt(cell).length > 4) facts.push(`${linksAt(cell).length - 4} more links`);
    if (arrays.mask?.[at]) facts.push("in the mask");
    if (wave?.[at] >= first) facts.push(`${arrays.labels ? "region" : "distance"} ${format(wave[at])}`);
    else if (arrays.distance && arrays.open[at]) facts.push("unreached");
    if (arrays.distance?.[at] >= first) {
      const nearest = arrays.nearest?.[at] ?? 0;
      facts.push(arrays.sourceLabels ? `nearest label ${arrays.sourceLabels[nearest]}` : `nearest source ${nearest}`);
    }
  }
  element("cell").textContent = facts.join(" · ");
  draw();
}

function choose(cell) {
  if (!cell || !arrays.distance) return;
  const distance = arrays.distance[cell[0] * cols + cell[1]], name = `(${cell.join(", ")})`;
  if (!arrays.back) {
    element("route").textContent = "This page holds no routes for single cells.";
    return;
  }
  view.route = distance >= first ? routeTo(cell) : [];
  view.hops = new Set([...view.route.keys()].filter((i) => areLinked(view.route[i], view.route[i + 1])));
  element("route").textContent = distance < first
    ? `No route reaches ${name}.`
    : `Route between (${view.route[0].join(", ")}) and ${name}: ${view.route.length - 1} steps, cost ${format(distance)}`;
  setPlaying(false);
  setTime(last);
}

function fit() {
  view.scale = Math.min(canvas.clientWidth / extent[0], canvas.clientHeight / extent[1], 96);
  view.x = (canvas.clientWidth - extent[0] * view.scale) / 2;
  view.y = (canvas.clientHeight - extent[1] * view.scale) / 2;
  draw();
}

function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  factor = Math.min(Math.max(view.scale * factor, 0.1), 200) / view.scale;
  Object.assign(view, { scale: view.scale * factor, x: x + (view.x - x) * factor, y: y + (view.y - y) * factor });
  draw();
}

function moveCursor(down, right) {
  const [row, col] = view.cursor ?? [-down, -right];
  const cell = [Math.min(Math.max(row + down, 0), rows - 1), Math.min(Math.max(col + right, 0), cols - 1)];
  const [x, y] = onScreen(cell);
  if (x < 0 || x > canvas.clientWidth) view.x += canvas.clientWidth / 2 - x;
  if (y < 0 || y > canvas.clientHeight) view.y += canvas.clientHeight / 2 - y;
  point(cell);
}

const touches = new Map();
let dragged = 0;
const under = (event) => cellAt((event.offsetX - view.x) / view.scale, (event.offsetY - view.y) / view.scale);

canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  touches.set(event.pointerId, [event.offsetX, event.offsetY]);
  dragged = touches.size > 1 ? Infinity : 0;
};
canvas.onpointermove = (event) => {
  const before = touches.get(event.pointerId), now = [event.offsetX, event.offsetY];
  if (!before) return point(under(event));
  const other = [...touches.values()].find((touch) => touch !== before);
  const gap = (one, another) => Math.hypot(one[0] - another[0], one[1] - another[1]);
  touches.set(event.pointerId, now);
  if (other) return zoom(gap(now, other) / (gap(before, other) || 1), ...other);
  dragged += gap(now, before);
  Object.assign(view, { x: view.x + now[0] - before[0], y: view.y + now[1] - before[1] });
  draw();
};
canvas.onpointerup = canvas.onpointercancel = (event) => {
  if (touches.delete(event.pointerId) && dragged < 6 && event.type === "pointerup") {
    point(under(event));
    choose(view.cursor);
  }
};
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / (event.deltaMode ? 15 : 400)), event.offsetX, event.offsetY);
}, { passive: false });
canvas.onkeydown = (event) => {
  const stride = event.shiftKey ? 10 : 1;
  const action = {
    ArrowUp: () => moveCursor(-stride, 0), ArrowDown: () => moveCursor(stride, 0),
    ArrowLeft: () => moveCursor(0, -stride), ArrowRight: () => moveCursor(0, stride),
    Enter: () => choose(view.cursor), " ": () => setPlaying(!view.playing),
    "+": () => zoom(1.5), "=": () => zoom(1.5), "-": () => zoom(1 / 1.5), 0: fit,
  }[event.key];
  if (action && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    action();
  }
};

Object.assign(element("time"), { min: start, max: last, step: isWhole ? 1 : "any" });
element("time").style.setProperty("--ramp", `linear-gradient(to right, ${palette.ramp.map(css)})`);
element("time").oninput = ({ target }) => {
  const time = target.valueAsNumber;
  setPlaying(false);
  setTime(time > last - (last - start) * 1e-9 ? last : Math.max(time, start)); // a slider rounds its ends
};
element("play").onclick = () => setPlaying(!view.playing);
element("zoom-in").onclick = () => zoom(1.5);
element("zoom-out").onclick = () => zoom(1 / 1.5);
element("fit").onclick = fit;
for (const id of ["play", "time", "now"]) element(id).hidden = !wave;
element("summary").textContent = `${data.fullShape.join(" × ")} cells`
  + (data.path ? ` · a path of ${data.path.steps} steps, cost ${format(data.path.cost)}` : "");
element("notice").textContent = data.notice;
new ResizeObserver(fit).observe(canvas);
fit();
setTime(last);
document.body.dataset.ready = "true";
