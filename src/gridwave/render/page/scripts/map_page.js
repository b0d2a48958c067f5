// A saved map's page: what its controls do.

import { gradient, stripes } from "./colours.js";
import { readMap } from "./data.js";
import { bindKeys, element, pageData } from "./document.js";
import { factsOf, probeWords } from "./facts.js";
import { Fleet } from "./fleet.js";
import { attachGestures } from "./gestures.js";
import { keysOf, summaryOf } from "./legend.js";
import { MapView } from "./view.js";
import { counted, grouped } from "./words.js";

const map = await readMap(pageData()), { data, arrays, palette, rows, cols } = map;
const canvas = element("map"), view = new MapView(canvas, map), fleet = data.fleet && new Fleet(view);
const squareNoun = data.factor > 1 ? "square" : "cell", hasRoutes = Boolean(arrays.back);

// Time

// What the slider has counted.
function timeWords() {
  const squares = counted(view.reachedCount, squareNoun) + (data.panels > 1 ? " of this layer" : "");
  if (data.trace) return `${data.trace.method}: ${grouped(view.time)} of ${counted(map.last, data.trace.noun)} expanded`;
  if (arrays.labels) return `${grouped(view.time)} of ${counted(map.last, "region")}: ${squares}`;
  if (data.noun === "score") return `${squares} with a score up to ${map.amount(view.time)}`;
  return `Wave of distances: ${squares} within ${map.amount(view.time)}`;
}

function showSliders() {
  const tick = fleet && Math.floor(fleet.tick);
  element("time").value = fleet ? tick : view.time;
  element("now").textContent = element("time").ariaValueText = fleet ? `tick ${tick} of ${fleet.makespan}` : map.wave ? timeWords() : "";
  element("layer").value = map.layerOf(view.panel);
  element("layer-name").textContent = `layer ${map.layerOf(view.panel)} of 0–${data.fullShape[0] - 1}`;
}

function setTime(time) {
  view.setTime(time);
  showSliders();
}

// The details are those of the cell that the chosen agent is in.
function setTick(tick) {
  fleet.tick = tick;
  if (fleet.chosen !== null) fleet.follow();
  point(fleet.chosen === null ? view.cursor : fleet.placeNow(fleet.chosen).cell);
  showSliders();
}

function setPanel(panel) {
  view.setPanel(panel);
  showSliders();
  if (view.cursor) point(view.cursor);
}

// What the slider and the button play: a fleet's ticks, or the wave.
const clock = fleet
  ? { start: 0, last: fleet.makespan, now: () => fleet.tick, set: setTick, milliseconds: Math.min(60000, 250 * fleet.makespan + 1) }
  : { start: map.start, last: map.last, now: () => view.time, set: setTime, milliseconds: map.isWhole ? Math.min(5000, 250 * map.last + 1) : 5000 };
const canPlay = clock.last > clock.start;
let frame = 0; // the next that is to be played

function setPlaying(playing) {
  const { start, last, now, set, milliseconds } = clock;
  cancelAnimationFrame(frame);
  frame = 0;
  element("play").textContent = playing ? "Pause" : "Play";
  const from = now() < last ? now() : start, began = performance.now();
  const tick = () => {
    set(Math.min(last, from + ((performance.now() - began) / milliseconds) * (last - start)));
    if (now() < last) frame = requestAnimationFrame(tick);
    else setPlaying(false);
  };
  if (playing) tick();
  else if (fleet) setTick(Math.round(fleet.tick)); // so that no agent is left between cells
}

// Pointing and choosing

function point(cell) {
  view.cursor = cell;
  element("cell").textContent = cell ? factsOf(map, cell).join(" · ") : "";
  if (fleet) {
    fleet.pointed = fleet.chosen === null ? fleet.agentAt(cell) : null;
    element("route").textContent = fleet.shown === null ? "" : fleet.describe(fleet.shown);
  }
  view.draw();
}

function chooseAgent(agent) {
  fleet.chosen = agent;
  element("clear").hidden = agent === null;
  if (agent !== null) return setTick(fleet.tick);
  fleet.pointed = null;
  element("route").textContent = "";
  view.draw();
}

// Picks a cell's route, or an agent. Picking the same again, or nothing, clears it.
function choose(cell) {
  if (fleet) {
    const agent = fleet.agentAt(cell);
    chooseAgent(agent === fleet.chosen ? null : agent);
    element("agent").value = fleet.chosen ?? "";
  } else if (arrays.distance) {
    const route = cell && hasRoutes && arrays.distance[map.numberOf(cell)] >= map.first ? map.routeTo(cell) : [];
    view.probe = cell && `${cell}` !== `${view.probe?.cell}` ? { cell, route, hops: map.hopsOf(route) } : null;
    element("route").textContent = view.probe ? probeWords(map, view.probe) : "";
    element("clear").hidden = !view.probe;
    view.draw();
  }
}

// Long details grow over the map, which then moves to keep their cell in sight.
function uncoverCursor() {
  const [box, details] = [canvas, element("readout").firstElementChild].map((each) => each.getBoundingClientRect());
  const covered = details.left < box.right ? box.bottom - details.top : 0;
  if (view.cursor && covered > 0) view.reveal(view.cursor, Math.min(covered, box.height - 24));
}

