// Several searches on one slider. Each has a picture of all that it explored, and the turn at which each pixel appears.

import { gradient } from "./colours.js";
import { bindKeys, element, pageData } from "./document.js";
import { unpack } from "./packing.js";
import { counted, grouped } from "./words.js";

const data = pageData(), main = element("searches"), slider = element("time"), button = element("play");
const lastTurn = Math.max(1, ...data.searches.map(({ count }) => count));
const PLAY_MS = Math.min(8000, 150 * lastTurn), NARROWEST = 165, GAP = 14;

async function picture(address) {
  const image = new Image();
  image.src = address;
  await image.decode();
  return image;
}

// Adds a search's panel, and returns a function that shows it after so many expansions.
async function addPanel(search) {
  const figure = main.appendChild(element("search").content.firstElementChild.cloneNode(true));
  const part = (selector) => figure.querySelector(selector), canvas = part("canvas");
  const [bare, explored, route] = await Promise.all([search.bare, search.explored, search.route].map(picture));
  const turns = await unpack(search.turns), { width, height } = bare;
  const pen = Object.assign(canvas, { width, height }).getContext("2d", { willReadFrequently: true });
  const [before, after] = [bare, explored].map((image) => {
    pen.drawImage(image, 0, 0);
    return new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer);
  });
  const frame = pen.createImageData(width, height), pixels = new Uint32Array(frame.data.buffer);
  part("h2").textContent = search.method;
  part(".cost").textContent = search.outcome;
  canvas.setAttribute("aria-label", `The map, shaded where ${search.method} has searched`);
  let shown;
  return (turn) => {
    const done = Math.min(turn, search.count), isFinished = done === search.count;
    if (done === shown) return;
    shown = done;
    for (let at = 0; at < pixels.length; at++) pixels[at] = turns[at] <= done ? after[at] : before[at];
    pen.putImageData(frame, 0, 0);
    if (isFinished) pen.drawImage(route, 0, 0);
    figure.classList.toggle("finished", isFinished);
    part(".count").textContent = `${counted(done, search.unit)} expanded`;
    part(".bar div").style.clipPath = `inset(0 ${100 - (100 * done) / lastTurn}% 0 0)`;
  };
}

// As many across as makes the maps largest with all in view. If they would be too small to read, they scroll, at least two across.
function layOut() {
  const { width, height } = main.querySelector("canvas"), count = data.searches.length;
  const choices = Array.from({ length: count }, (_, at) => {
    const across = at + 1, down = Math.ceil(count / across);
    const byWidth = (main.clientWidth + GAP) / across - GAP;
    const byHeight = (heading) => (((main.clientHeight + GAP) / down - GAP - heading) * width) / height;
    const fitted = Math.min(byWidth, byHeight(40));
    return { across, byWidth, fitted: fitted > 400 ? fitted : Math.min(byWidth, byHeight(54)) };
  });
  const best = choices.reduce((one, other) => (other.fitted > one.fitted ? other : one));
  const scrolled = choices.findLast(({ across, byWidth }) => across <= 2 || byWidth >= 2 * NARROWEST);
  const [across, size] = best.fitted >= NARROWEST ? [best.across, best.fitted] : [scrolled.across, scrolled.byWidth];
  main.style.setProperty("--across", across);
  main.style.setProperty("--width", `${Math.floor(size)}px`);
}

const panels = await Promise.all(data.searches.map(addPanel));
const clock = (turn) => `${grouped(turn)} of ${counted(lastTurn, "expansion")}`;
let playing = null;

function show(turn) {
  slider.value = turn;
  slider.setAttribute("aria-valuetext", (element("now").textContent = clock(turn)));
  for (const panel of panels) panel(turn);
}

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  button.textContent = "Play";
}

function play() {
  const from = slider.valueAsNumber % lastTurn, began = performance.now();
  button.textContent = "Pause";
  (function step() {
    show(Math.min(lastTurn, from + Math.floor(((performance.now() - began) / PLAY_MS) * lastTurn)));
    if (slider.valueAsNumber < lastTurn) playing = requestAnimationFrame(step);
    else pause();
  })();
}

const toggle = () => (playing === null ? play() : pause());
button.addEventListener("click", toggle);
slider.addEventListener("input", () => {
  pause();
  show(slider.valueAsNumber);
});
bindKeys({ " ": toggle });

document.body.style.setProperty("--ramp", gradient(data.ramp));
element("note").textContent = data.note;
element("notes").textContent = data.notes.join(" ");
slider.max = lastTurn;
show(lastTurn);
// The clock is now at its widest. If it shrank, the slider would move under the finger.
element("now").style.minWidth = `${element("now").offsetWidth + 1}px`;
layOut();
new ResizeObserver(() => requestAnimationFrame(layOut)).observe(main);
document.body.dataset.ready = "";
