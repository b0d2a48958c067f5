// A fleet on a view. An agent is a disc, and its goal a square of the same colour.

import { css } from "./colours.js";
import { inRows } from "./packing.js";
import { alongArc, pastEdge } from "./shapes.js";

const LINK = 1, WRAP = 2; // kinds of step

export class Fleet {
  tick = 0;
  pointed = null;
  chosen = null;

  constructor(view) {
    const { data: { fleet }, arrays } = view.map;
    Object.assign(this, fleet, { view, arrays, agents: [...Array(fleet.count).keys()], inks: inRows(arrays.agentInks, 3) });
    view.overlays.push(() => this.#drawFleet());
  }

  get shown() {
    return this.chosen ?? this.pointed;
  }

  get #radius() {
    return Math.max(0.4 * this.view.scale, this.count <= this.few ? 8 : this.count <= this.mostRoutes ? 4 : 2);
  }

  cellOf(agent, tick) {
    const at = 2 * (Math.min(tick, this.makespan) * this.count + agent);
    return [this.arrays.plan[at], this.arrays.plan[at + 1]];
  }

  // Where an agent is on the screen, a share of the way through its step from a tick, and the cell that it is nearer.
  #placeInStep(agent, tick, share) {
    const { view } = this, kind = this.arrays.stepKinds[tick * this.count + agent];
    const ends = [this.cellOf(agent, tick), this.cellOf(agent, tick + 1)], [from, to] = ends.map(view.onScreen);
    const [cell, other] = share < 0.5 ? ends : ends.reverse();
    if (kind === LINK) return { cell, spot: alongArc(from, to, view.map.data.bend, share) };
    if (kind === WRAP) return { cell, spot: pastEdge(view, cell, other, view.onScreen(cell), Math.min(share, 1 - share)) };
    return { cell, spot: from.map((part, axis) => part + (to[axis] - part) * share) };
  }

  placeNow(agent) {
    return this.#placeInStep(agent, Math.floor(this.tick), this.tick % 1);
  }

  // The agent whose disc or goal is nearest a cell, if a fingertip could reach it. A disc lies over a goal.
  agentAt(cell) {
    if (!cell) return null;
    const { isShown, onScreen, scale } = this.view, [x, y] = onScreen(cell);
    const goalOf = (agent, goal = this.cellOf(agent, this.makespan)) => ({ cell: goal, spot: onScreen(goal) });
    let [nearest, least] = [null, Math.max(0.55 * scale, 12)];
    for (const placeOf of [(agent) => this.placeNow(agent), goalOf]) {
      for (const agent of this.agents) {
        const { cell: own, spot } = placeOf(agent), gap = Math.hypot(spot[0] - x, spot[1] - y);
        if (isShown(own) && gap < least) [nearest, least] = [agent, gap];
      }
    }
    return nearest;
  }

  describe(agent) {
    const [start, goal] = [0, this.makespan].map((tick) => this.view.map.nameOf(this.cellOf(agent, tick)));
    return `Agent ${agent}: ${start} to ${goal}, arrives at tick ${this.arrays.arrivals[agent]}`;
  }

  // Keeps the chosen agent in view, and clear of the edges, from layer to layer.
  follow() {
    const { view } = this, { cell, spot } = this.placeNow(this.chosen);
    if (!view.isShown(cell)) view.setPanel(view.map.panelOf(cell));
    if (view.isFitted) return;
    const [right, down] = view.size.map((length, axis) => Math.min(Math.max(spot[axis], 0.2 * length), 0.8 * length) - spot[axis]);
    if (right || down) view.pan(right, down);
  }

  #drawAgentRoute(agent, width, aside = 0) {
    const { arrays, view: { pen, isShown } } = this;
    const [here, elsewhere] = [new Path2D(), new Path2D()];
    for (let tick = 0; tick < arrays.arrivals[agent]; tick++) {
      const pieces = arrays.stepKinds[tick * this.count + agent] === LINK ? 8 : 1;
      for (const [from, to] of [[0, 0.4999], [0.5, 1]]) { // each half of a step belongs to one cell
        for (let piece = 0; piece <= pieces; piece++) {
          const { cell, spot: [x, y] } = this.#placeInStep(agent, tick, from + ((to - from) * piece) / pieces);
          (isShown(cell) ? here : elsewhere)[piece ? "lineTo" : "moveTo"](x + aside, y + aside);
        }
      }
    }
    pen.lineCap = "round";
    for (const [shape, opacity] of [[elsewhere, 0.25], [here, 1]]) {
      [pen.strokeStyle, pen.lineWidth] = [css([...this.inks[agent], opacity]), width];
      pen.stroke(shape);
    }
  }

  #drawGoal(agent, radius) {
    const { pen, isShown, onScreen } = this.view;
    const goal = this.cellOf(agent, this.makespan), [x, y] = onScreen(goal), half = 1.1 * radius;
    if (!isShown(goal)) return;
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [css([...this.inks[agent], 0.2]), css(this.inks[agent]), Math.max(1, half / 7)];
    pen.fillRect(x - half, y - half, 2 * half, 2 * half);
    pen.strokeRect(x - half, y - half, 2 * half, 2 * half);
  }

  // An agent in another layer is a small shadow.
  #drawAgent(agent, radius) {
    const { pen, isShown, map: { palette } } = this.view;
    const { cell, spot } = this.placeNow(agent), ink = this.inks[agent], isHere = isShown(cell);
    if (!isHere && this.count > this.mostRoutes && agent !== this.shown) return;
    pen.beginPath();
    pen.arc(...spot, isHere ? radius : radius / 2, 0, 2 * Math.PI);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [css([...ink, isHere ? 1 : 0.4]), css(palette.wall), Math.min(1, radius / 6)];
    pen.fill();
    if (!isHere) return;
    pen.stroke();
    const size = 2 * radius * Math.min(0.65, 1.3 / String(this.count - 1).length);
    if (size < 8) return;
    [pen.font, pen.textAlign, pen.textBaseline] = [`${size}px system-ui, sans-serif`, "center", "middle"];
    pen.fillStyle = 0.299 * ink[0] + 0.587 * ink[1] + 0.114 * ink[2] > 135 ? css(palette.wall) : "#fff";
    pen.fillText(agent, ...spot);
  }

  #drawFleet() {
    const { view } = this, { pen } = view;
    const radius = this.#radius, shown = this.shown, width = Math.max(1.5, Math.min(4, radius / 5));
    pen.save();
    pen.globalAlpha = shown === null ? 1 : 0.45;
    if (this.count <= this.few && shown === null) {
      for (const agent of this.agents) this.#drawAgentRoute(agent, width, (agent - (this.count - 1) / 2) * Math.min(width, (0.5 * view.scale) / this.count));
    }
    for (const agent of this.agents) this.#drawGoal(agent, radius);
    for (const agent of this.agents) this.#drawAgent(agent, radius);
    pen.globalAlpha = 1;
    if (shown !== null) {
      this.#drawAgentRoute(shown, Math.max(3, 2 * width));
      this.#drawGoal(shown, Math.max(radius, 7));
      this.#drawAgent(shown, Math.max(radius, 11));
    }
    pen.restore();
  }
}