function zoomAboutCursor(factor) {
  if (!view.cursor) return view.zoom(factor);
  view.zoom(factor, view.onScreen(view.cursor));
  view.reveal(view.cursor);
}

// The cursor first appears in the map's corner, or in the middle of a view that the user chose.
function moveCursor(down, right) {
  let cell = (!view.isFitted && view.cellAt(...view.middle)) || [view.panel * rows, 0];
  if (view.cursor) {
    const [row, col] = map.placeOf(view.cursor).slice(-2);
    cell = [view.panel * rows + Math.min(Math.max(row + down, 0), rows - 1), Math.min(Math.max(col + right, 0), cols - 1)];
  }
  view.reveal(cell);
  point(cell);
}

function tap(cell) {
  point(cell);
  choose(cell);
  uncoverCursor();
}

attachGestures(view, { point, tap });
canvas.onpointerleave = ({ pointerType }) => fleet?.chosen === null && pointerType === "mouse" && point(null);

const stride = (event) => (event.shiftKey ? 10 : 1);
bindKeys({
  ArrowUp: (event) => moveCursor(-stride(event), 0), ArrowDown: (event) => moveCursor(stride(event), 0),
  ArrowLeft: (event) => moveCursor(0, -stride(event)), ArrowRight: (event) => moveCursor(0, stride(event)),
  Enter: () => view.cursor && choose(view.cursor), Escape: () => choose(null),
  "+": () => zoomAboutCursor(1.5), "=": () => zoomAboutCursor(1.5), "-": () => zoomAboutCursor(1 / 1.5), 0: () => view.fit(),
  ...(canPlay && { " ": () => setPlaying(!frame) }),
  ...(data.panels > 1 && { PageUp: (event) => setPanel(view.panel + stride(event)), PageDown: (event) => setPanel(view.panel - stride(event)) }),
});

// The rest of the page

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
  if (fleet) return "#c9ccd4";
  if (arrays.labels) return stripes("right", palette.areas.slice(0, map.last));
  if (data.part !== "nearest") return gradient(palette.ramp);
  const paleness = gradient([palette.source_paleness, 0].map((opacity) => [255, 255, 255, opacity]));
  return `${paleness}, ${stripes("bottom", palette.areas.slice(0, arrays.nearest ? Math.min(data.catchments.length || 5, 5) : 1))}`;
}

element("summary").textContent = summaryOf(map);
for (const { name, background } of keysOf(map)) {
  const key = element("keys").appendChild(document.createElement("span"));
  key.textContent = name;
  key.style.setProperty("--key", background);
}
element("notice").textContent = data.notice;
element("help").textContent = helpWords(matchMedia("(pointer: coarse)").matches);
element("now").classList.toggle("verbatim", Boolean(data.trace)); // it starts with the method, as it is typed
element("time").ariaLabel = data.fleet ? "Tick" : data.trace ? "Expansions so far" : arrays.labels ? "Regions shown" : data.noun === "score" ? "Score" : "Distance";
Object.assign(element("time"), { min: clock.start, max: clock.last, step: map.isWhole || data.fleet ? 1 : "any" });
element("time").style.setProperty("--ramp", sliderTrack());
element("time").oninput = ({ target }) => {
  const time = target.valueAsNumber, { start, last } = clock;
  setPlaying(false);
  clock.set(time > last - (last - start) * 1e-9 ? last : Math.max(time, start)); // a slider rounds its ends
};
element("play").onclick = () => setPlaying(!frame);
for (const [id, factor] of [["zoom-in", 1.5], ["zoom-out", 1 / 1.5]]) {
  element(id).onclick = ({ detail: clicks }) => (clicks ? view.zoom(factor) : zoomAboutCursor(factor)); // a key makes no clicks
}
element("fit").onclick = () => view.fit();
element("clear").onclick = () => {
  choose(null);
  canvas.focus({ preventScroll: true }); // the button is gone
};
for (const id of ["play", "time", "now"]) element(id).hidden = !canPlay;
Object.assign(element("layer"), { min: map.layerOf(0), max: map.layerOf(data.panels - 1), step: data.every });
element("layer").oninput = ({ target }) => setPanel((target.valueAsNumber - map.layerOf(0)) / data.every);
element("layer-before").onclick = () => setPanel(view.panel - 1);
element("layer-after").onclick = () => setPanel(view.panel + 1);
element("layers").hidden = data.panels === 1;
element("finder").hidden = !fleet;
if (fleet) Object.assign(element("agent"), { max: fleet.count - 1, placeholder: `0–${fleet.count - 1}` });
element("agent").oninput = ({ target }) => chooseAgent(target.value && target.validity.valid ? target.valueAsNumber : null);

const firstCell = map.route[0] ?? map.routeEnds[0]?.start ?? data.sources[0] ?? (fleet?.count ? fleet.cellOf(0, 0) : null);
if (data.panels > 1) view.setPanel(firstCell ? map.panelOf(firstCell) : Math.floor(data.panels / 2));
showSliders();
view.fit();
document.body.dataset.ready = "true";
