// What a page says about a cell, and about the route to it.

import { otherEnd } from "./data.js";
import { brief, counted, grouped, withUnit } from "./words.js";

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
const ordinal = (count) => grouped(count) + ({ one: "st", two: "nd", few: "rd" }[ordinals.select(count)] ?? "th");

// The cell, or the first and last rows and columns of a block, and where its middle lies in the world.
function placeFacts(map, cell) {
  const { data, isVolume } = map, isBlock = data.factor > 1;
  const spans = map.placeOf(cell).slice(-2).map((place, axis) => {
    return [place * data.factor, Math.min((place + 1) * data.factor, data.fullShape.at(axis - 2)) - 1];
  });
  const parts = [...(isVolume ? [map.layerOf(map.panelOf(cell))] : []), ...spans.map((ends) => [...new Set(ends)].join("–"))];
  const facts = [`${isBlock ? "block of cells" : "cell"} (${parts.join(", ")})`];
  if (!data.world) return facts;
  const { transform: [a, b, c, d, e, f], decimals, names, unit } = data.world;
  const [row, col] = spans.map(([from, to]) => (from + to + 1) / 2);
  const point = [a * col + b * row + c, d * col + e * row + f].map((value) => value.toFixed(decimals).replace(/^-(?=[0.]+$)/, ""));
  return [...facts, point.map((value, axis) => `${names[axis]} ${withUnit(value, unit)}`).join(", ")];
}

function groundFacts(map, at) {
  const { data, arrays } = map;
  const facts = [], closure = map.closureAt(at);
  if (arrays.tiles && closure !== "no data") facts.push(`tile ${data.tiles[arrays.tiles[at]]}`);
  const unknown = arrays.open[at] ? arrays.unknownOpen?.[at] : arrays.unknownWalls?.[at];
  if (unknown) facts.push(unknown < 255 ? "partly unknown" : "unknown");
  else if (data.occupiedTile && data.tiles?.[arrays.tiles?.[at]] === data.occupiedTile) facts.push("occupied");
  if (closure) facts.push(closure);
  else if (arrays.open[at] < 255) facts.push(arrays.open[at] ? "partly wall" : "wall");
  return facts;
}

function linkFacts(map, cell) {
  const here = map.linksAt(cell);
  const facts = here.slice(0, 4).map((link) => {
    const way = !link.isOneWay ? "with" : otherEnd(link, cell) === link.head ? "to" : "from";
    return `link ${way} ${map.nameOf(otherEnd(link, cell))}`;
  });
  return here.length > 4 ? [...facts, counted(here.length - 4, "more link")] : facts;
}

function whyUnreached(map, at) {
  const { data, arrays } = map;
  if (data.noun === "excess") return "outside the corridor";
  const cutOff = data.isUnderRules ? "no route keeps to the rules" : `cut off from the ${data.path ? "start" : data.sources.length === 1 ? "source" : "sources"}`;
  if (data.maxCost == null || arrays.reachable?.[at] === 0) return cutOff;
  return `beyond the maximum cost of ${map.amount(data.maxCost)}${arrays.reachable ? "" : ", or cut off"}`;
}

function resultFacts(map, at) {
  const { data, arrays, wave, first } = map, isBlock = data.factor > 1;
  if (!wave) return [];
  if (wave[at] < first) {
    if (arrays.labels || !arrays.open[at] || map.closureAt(at)) return [];
    return [arrays.turns ? "not expanded" : `unreached: ${whyUnreached(map, at)}`];
  }
  if (arrays.labels) return [`${isBlock ? "the block holds some of region" : "region"} ${wave[at]}`];
  if (arrays.turns) return [`${isBlock ? "the block's first cell was expanded" : "expanded"} ${ordinal(wave[at])}`];
  const facts = arrays.open[at] && !map.closureAt(at) ? [] : ["reached by breaking it"];
  facts.push(`${isBlock ? "the block's least " : ""}${data.noun} ${map.amount(wave[at])}`);
  if (data.path && !arrays.nearest) return facts;
  const nearest = arrays.nearest?.[at] ?? 0;
  const owner = data.siteNames?.[nearest] ?? (arrays.sourceLabels ? `label ${arrays.sourceLabels[nearest]}` : `source ${nearest}`);
  return [...facts, isBlock && arrays.nearest ? `some of it is nearest ${owner}` : `nearest ${owner}`];
}

function symbolFacts(map, cell) {
  const isHere = (other) => other[0] === cell[0] && other[1] === cell[1];
  const facts = map.locks.filter((lock) => isHere(lock.cell)).map(({ tile, key, isDoor, hasKey }) => {
    if (!isDoor) return `key ${tile}`;
    return hasKey ? `door ${tile}, opened by key ${key}` : `door ${tile}, whose key isn't on the map`;
  });
  return map.broken.some(isHere) ? [...facts, "broken by the path"] : facts;
}

function overlayFacts(map, cell) {
  const { data, arrays, waypoints, routeEnds } = map;
  const at = map.numberOf(cell), marked = arrays.markBlocks, facts = [];
  const some = (words) => words.slice(0, 4).join(", ") + (words.length > 4 ? ` and ${words.length - 4} more` : "");
  const names = [];
  for (let i = marked?.indexOf(at) ?? -1; i >= 0; i = marked.indexOf(at, i + 1)) names.push(data.marks[arrays.markOwners[i]].name);
  if (names.length) facts.push(`mark ${some(names)}`);
  if (arrays.points?.[at]) facts.push("a point");
  if (waypoints.some((other) => `${other}` === `${cell}`)) facts.push("a waypoint");
  for (const end of ["start", "goal"]) {
    const indices = routeEnds.filter((route) => `${route[end]}` === `${cell}`).map((route) => route.index);
    if (indices.length) facts.push(`${end} of path ${some(indices.map((index) => data.pathNames?.[index] ?? index))}`);
  }
  return facts;
}

export function factsOf(map, cell) {
  const { data, arrays } = map, isBlock = data.factor > 1;
  const at = map.numberOf(cell), height = arrays.heights?.[at];
  return [
    ...placeFacts(map, cell), ...groundFacts(map, at), ...symbolFacts(map, cell), ...overlayFacts(map, cell),
    ...(Number.isFinite(height) ? [`${isBlock ? "greatest height" : "height"} ${brief(height, 6)}`] : []),
    ...linkFacts(map, cell), ...(arrays.mask?.[at] ? ["in the mask"] : []), ...resultFacts(map, at),
  ];
}

export function probeWords(map, { cell, route }) {
  const { data, arrays, first } = map;
  const at = map.numberOf(cell), name = map.nameOf(cell);
  if (route.length) {
    const noun = data.noun === "score" ? "score" : "cost";
    return `Route between ${map.nameOf(route[0])} and ${name}: ${counted(route.length - 1, "step")}, ${noun} ${map.amount(arrays.distance[at])}`;
  }
  if (arrays.distance[at] < first) {
    const why = map.closureAt(at) ?? (arrays.open[at] ? whyUnreached(map, at) : "it is blocked");
    return `No route reaches ${name}: ${why}.`;
  }
  return data.notice ? "A reduced map holds no routes." : "This page holds no routes for single cells.";
}
