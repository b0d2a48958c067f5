// The map on the page: its one or two panels, its pins, and the words about them.

import { isSame } from "./drawing.js";
import { FRONTIER, Panel, figure } from "./panel.js";
import { Player } from "./player.js";
import { css, gradient } from "./shared/colours.js";

const element = (id) => document.getElementById(id);
const PATIENCE = 50; // milliseconds

const effortOf = ({ method, explored }) => (explored ? ` The search, ${method}, expanded ${figure(explored)}.` : "");

function captionOf({ method, found, why, cost, explored }) {
  const caption = `${method}: ${found ? `cost ${figure(cost)}` : "no path"}, ${figure(explored)} expanded`;
  return found ? caption : `${caption}. ${why}`;
}

export class Board {
  constructor({ palette, keys }, map) {
    Object.assign(this, { palette, keys, cursor: null, ends: [], wet: [] });
    this.setMap(map, []);
    this.panels = [["map", "summary"], ["second-map", "second-summary"]].map((ids) => new Panel(...ids.map(element), this.ground));
    this.player = new Player((step) => {
      for (const panel of this.shown) panel.seek(step);
      this.#describe();
    });
    this.panels.forEach(({ view }, index) => {
      view.overlays.push(() => this.#drawWet(view));
      view.onmove = () => {
        const other = this.panels[1 - index].view;
        if (this.shown.length > 1) Object.assign(other, { scale: view.scale, x: view.x, y: view.y, isFitted: view.isFitted }).redraw();
      };
    });
  }

  get shown() {
    return this.panels.slice(0, element("second").hidden ? 1 : 2);
  }

  // `edits` are those that the map includes.
  setMap(map, edits) {
    Object.assign(this, { map, ground: map.ground, dry: new Set(edits) });
  }

  indexOf = ([row, col]) => row * this.map.shape[1] + col;
  isOpen = (cell) => this.ground.arrays.open[this.indexOf(cell)] > 0;
  #keyColour = (key) => this.palette.agents[1 + (Math.max(0, this.keys.indexOf(key)) % (this.palette.agents.length - 1))];

  // Shows a drawing at once, without waiting for the server.
  sketch({ edits, starts, goals }, viewName) {
    const pinsOf = (kind, cells, letter, colour) =>
      cells.map((cell, index) => ({ kind, index, cell, colour, text: cells.length > 1 ? `${letter}${index + 1}` : letter }));
    const startCount = { view: 1, regions: 0 }[viewName];
    this.ends = [
      ...pinsOf("starts", starts.slice(0, startCount), "S", this.palette.mark),
      ...pinsOf("goals", ["path", "chokepoints"].includes(viewName) ? goals : [], "G", this.palette.route),
    ];
    this.wet = edits.filter((edit) => !this.dry.has(edit));
    const locks = this.map.locks.map(({ cell, key, isDoor }) => ({ cell, text: isDoor ? key.toUpperCase() : key, colour: this.#keyColour(key), isSquare: isDoor }));
    for (const { view } of this.panels) view.pins = [...locks, ...this.ends];
    this.#redraw();
  }

  // Drawing a large map would hold up an answer that is about to come, and that draws it anyway.
  #redraw() {
    const redraw = () => {
      this.timer = null;
      for (const { view } of this.shown) view.redraw();
    };
    if (element("stage").ariaBusy === "true") this.timer ??= setTimeout(redraw, PATIENCE);
    else redraw();
  }

  #drawWet(view) {
    const { wall, floor, terrain } = this.palette;
    for (const { paint, value, cells } of this.wet) {
      view.pen.fillStyle = css({ wall, open: floor, cost: terrain[2] }[paint] ?? this.#keyColour(value));
      for (const cell of cells) {
        view.outline(cell);
        view.pen.fill();
      }
    }
  }

  // `reply` is the server's, or { error }.
  show(reply) {
    clearTimeout(this.timer);
    this.timer = null;
    const results = reply.error ? [{}] : (reply.searches ?? [reply]);
    if (!reply.error) element("second").hidden = results.length < 2;
    this.shown.forEach((panel, index) => {
      const result = results[index] ?? {};
      panel.show(this.ground, result);
      if (results.length > 1) panel.say(captionOf(result), !result.found);
      else if (reply.error) panel.say(index ? "" : reply.error, true);
      else panel.say(reply.summary + effortOf(result), result.found === false);
    });
    this.player.load(Math.max(...this.shown.map(({ steps }) => steps)));
    element("python").textContent = reply.python ?? "";
    this.#showLegend(results[0]);
    this.#describe();
  }

  #showLegend({ view, trace, mask }) {
    const { ramp, terrain } = this.palette, { cost, costSpan } = this.map;
    const keys = [
      trace && ["expanded, first to last", gradient(ramp), 36],
      trace?.frontier.length && ["frontier", css(FRONTIER)],
      view === "field" && ["near to far", gradient(ramp), 36],
      mask && [view === "view" ? "in sight" : "chokepoint", css([...this.palette.mask, 0.5])],
      cost && costSpan[1] > costSpan[0] && [`cost ${costSpan.map(figure).join(" to ")}`, gradient(terrain), 36],
    ];
    element("legend").replaceChildren(...keys.filter(Boolean).map(([textContent, swatch, width = 11]) => {
      const key = Object.assign(document.createElement("span"), { textContent });
      key.style.cssText = `--swatch: ${swatch}; --wide: ${width}px`;
      return key;
    }));
  }

  // The start or goal on a cell or, if cells are small, within `reach` pixels of it.
  endNear(cell, reach) {
    const { view } = this.panels[0], [x, y] = view.onScreen(cell);
    const gap = (end) => Math.hypot(view.onScreen(end.cell)[0] - x, view.onScreen(end.cell)[1] - y);
    return this.ends.filter((end) => gap(end) <= reach).sort((one, other) => gap(one) - gap(other))[0];
  }

  point(cell, panel = this.panels[0]) {
    [this.cursor, this.pointed] = [cell, panel];
    for (const { view } of this.panels) view.cursor = cell;
    this.#redraw();
    this.#describe();
  }

  #describe() {
    const { step, steps } = this.player, [first] = this.panels, { trace, noTrace, farthest } = first.result;
    const reach = () => `out to ${figure(Math.min(farthest, step * first.stride))}`;
    element("now").textContent = !steps ? "" : farthest === undefined ? `step ${figure(step)} of ${figure(steps)}` : reach();
    const hint = noTrace ?? (Number.isFinite(trace?.cost[0]) ? "Point at a cell for its cost so far and its estimate." : "Point at a cell for its details.");
    element("readout").textContent = this.cursor ? `(${this.cursor.join(", ")}): ${this.#factsOf(this.cursor).join(" · ")}` : hint;
  }

  #factsOf(cell) {
    const { cost, locks } = this.map, { heights } = this.ground.arrays, at = this.indexOf(cell), lock = locks.find((each) => isSame(each.cell, cell));
    if (!this.isOpen(cell) && !lock) return [this.ground.arrays.unknownWalls?.[at] ? "unknown, so taken for a wall" : "wall"];
    const ground = [
      lock && (lock.isDoor ? `door for key ${lock.key}` : `key ${lock.key}`),
      cost && `ground costs ${figure(cost[at])}`,
      heights && `height ${figure(heights[at])}`,
    ];
    const facts = [...(this.shown.includes(this.pointed) ? this.pointed : this.panels[0]).factsAt(at), ...ground.filter(Boolean)];
    return facts.length ? facts : ["open"];
  }
}
