// A map on a canvas: what part of it is in view, and the order in which things are drawn.

import { drawCells, drawJumpPoints, drawHalos, drawNumbers, numbersInView } from "./cells.js";
import { colourPanel, css, pixel } from "./colours.js";
import { drawMarks, drawPoints } from "./overlays.js";
import { drawEnds, drawLines, drawProbe, drawRoute, drawTraffic } from "./routes.js";
import { spot } from "./shapes.js";
import { drawFences, drawLinks } from "./strokes.js";
import { drawBorders, drawSymbols } from "./symbols.js";

export class MapView {
  scale = 1; // pixels to a cell
  x = 0; // where the map's corner is on the canvas
  y = 0;
  isFitted = true;
  panel = 0;
  cursor = null;
  probe = null; // or { cell, route, hops }: a second route, which is empty if there is none
  lines = []; // each is { cells, colour, width?, isDashed? }
  pins = []; // each is { cell, text, colour, isSquare?, radius? }
  overlays = []; // functions that draw on the view, last of all
  tint = null; // a function from a cell's number to a colour in place of its own, or null
  numbers = null; // a function from a cell's number to its text, or null
  onmove = null;
  #colours;
  #picture;
  #pixels;
  #middle;
  #frame = 0;

  constructor(canvas, map) {
    Object.assign(this, { canvas, pen: canvas.getContext("2d") });
    this.setMap(map);
    new ResizeObserver(() => this.#followResize()).observe(canvas);
  }

  // What is shown

  // A map of the same shape keeps the zoom and the pan.
  setMap(map, time = map.last) {
    const isAlike = `${this.map?.data.fullShape},${this.map?.data.shape}` === `${map.data.fullShape},${map.data.shape}`;
    Object.assign(this, { map, time, route: map.route, routePoints: map.routePoints, hops: new Set(map.data.hops), probe: null });
    if (!isAlike) {
      Object.assign(this, { sheet: new OffscreenCanvas(map.cols, map.rows), isFitted: true, panel: 0, cursor: null });
      this.#picture = new ImageData(map.cols, map.rows);
      this.#pixels = new Uint32Array(this.#picture.data.buffer);
    }
    if (this.isFitted) this.#fitFrame();
    this.setPanel(this.panel);
  }

  setPanel(panel) {
    const { map } = this;
    this.panel = Math.min(Math.max(panel, 0), map.data.panels - 1);
    this.cursor &&= [this.panel * map.rows + (this.cursor[0] % map.rows), this.cursor[1]];
    this.#colours = colourPanel(map, this.panel);
    this.setTime(this.time);
  }

  // Colours the cells that the wave has reached by then. `reachedCount` says how many they are.
  setTime(time) {
    const { wave, first, isWhole } = this.map, { bare, full } = this.#colours, pixels = this.#pixels, { tint } = this;
    const now = (this.time = isWhole ? Math.floor(time) : time);
    let count = 0;
    for (let own = 0, at = this.panel * pixels.length; own < pixels.length; own++, at++) {
      const isReached = wave !== undefined && wave[at] >= first && wave[at] <= now, colour = tint?.(at);
      pixels[own] = colour ? pixel(colour) : isReached ? full[own] : bare[own];
      count += isReached;
    }
    this.reachedCount = count;
    this.sheet.getContext("2d").putImageData(this.#picture, 0, 0);
    this.draw();
  }

  setRoute(cells, points) {
    Object.assign(this, { route: cells, routePoints: points, hops: this.map.hopsOf(cells) });
    this.draw();
  }

  // Colours one cell, until the next map is set.
  paint([row, col], colour) {
    const top = row % this.map.rows, own = this.map.numberOf([top, col]);
    this.#pixels[own] = this.#colours.bare[own] = this.#colours.full[own] = pixel(colour);
    this.sheet.getContext("2d").putImageData(this.#picture, 0, 0, col, top, 1, 1);
    this.redraw();
  }

  colourOf([row, col]) {
    const own = this.map.numberOf([row % this.map.rows, col]);
    return this.#picture.data.slice(4 * own, 4 * own + 3);
  }

  get isDone() {
    return this.time >= this.map.last;
  }

  get showsNumbers() {
    return this.scale >= 24;
  }

  get showsHexes() {
    return this.map.isHex && this.scale >= 8;
  }

  // Between cells and pixels

  get size() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  get middle() {
    return this.size.map((length) => length / 2);
  }

  isShown = (cell) => this.map.panelOf(cell) === this.panel;

  onScreen = (cell) => {
    const [x, y] = this.map.centre(cell);
    return [x * this.scale + this.x, y * this.scale + this.y];
  };

  cellAt(x, y) {
    const { map } = this, place = [(x - this.x) / this.scale, (y - this.y) / this.scale];
    const [row, col] = this.showsHexes ? map.hexAt(...place) : map.brickAt(...place);
    return row >= 0 && row < map.rows && col >= 0 && col < map.cols ? [this.panel * map.rows + row, col] : null;
  }

  // The rows in view, and the columns, each as the first and one past the last.
  get ranges() {
    const { map, scale, size } = this;
    const range = (offset, length, step, count) => [
      Math.max(0, Math.floor(-offset / scale / step) - 1),
      Math.min(count, Math.ceil((length - offset) / scale / step) + 1),
    ];
    return [range(this.y, size[1], map.tall, map.rows), range(this.x, size[0], map.wide, map.cols)];
  }

  *visibleCells() {
    const [[top, bottom], [left, right]] = this.ranges;
    for (let row = top; row < bottom; row++) for (let col = left; col < right; col++) yield [this.panel * this.map.rows + row, col];
  }

  // Starts a path round a cell.
  outline(cell) {
    const { pen, map: { isHex, byCols, wide, tall } } = this, [x, y] = this.onScreen(cell), sides = isHex ? 6 : 4;
    const radius = this.scale / (isHex ? Math.sqrt(3) : Math.SQRT2);
    pen.beginPath();
    for (let side = 0; side < sides; side++) {
      const angle = ((side + (byCols ? 0 : 0.5)) * 2 * Math.PI) / sides;
      pen.lineTo(x + radius * Math.cos(angle) * (isHex ? 1 : wide), y + radius * Math.sin(angle) * (isHex ? 1 : tall));
    }
    pen.closePath();
  }

  // Zooming and panning

  #fittedScale() {
    const margin = 8; // for the dot on a route's end
    return Math.min(...this.size.map((length, axis) => Math.max(length - 2 * margin, 1) / this.map.extent[axis]), 96);
  }

  #fitFrame() {
    this.#middle = this.middle;
    this.scale = this.#fittedScale();
    [this.x, this.y] = this.#middle.map((middle, axis) => middle - (this.map.extent[axis] * this.scale) / 2);
    this.isFitted = true;
  }

  // A view that the user chose keeps its scale, and what is in its middle.
  #followResize() {
    if (this.isFitted) return this.fit();
    const before = this.#middle, middle = (this.#middle = this.middle);
    this.pan(middle[0] - before[0], middle[1] - before[1]);
  }

