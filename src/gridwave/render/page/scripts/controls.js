// What the user can do on the page.

const squareNoun = data.factor > 1 ? "square" : "cell";

// What the slider has counted, given how many of the squares in view are coloured.
function timeWords(count) {
  const squares = counted(count, squareNoun) + (data.panels > 1 ? " of this layer" : "");
  if (data.trace) return `${data.trace.method}: ${grouped(view.time)} of ${counted(last, data.trace.noun)} expanded`;
  if (arrays.labels) return `${grouped(view.time)} of ${counted(last, "region")}: ${squares}`;
  return `Wave of distances: ${squares} within ${amount(view.time)}`;
}

function setTime(time) {
  view.time = isWhole ? Math.floor(time) : time;
  let count = 0;
  for (let own = 0, at = view.panel * pixels.length; own < pixels.length; own++, at++) {
    const isReached = wave !== undefined && wave[at] >= first && wave[at] <= view.time;
    pixels[own] = isReached ? full[own] : bare[own];
    count += isReached;
  }
  sheet.getContext("2d").putImageData(picture, 0, 0);
  if (data.fleet) return draw(); // its slider counts ticks
  element("time").value = view.time;
  element("now").textContent = element("time").ariaValueText = wave ? timeWords(count) : "";
  draw();
}

// What the slider and the button play: a fleet's ticks, or the wave.
const clock = data.fleet
  ? { start: 0, last: fleet.makespan, now: () => view.tick, set: setTick, milliseconds: Math.min(60000, 250 * fleet.makespan + 1) }
  : { start, last, now: () => view.time, set: setTime, milliseconds: isWhole ? Math.min(5000, 250 * last + 1) : 5000 };
const canPlay = clock.last > clock.start;

function setPlaying(playing) {
  const { start, last, now, set, milliseconds } = clock;
  cancelAnimationFrame(view.playing);
  view.playing = false;
  element("play").textContent = playing ? "Pause" : "Play";
  const from = now() < last ? now() : start, began = performance.now();
  const tick = () => {
    set(Math.min(last, from + ((performance.now() - began) / milliseconds) * (last - start)));
    if (now() < last) view.playing = requestAnimationFrame(tick);
    else setPlaying(false);
  };
  if (playing) tick();
  else if (data.fleet) setTick(Math.round(view.tick)); // so that no agent is left between cells
}

function point(cell) {
  view.cursor = cell;
  if (data.fleet) pointAtAgent(cell);
  element("cell").textContent = cell ? factsOf(cell).join(" · ") : "";
  draw();
}

// Picks a cell's route, or an agent. Picking the same again, or nothing, clears it.
function choose(cell) {
  if (data.fleet) return chooseAgent(cell);
  if (!arrays.distance) return;
  setProbe(`${cell}` === `${view.probe?.cell}` ? null : cell);
  if (!view.probe?.route.length) return draw();
  setPlaying(false);
  setTime(last);
}

const mapSize = () => [canvas.clientWidth, canvas.clientHeight];
const mapMiddle = () => mapSize().map((length) => length / 2);

function fittedScale() {
  const margin = 8; // for the dot on a route's end
  return Math.min(...mapSize().map((length, axis) => Math.max(length - 2 * margin, 1) / extent[axis]), 96);
}

function fit() {
  const scale = fittedScale(), [x, y] = mapMiddle().map((middle, axis) => middle - (extent[axis] * scale) / 2);
  Object.assign(view, { scale, x, y, isFitted: true, middle: mapMiddle() });
  draw();
}

// A view that the user chose keeps its scale, and what is in its middle.
function followResize() {
  if (view.isFitted) return fit();
  const [before, middle] = [view.middle, mapMiddle()];
  view.middle = middle;
  pan(middle[0] - before[0], middle[1] - before[1]);
}

function pan(right, down) {
  Object.assign(view, { x: view.x + right, y: view.y + down, isFitted: false });
  draw();
}

function zoom(factor, [x, y] = mapMiddle()) {
  const least = Math.min(0.1, fittedScale() / 2);
  factor = Math.min(Math.max(view.scale * factor, least), 200) / view.scale;
  view.scale *= factor;
  pan((view.x - x) * (factor - 1), (view.y - y) * (factor - 1));
}

// Pans no further than it takes to have all of a cell in view.
function reveal(cell) {
  const [right, down] = onScreen(cell).map((place, axis) => {
    const length = mapSize()[axis], half = Math.min([wide, tall][axis] * view.scale, length) / 2;
    return Math.min(Math.max(place, half), length - half) - place;
  });
  if (right || down) pan(right, down);
}

function zoomAboutCursor(factor) {
  if (!view.cursor) return zoom(factor);
  zoom(factor, onScreen(view.cursor));
  reveal(view.cursor);
}

const cellUnder = (x, y) => cellAt((x - view.x) / view.scale, (y - view.y) / view.scale);

// The cursor first appears in the map's corner, or in the middle of a view that the user chose.
function moveCursor(down, right) {
  let cell = (!view.isFitted && cellUnder(...mapMiddle())) || [view.panel * rows, 0];
  if (view.cursor) {
    const [row, col] = placeOf(view.cursor).slice(-2);
    cell = [view.panel * rows + Math.min(Math.max(row + down, 0), rows - 1), Math.min(Math.max(col + right, 0), cols - 1)];
  }
  reveal(cell);
  point(cell);
}

const touches = new Map();
const TAP_SLACK = 8; // pixels that a finger may slip, and still have tapped
let dragged = 0;
const under = (event) => cellUnder(event.offsetX, event.offsetY);

