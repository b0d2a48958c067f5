// What the user can do on the page.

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
  element("now").textContent = `${format(view.time)}: ${count} ${data.factor > 1 ? "squares" : "cells"}${isVolume ? " here" : ""}`;
  draw();
}

// What the slider and the button play: a fleet's ticks, or the wave.
const clock = data.fleet
  ? { start: 0, last: fleet.makespan, now: () => view.tick, set: setTick, milliseconds: Math.min(60000, 250 * fleet.makespan + 1) }
  : { start, last, now: () => view.time, set: setTime, milliseconds: isWhole ? Math.min(5000, 250 * last + 1) : 5000 };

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

function choose(cell) {
  if (data.fleet) return chooseAgent(cell);
  if (!cell || !arrays.distance) return;
  const distance = arrays.distance[cell[0] * cols + cell[1]], name = nameOf(cell);
  if (!arrays.back) {
    element("route").textContent = "This page holds no routes for single cells.";
    return;
  }
  view.route = distance >= first ? routeTo(cell) : [];
  view.isGivenRoute = false;
  view.hops = hopsOf(view.route);
  element("route").textContent = distance < first
    ? `No route reaches ${name}.`
    : `Route between ${nameOf(view.route[0])} and ${name}: ${view.route.length - 1} steps, cost ${format(distance)}`;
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
  const [row, col] = view.cursor ? placeOf(view.cursor).slice(-2) : [-down, -right];
  const cell = [view.panel * rows + Math.min(Math.max(row + down, 0), rows - 1), Math.min(Math.max(col + right, 0), cols - 1)];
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
canvas.onpointerleave = ({ pointerType }) => data.fleet && pointerType === "mouse" && point(null);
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
    ...(isVolume && { PageUp: () => setPanel(view.panel + stride), PageDown: () => setPanel(view.panel - stride) }),
  }[event.key];
  if (action && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    action();
  }
};

Object.assign(element("time"), { min: clock.start, max: clock.last, step: isWhole || data.fleet ? 1 : "any" });
element("time").style.setProperty("--ramp", data.fleet ? "#c9ccd4" : `linear-gradient(to right, ${palette.ramp.map(css)})`);
element("time").oninput = ({ target }) => {
  const time = target.valueAsNumber, { start, last } = clock;
  setPlaying(false);
  clock.set(time > last - (last - start) * 1e-9 ? last : Math.max(time, start)); // a slider rounds its ends
};
element("play").onclick = () => setPlaying(!view.playing);
element("zoom-in").onclick = () => zoom(1.5);
element("zoom-out").onclick = () => zoom(1 / 1.5);
element("fit").onclick = fit;
for (const id of ["play", "time", "now"]) element(id).hidden = !wave && !data.fleet;
new ResizeObserver(fit).observe(canvas);
fit();
setPanel(panelOf(view.route[0] ?? routeEnds[0]?.start ?? data.sources?.[0] ?? (fleet.count ? cellOf(0, 0) : null) ?? [Math.floor(data.panels / 2) * rows]));
if (data.fleet) {
  element("time").ariaLabel = "Tick";
  element("point-help").textContent = "Discs are agents, and squares their goals. Point at one for its route, and click or tap to keep it.";
  setTick(0);
}
document.body.dataset.ready = "true";
