// A map's summary, and the keys to its colours.

import { along, areaColour, breached, css, gradient, mix, shaded, shut, stripes } from "./colours.js";
import { brief, counted, grouped, withUnit } from "./words.js";

const disc = (fill, rim = fill) => `radial-gradient(closest-side, ${fill} 55%, ${rim} 62% 92%, transparent)`;
const rounded = (value) => (Math.abs(value) >= 1000 ? grouped(Math.round(value)) : String(brief(value, 3)));

function routeSummary(map) {
  const { data, waypoints } = map;
  if (!data.line && !data.path) return "";
  if (!data.line) {
    const { steps, cost, method, length, unit } = data.path;
    if (method) return `${method === "exact" ? "an exact line" : "a line down a field"}, length ${withUnit(map.format(length), unit)}, cost ${map.amount(cost)}`;
    return `a path of ${counted(steps, "step")}, cost ${withUnit(Number.isInteger(cost) ? grouped(cost) : map.format(cost), data.unit)}`;
  }
  const length = withUnit(Number(data.line.length.toPrecision(6)), data.line.unit);
  return `a ${data.path ? "smoothed " : ""}line through ${counted(waypoints.length, "waypoint")}, length ${length}`;
}

export function summaryOf(map) {
  const { data, broken, routeEnds } = map, { catchments } = data;
  return [
    `${data.fullShape.join(" × ")} cells`,
    routeSummary(map),
    broken.length && `${counted(broken.length, "wall")} broken`,
    data.trace && `${data.trace.method} expanded ${counted(data.trace.count, data.trace.noun)}`,
    data.part === "nearest" && catchments.length && counted(catchments.length, "catchment"),
    data.fleet && `${counted(data.fleet.count, "agent")}, cost ${data.fleet.cost}, lower bound ${data.fleet.lowerBound}`,
    data.pathCount && `${routeEnds.length} of ${counted(data.pathCount, "path")} found`,
  ].filter(Boolean).join(" · ");
}

function addResultKeys(map, addKey) {
  const { data, arrays, palette, start, last } = map, { catchments } = data;
  if (arrays.labels) addKey(last > 1 ? `regions 1 to ${grouped(last)}` : "region 1", stripes("right", palette.areas.slice(0, Math.min(last, 4) || 1)));
  if (arrays.turns) addKey("expanded, first to last", gradient(palette.ramp));
  if (!arrays.distance) return;
  if (arrays.traffic) addKey(`traffic ${data.trafficSpan.map(rounded).join(" to ")}, log scale`, gradient(palette.ramp));
  else if (data.part !== "nearest") {
    const name = data.isWaveOfDistances ? "wave of distances from the start," : data.noun;
    addKey(`${name} ${rounded(start)} to ${withUnit(rounded(last), data.unit)}`, gradient(palette.ramp));
  } else if (data.siteNames?.length <= 24) {
    data.siteNames.forEach((name, at) => addKey(catchments[at] ? `${catchments[at].name}: ${name}` : name, css(areaColour(palette, at))));
  } else if (catchments.length <= 24) {
    const noun = arrays.sourceLabels ? "label" : "source";
    catchments.forEach(({ name }, at) => addKey(at ? name : `${noun} ${name}`, css(areaColour(palette, at))));
  } else addKey("each catchment, round its numbered source", gradient(palette.areas.slice(0, 4)));
}

function addObstacleKeys(map, addKey) {
  const { data, arrays, palette, locks, broken, wave, first } = map;
  for (const isDoor of [false, true]) {
    const lock = locks.find((each) => each.isDoor === isDoor), ink = lock && css(lock.colour);
    if (lock) addKey(isDoor ? "door, in its key's colour" : "key", isDoor ? ink : disc(ink));
  }
  const hasBreaches = !arrays.labels && wave?.some((value, at) => value >= first && !arrays.open[at]);
  if (broken.length) addKey("broken wall", css(palette.broken));
  if (hasBreaches) addKey("wall, reached by breaking it", css(breached(palette, along(palette.ramp, 0.35))));
  if (broken.length || hasBreaches) addKey("unbroken wall", css(palette.wall));
  data.closures.forEach((reason, code) => {
    const at = arrays.closures.indexOf(code + 1);
    if (at >= 0) addKey(reason, css(arrays.open[at] ? shut(palette, palette.floor) : palette.no_data));
  });
  if (arrays.unknownWalls) addKey("occupied", css(palette.wall));
  if (arrays.unknownWalls?.some(Boolean)) addKey("unknown", css(palette.unknown));
  if (arrays.unknownOpen?.some(Boolean)) addKey("unknown, open", css(mix(palette.floor, palette.unknown, palette.unknown_share)));
}

// Each key is a name, and a CSS background.
export function keysOf(map) {
  const { data, arrays, palette, wave } = map, keys = [], addKey = (name, background) => keys.push({ name, background });
  addResultKeys(map, addKey);
  if (arrays.terrain && !arrays.labels) { // regions hide the costs
    const name = `${arrays.heights ? "friction" : "cell cost"} ${data.costSpan.map(rounded).join(" to ")}`;
    addKey(wave ? `${name}, darker where dearer` : name, gradient(wave ? [0, 31].map((level) => shaded(palette.floor, level)) : palette.terrain));
  }
  if (arrays.bands) {
    const levels = `${Array.isArray(data.contours) ? "at" : "every"} ${[data.contours].flat().map((level) => brief(level, 6)).join(", ")}`;
    addKey(`contours ${withUnit(levels, arrays.traffic ? "" : data.unit)}`, stripes("bottom", [palette.paper, palette.wall, palette.paper]));
  }
  if (data.line) addKey("waypoint", disc("#fff", css(palette.wall)));
  if (!data.busiest) map.routeEnds.forEach(({ index }, at) => addKey(data.pathNames?.[index] ?? `path ${index}`, css(data.lines[at].colour)));
  if (data.busiest > 1) addKey(`shared by 1 to ${data.busiest} paths`, gradient(palette.traffic));
  addObstacleKeys(map, addKey);
  return keys;
}