  fit() {
    this.#fitFrame();
    this.draw();
    this.onmove?.();
  }

  pan(right, down) {
    Object.assign(this, { x: this.x + right, y: this.y + down, isFitted: false });
    this.draw();
    this.onmove?.();
  }

  zoom(factor, [x, y] = this.middle) {
    const least = Math.min(0.1, this.#fittedScale() / 2);
    factor = Math.min(Math.max(this.scale * factor, least), 200) / this.scale;
    this.scale *= factor;
    this.pan((this.x - x) * (factor - 1), (this.y - y) * (factor - 1));
  }

  // Pans no further than it takes to have all of a cell in view, above any pixels that are `covered` at the bottom.
  reveal(cell, covered = 0) {
    const lengths = [this.size[0], this.size[1] - covered];
    const [right, down] = this.onScreen(cell).map((place, axis) => {
      const half = Math.min([this.map.wide, this.map.tall][axis] * this.scale, lengths[axis]) / 2;
      return Math.min(Math.max(place, half), lengths[axis] - half) - place;
    });
    if (right || down) this.pan(right, down);
  }

  // Drawing

  // Draws at the next frame, however often it is asked to.
  redraw() {
    this.#frame ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    const { canvas, pen, map } = this, density = window.devicePixelRatio, numbers = numbersInView(this);
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    [canvas.width, canvas.height] = this.size.map((length) => length * density);
    pen.scale(density, density);
    pen.lineJoin = "round";
    drawCells(this);
    drawBorders(this);
    if (map.arrays.fenced) drawFences(this);
    drawLinks(this);
    drawJumpPoints(this);
    drawHalos(this, numbers); // under the routes, which they would break
    if (!this.showsNumbers) for (const source of map.data.sources) spot(this, source, css(map.palette.wall), "#fff");
    if (this.isDone) drawTraffic(this);
    drawLines(this);
    if (this.probe?.route.length) drawProbe(this);
    if (this.route.length) (this.isDone ? drawRoute : drawEnds)(this); // so that a search is seen to head for its goal
    drawNumbers(this, numbers);
    drawPoints(this);
    drawMarks(this);
    drawSymbols(this);
    if (this.cursor) {
      this.outline(this.cursor);
      [pen.strokeStyle, pen.lineWidth] = [css(map.palette.route), 2];
      pen.stroke();
    }
    for (const overlay of this.overlays) overlay(this);
    Object.assign(canvas.dataset, { scale: this.scale, x: this.x, y: this.y });
  }
}
