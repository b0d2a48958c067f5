// One view of the map, with its caption: a search, or another kind of result.

import { withResult, withTrace } from "./layers.js";
import { mix } from "./shared/colours.js";
import { MapView } from "./shared/view.js";

export const FRONTIER = [255, 170, 187];
export const figure = (value) => value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 1 ? 3 : 2 });
const frontierOn = (terrain) => mix(FRONTIER, [0, 0, 0], terrain / 100); // dear ground still shows
const brief = (value) => String(Number(value.toFixed(Math.abs(value) < 100 ? 1 : 0)));

export class Panel {
  constructor(canvas, caption, ground) {
    Object.assign(this, { canvas, caption, view: new MapView(canvas, ground), result: {}, known: new Map() });
  }

  say(text, isFailure = false) {
    this.caption.textContent = text;
    this.caption.classList.toggle("failed", isFailure);
  }

  // `result` is one search of a path's reply, the whole reply of another view, or {} for the map alone.
  show(ground, result) {
    const { view } = this, { trace, distance, labels, mask, cells, points } = result;
    this.result = result;
    this.#learn(Infinity);
    const map = trace ? withTrace(ground, result) : distance || labels || mask ? withResult(ground, result) : ground;
    if (map !== view.map) view.setMap(map); // a drag on a large map redraws only the route
    view.setRoute(points?.map((point) => point.map(Math.round)) ?? cells ?? [], points);
  }

  // How many steps there are to play: expansions, or rings of a wave.
  get steps() {
    return this.result.trace?.cells.length ?? (this.result.distance ? Math.ceil(this.result.farthest / this.stride) : 0);
  }

  get stride() {
    const { farthest } = this.result;
    return farthest > 1000 || farthest < 5 ? farthest / 256 || 1 : 1;
  }

  seek(step) {
    this.#learn(step);
    this.view.setTime(step >= this.steps ? this.view.map.last : step * this.stride);
  }

  // What a search knew after so many expansions. `known` holds the frontier by cell, as places in the trace.
  #learn(step) {
    const { view, result: { trace, distance } } = this;
    this.step = Math.min(step, this.steps);
    this.known = new Map();
    for (let at = 0; at < (trace?.frontier.length ?? 0); at++) {
      if (trace.entered[at] <= this.step && this.step < trace.left[at]) this.known.set(trace.frontier[at], at);
    }
    view.tint = this.known.size ? (at) => (this.known.has(at) ? frontierOn(view.map.arrays.terrain?.[at] ?? 0) : null) : null;
    view.numbers = (at) => {
      const value = trace ? this.#standing(at)?.cost : distance?.[at] <= this.step * this.stride ? distance[at] : NaN;
      return Number.isFinite(value) ? brief(value) : null;
    };
  }

  #standing(at) {
    const { trace } = this.result, turn = this.view.map.arrays.turns?.[at], place = this.known.get(at);
    if (turn && turn <= this.step) return { name: `expansion ${figure(turn)}`, cost: trace.cost[turn - 1], estimate: trace.estimate?.[turn - 1] };
    if (place !== undefined) return { name: "on the frontier", cost: trace.frontierCost?.[place], estimate: trace.frontierEstimate?.[place] };
    return null;
  }

  // What the result says of an open cell.
  factsAt(at) {
    const { view, trace, distance, labels, mask } = this.result;
    if (trace) {
      const { name = "not reached", cost, estimate } = this.#standing(at) ?? {};
      const figures = [["cost so far", cost], ["estimate", estimate], ["total", cost + estimate]];
      return [name, ...figures.filter(([, value]) => Number.isFinite(value)).map(([noun, value]) => `${noun} ${figure(value)}`)];
    }
    if (mask) return [{ view: ["hidden", "in sight"], chokepoints: ["no chokepoint", "a chokepoint"] }[view][mask[at]]];
    if (!distance) return labels ? [`region ${labels[at]}`] : [];
    if (distance[at] === Infinity) return ["not reached"];
    return [`distance ${figure(distance[at])}`, ...(labels ? [`nearest to start ${labels[at] + 1}`] : [])];
  }
}