canvas.onpointerdown = (event) => {
  if (event.button) return;
  canvas.setPointerCapture(event.pointerId);
  touches.set(event.pointerId, [event.offsetX, event.offsetY]);
  dragged = touches.size > 1 ? Infinity : 0;
};
canvas.onpointermove = (event) => {
  const before = touches.get(event.pointerId), now = [event.offsetX, event.offsetY];
  if (!before) return point(under(event));
  const other = [...touches.values()].find((touch) => touch !== before);
  const gap = (one, another) => Math.hypot(one[0] - another[0], one[1] - another[1]);
  dragged = Math.max(dragged, gap(now, before));
  if (dragged < TAP_SLACK) return;
  touches.set(event.pointerId, now);
  if (other) zoom(gap(now, other) / (gap(before, other) || 1), other);
  else pan(now[0] - before[0], now[1] - before[1]);
};
canvas.onpointerup = canvas.onpointercancel = (event) => {
  if (touches.delete(event.pointerId) && dragged < TAP_SLACK && event.type === "pointerup") {
    point(under(event));
    choose(view.cursor);
  }
};
canvas.onpointerleave = ({ pointerType }) => data.fleet && pointerType === "mouse" && point(null);
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / (event.deltaMode ? 15 : 400)), [event.offsetX, event.offsetY]);
}, { passive: false });
canvas.onkeydown = (event) => {
  const stride = event.shiftKey ? 10 : 1;
  const action = {
    ArrowUp: () => moveCursor(-stride, 0), ArrowDown: () => moveCursor(stride, 0),
    ArrowLeft: () => moveCursor(0, -stride), ArrowRight: () => moveCursor(0, stride),
    Enter: () => view.cursor && choose(view.cursor),
    "+": () => zoomAboutCursor(1.5), "=": () => zoomAboutCursor(1.5), "-": () => zoomAboutCursor(1 / 1.5), 0: fit,
    ...(canPlay && { " ": () => setPlaying(!view.playing) }),
    ...(data.panels > 1 && { PageUp: () => setPanel(view.panel + stride), PageDown: () => setPanel(view.panel - stride) }),
  }[event.key];
  if (action && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    action();
  }
};
document.addEventListener("keydown", ({ key }) => key === "Escape" && choose(null));

// The help names only what works on this page, and with this device.
function helpWords(isTouch) {
  const picked = data.fleet ? "keeps an agent" : hasRoutes ? "shows a route" : null;
  const pointing = data.fleet
    ? `Discs are agents, and squares their goals. ${isTouch ? "Tap one for its route." : "Point at one for its route, and click to keep it."}`
    : `${isTouch ? "Tap" : "Point at"} a ${squareNoun} for its details${!hasRoutes ? "" : isTouch ? " and its route" : ", and click for its route"}.`;
  if (isTouch) return `${pointing} Drag to pan; pinch to zoom.`;
  const keys = [
    "arrows move", picked && `Enter ${picked}`, picked && "Escape clears it", canPlay && "Space plays", "+ and − zoom", "0 fits",
    data.panels > 1 && "Page Up and Page Down change layer",
  ];
  return `${pointing} Drag to pan; scroll to zoom. Keys: ${keys.filter(Boolean).join(", ")}.`;
}

// The slider is a key to the colours: regions follow one another, and catchments all deepen together.
function sliderTrack() {
  const stripes = (way, count) => {
    const colours = palette.areas.slice(0, count);
    return `linear-gradient(to ${way}, ${colours.map((colour, at) => `${css(colour)} 0 ${(100 * (at + 1)) / colours.length}%`)})`;
  };
  if (data.fleet) return "#c9ccd4";
  if (arrays.labels) return stripes("right", last);
  if (data.part !== "nearest") return gradient(palette.ramp);
  const paleness = gradient([palette.source_paleness, 0].map((opacity) => [255, 255, 255, opacity]));
  return `${paleness}, ${stripes("bottom", arrays.nearest ? Math.min(catchments.length || 5, 5) : 1)}`;
}

element("help").textContent = helpWords(matchMedia("(pointer: coarse)").matches);
element("now").classList.toggle("verbatim", Boolean(data.trace)); // it starts with the method, as it is typed
element("time").ariaLabel = data.fleet ? "Tick" : data.trace ? "Expansions so far" : arrays.labels ? "Regions shown" : "Distance";
Object.assign(element("time"), { min: clock.start, max: clock.last, step: isWhole || data.fleet ? 1 : "any" });
element("time").style.setProperty("--ramp", sliderTrack());
element("time").oninput = ({ target }) => {
  const time = target.valueAsNumber, { start, last } = clock;
  setPlaying(false);
  clock.set(time > last - (last - start) * 1e-9 ? last : Math.max(time, start)); // a slider rounds its ends
};
element("play").onclick = () => setPlaying(!view.playing);
for (const [id, factor] of [["zoom-in", 1.5], ["zoom-out", 1 / 1.5]]) {
  element(id).onclick = ({ detail: clicks }) => (clicks ? zoom : zoomAboutCursor)(factor); // a key makes no clicks
}
element("fit").onclick = fit;
element("clear").onclick = () => {
  choose(null);
  canvas.focus({ preventScroll: true }); // the button is gone
};
for (const id of ["play", "time", "now"]) element(id).hidden = !canPlay;
new ResizeObserver(followResize).observe(canvas);
fit();
setPanel(panelOf(view.route[0] ?? routeEnds[0]?.start ?? data.sources?.[0] ?? (fleet.count ? cellOf(0, 0) : null) ?? [Math.floor(data.panels / 2) * rows]));
if (data.fleet) setTick(0);
document.body.dataset.ready = "true";
