// What is drawn: a map, and a result on it. Nothing here knows of a canvas.

import { Layout } from "./layout.js";
import { inRows, unpack } from "./packing.js";
import { brief, withUnit } from "./words.js";

const DEFAULTS = {
  panels: 1, firstLayer: 0, every: 1, factor: 1, proportions: [1, 1], stagger: [false, false], shifts: [0, 0], wrap: [false, false],
  part: "distance", noun: "distance", boldWidth: 0, sources: [], catchments: [], closures: [], locks: [], marks: [], lines: [],
};

// The map that `description_of` describes.
export async function readMap({ arrays: parcels, ...data }) {
  const arrays = Object.fromEntries(await Promise.all(Object.entries(parcels).map(async ([name, parcel]) => [name, await unpack(parcel)])));
  if (arrays.rises) arrays.distance = summed(data, arrays.rises, arrays.back);
  // A route and a plan come as moves, which compress better than cells.
  for (const [moves, width] of [[arrays.route, 2], [arrays.plan, 2 * data.fleet?.count]]) {
    for (let i = width; i < moves?.length; i++) moves[i] += moves[i - width];
  }
  return new MapData(data, arrays);
}

// A large field holds only how far each cell is beyond the one before it, so its distances are summed along routes.
function summed({ shape: [rows, cols], offsets }, rises, back) {
  const distance = new (rises instanceof Int8Array || rises instanceof Int32Array ? Int32Array : Float64Array)(rises);
  const isSummed = new Uint8Array(rises.length), trail = [];
  const [downs, rights] = [0, 1].map((axis) => Int32Array.from(offsets, (offset) => offset[axis]));
  for (let cell = 0; cell < rises.length; cell++) {
    let at = cell;
    while (!isSummed[at] && (downs[back[at]] || rights[back[at]])) {
      trail.push(at);
      isSummed[at] = 1;
      at = ((Math.floor(at / cols) + downs[back[at]] + rows) % rows) * cols + (((at % cols) + rights[back[at]] + cols) % cols);
    }
    for (let sum = distance[at]; trail.length; distance[at] = sum) sum += distance[(at = trail.pop())];
  }
  return distance;
}

export const otherEnd = (link, cell) => (`${link.tail}` === `${cell}` ? link.head : link.tail);

// It needs only a shape, a palette and the array `open`.
export class MapData extends Layout {
  #shortcuts;
  #linksByEnd = new Map();
  #kept = new Map();

  constructor(description, arrays) {
    const data = { ...DEFAULTS, fullShape: description.shape, ...description };
    super(data);
    Object.assign(this, { arrays, palette: data.palette });
    this.#measureWave();
    for (const name of ["route", "waypoints", "waits", "broken"]) this[name] = inRows(arrays[name], 2);
    this.routePoints = arrays.routePoints && inRows(arrays.routePoints, 2); // in any direction, a route misses the centres
    this.points = inRows(arrays.pointCells, 2);
    this.routeEnds = inRows(arrays.ends, 5).map(([index, ...ends]) => ({ index, start: ends.slice(0, 2), goal: ends.slice(2) }));
    this.locks = data.locks.flatMap((kind, at) => inRows(arrays[`lock${at}`], 2).map((cell) => ({ cell, ...kind })));
    const shortcuts = Object.keys(arrays).filter((name) => name.startsWith("shortcuts"));
    this.#shortcuts = new Set(shortcuts.flatMap((name) => inRows(arrays[name], 4).map(String)));
    this.links = inRows(arrays.links, 5).map(([row, col, toRow, toCol, isOneWay], i) => {
      return { tail: [row, col], head: [toRow, toCol], isOneWay, ink: this.palette.links[i % this.palette.links.length] };
    });
    for (const link of this.links) {
      for (const end of [`${link.tail}`, `${link.head}`]) this.#linksByEnd.get(end)?.push(link) ?? this.#linksByEnd.set(end, [link]);
    }
  }

  // Unreached cells hold less than `first`: -1, or -Infinity among floats.
  // The ramp runs from `start` to `last`. It starts at 0, unless some are negative or they are scores.
  #measureWave() {
    const { data, arrays } = this, wave = (this.wave = arrays.labels ?? arrays.turns ?? arrays.distance);
    const leastUpTo = (most) => wave.reduce((a, b) => (b > -Infinity ? Math.min(a, b) : a), most);
    this.start = data.noun === "score" ? leastUpTo(Number.MAX_VALUE) : data.hasNegatives ? leastUpTo(0) : 0;
    this.first = arrays.labels || arrays.turns ? 1 : this.start;
    this.last = data.trace?.count ?? wave?.reduce((a, b) => Math.max(a, b), this.start) ?? 0;
    this.isWhole = wave instanceof Int32Array;
  }

  with(data, arrays = {}) {
    return new MapData({ ...this.data, ...data }, { ...this.arrays, ...arrays });
  }

  // What is slow to make from the map is made once.
  kept(name, make) {
    if (!this.#kept.has(name)) this.#kept.set(name, make());
    return this.#kept.get(name);
  }

  format(value) {
    return String((this.isWhole || !this.wave) && Number.isInteger(value) ? value : brief(value, 6));
  }

  amount(cost) {
    return withUnit(this.format(cost), this.data.unit);
  }

  closureAt(at) {
    return this.data.closures[this.arrays.closures?.[at] - 1];
  }

  // A straight line between waypoints may be longer than half the map, and yet not go around its edge.
  goesAround(from, to) {
    if (!this.data.wrap.includes(true) || this.#shortcuts.has(`${from},${to}`)) return false;
    const [down, right] = this.moveBetween(from, to);
    return down !== (to[0] % this.rows) - (from[0] % this.rows) || right !== to[1] - from[1];
  }

  linksAt(cell) {
    return this.#linksByEnd.get(`${cell}`) ?? [];
  }

  // The steps of a route that take a link.
  hopsOf(route) {
    const isHop = (i) => this.linksAt(route[i]).some((link) => `${otherEnd(link, route[i])}` === `${route[i + 1]}`);
    return new Set(this.links.length ? [...route.keys()].filter(isHop) : []);
  }

  offsetAt(cell) {
    return this.data.offsets[this.arrays.back[this.numberOf(cell)]];
  }

  routeTo(cell) {
    const cells = [cell];
    for (let offset; (offset = this.offsetAt(cell)).some(Boolean); cells.push(cell)) {
      const place = this.placeOf(cell).map((part, axis) => {
        const size = this.data.fullShape[axis];
        return (((part + offset[axis]) % size) + size) % size;
      });
      cell = this.isVolume ? [place[0] * this.rows + place[1], place[2]] : place;
    }
    return cells.reverse();
  }
}
