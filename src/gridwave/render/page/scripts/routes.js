// Routes: the map's own, many at once, and the probe beside them.

import { css } from "./colours.js";
import { inRows } from "./packing.js";
import { curve, pastEdge, spot, strokeInCells, trace } from "./shapes.js";

const boldWidth = ({ map, scale }) => Math.min(8, map.data.boldWidth * scale);
const plainWidth = ({ scale }) => Math.max(3, Math.min(7, scale / 4));
const routeWidth = (view) => Math.max(boldWidth(view), plainWidth(view));
const endRadius = (view) => Math.max(6, 1.5 * boldWidth(view), view.scale * 0.3);

// The steps between cells that are `wanted`, but for those that take a link. One round a wrapped edge is a stub at each end.
function traceRoute(view, route, hops, wanted, spots = route.map(view.onScreen)) {
  const { pen, map } = view;
  pen.beginPath();
  route.forEach((cell, i) => {
    const before = route[i - 1], isJoined = i && wanted(cell) && wanted(before) && !hops.has(i - 1);
    if (isJoined && map.goesAround(before, cell)) {
      pen.lineTo(...pastEdge(view, before, cell, spots[i - 1], 0.5));
      pen.moveTo(...pastEdge(view, cell, before, spots[i], 0.5));
    }
    pen[isJoined ? "lineTo" : "moveTo"](...spots[i]);
  });
}

// Strokes the path that is traced, on a white casing.
function strokeCased(pen, colour, width, isDashed = false) {
  [pen.strokeStyle, pen.lineWidth] = ["#fff", width + 2];
  pen.stroke();
  pen.save();
  if (isDashed) pen.setLineDash([3 * width, 1.5 * width]);
  [pen.strokeStyle, pen.lineWidth] = [css(colour), width];
  pen.stroke();
  pen.restore();
}

function drawHop(view, tail, head, width) {
  const { pen, isShown } = view;
  if (!isShown(tail) && !isShown(head)) return;
  pen.save();
  pen.lineCap = "round";
  pen.setLineDash([0, 2.2 * width]);
  trace(pen, curve(view, tail, head));
  strokeCased(pen, view.map.palette.route, 1.3 * width);
  pen.restore();
}

// All of a route in a volume, faintly, so that the eye can pick it up again in another layer.
function drawShadow(view, route, hops, colour, width, spots) {
  const { pen, map } = view;
  if (!map.isVolume) return;
  traceRoute(view, route, hops, () => true, spots);
  [pen.strokeStyle, pen.lineWidth] = [css([...colour, 0.55]), 0.4 * width];
  pen.stroke();
}

// A dot at each end of a step between layers, and where it leaves, a tag with the layer that it goes to.
function drawClimbs(view, route, colour, width) {
  const { pen, map, onScreen } = view;
  if (!map.isVolume) return;
  const steps = [...route.keys()].filter((i) => i + 1 < route.length && map.panelOf(route[i]) !== map.panelOf(route[i + 1]));
  for (const end of steps.flatMap((i) => [i, i + 1])) {
    if (end > 0 && end < route.length - 1) spot(view, route[end], css(colour), "#fff", 1.3 * width);
  }
  const leaving = steps.filter((i) => view.isShown(route[i]));
  [pen.font, pen.textAlign, pen.textBaseline] = ["12px system-ui, sans-serif", "center", "middle"];
  for (const step of leaving.length <= map.data.mostTags ? leaving : []) {
    const text = `to ${map.layerOf(map.panelOf(route[step + 1]))}`, half = pen.measureText(text).width / 2 + 5;
    const [x, y] = onScreen(route[step]), isFromAbove = step > 0 && onScreen(route[step - 1])[1] < y;
    const below = y + Math.max(15, 0.36 * view.scale), above = 2 * y - below;
    const middle = above < 8 || (isFromAbove && below < view.size[1] - 8) ? below : above;
    pen.beginPath();
    pen.roundRect(x - half, middle - 8, 2 * half, 16, 5);
    pen.fillStyle = css(colour);
    pen.fill();
    pen.fillStyle = "#fff";
    pen.fillText(text, x, middle);
  }
}

export function drawRoute(view) {
  const { pen, map, route, hops } = view, { palette } = map;
  const width = routeWidth(view), spots = (view.routePoints ?? route).map(view.onScreen);
  drawShadow(view, route, hops, palette.route, width, spots);
  traceRoute(view, route, hops, view.isShown, spots);
  strokeCased(pen, palette.route, width);
  for (const step of hops) drawHop(view, route[step], route[step + 1], width);
  for (const cell of map.waypoints) spot(view, cell, "#fff", css(palette.wall), 1.4 * width);
  for (const cell of map.waits.filter(view.isShown)) {
    pen.beginPath();
    pen.arc(...view.onScreen(cell), 1.45 * endRadius(view), 0, 2 * Math.PI);
    [pen.strokeStyle, pen.lineWidth] = [css(palette.route), 2];
    pen.stroke();
  }
  drawEnds(view);
  drawClimbs(view, route, palette.route, width);
}

export function drawEnds(view) {
  const ink = css(view.map.palette.route);
  spot(view, view.route[0], "#fff", ink, endRadius(view));
  spot(view, view.route.at(-1), ink, "#fff", endRadius(view));
}

export function drawLines(view) {
  for (const { cells, colour, width = plainWidth(view), isDashed } of view.lines) {
    const hops = view.map.hopsOf(cells);
    traceRoute(view, cells, hops, view.isShown);
    strokeCased(view.pen, colour, width, isDashed);
    for (const step of hops) drawHop(view, cells[step], cells[step + 1], width);
  }
}

// Each is built once, in cells, and stroked at any zoom.
function trafficLines(map) {
  return map.data.lines.map((style, at) => {
    const shapes = []; // by panel
    for (const [row, col, toRow, toCol] of inRows(map.arrays[`steps${at}`], 4)) {
      const shape = (shapes[map.panelOf([row])] ??= new Path2D());
      shape.moveTo(...map.centre([row, col]));
      shape.lineTo(...map.centre([toRow, toCol]));
    }
    for (const [row, col, ...move] of inRows(map.arrays[`stubs${at}`], 4)) {
      const shape = (shapes[map.panelOf([row])] ??= new Path2D()), [x, y] = map.centre([row, col]), [dx, dy] = map.stride([row, col], move);
      shape.moveTo(x, y);
      shape.lineTo(x + dx / 2, y + dy / 2);
    }
    return { ...style, shapes, route: inRows(map.arrays[`route${at}`], 2) };
  });
}

export function drawTraffic(view) {
  const { map } = view, lines = map.kept("traffic", () => trafficLines(map)), thickness = plainWidth(view), isFew = !map.data.busiest;
  for (const { route, colour } of lines) drawShadow(view, route, map.hopsOf(route), colour, thickness);
  for (const isCasing of [true, false]) {
    for (const { colour, weight, lane, shapes } of lines) {
      const ink = isCasing ? "#fff" : css(colour);
      strokeInCells(view, shapes[view.panel] ?? new Path2D(), ink, weight * thickness + 2 * isCasing, lane * thickness);
    }
  }
  for (const hop of inRows(map.arrays.trafficHops, 4)) drawHop(view, hop.slice(0, 2), hop.slice(2), thickness / 2);
  map.routeEnds.forEach(({ start, goal }, at) => {
    const ink = css(isFew ? lines[at].colour : map.palette.wall);
    const radius = isFew ? undefined : Math.max(1.5, Math.min(view.scale * 0.22, 6));
    spot(view, start, "#fff", ink, radius);
    spot(view, goal, ink, isFew ? "#fff" : ink, radius);
  });
  for (const { route, colour } of lines) drawClimbs(view, route, colour, thickness);
}

// Places on the screen, moved some pixels to the left of the line through them.
function beside(spots, gap) {
  const leftOf = (from, to) => {
    const length = from && to && Math.hypot(to[0] - from[0], to[1] - from[1]);
    return length ? [(to[1] - from[1]) / length, (from[0] - to[0]) / length] : null;
  };
  return spots.map((here, i) => {
    const [before, after] = [leftOf(spots[i - 1], here), leftOf(here, spots[i + 1])];
    const [one, other] = [before ?? after ?? [0, 0], after ?? before ?? [0, 0]];
    const mitre = gap / Math.max(1 + one[0] * other[0] + one[1] * other[1], 0.5);
    return here.map((part, axis) => part + (one[axis] + other[axis]) * mitre);
  });
}

export function drawProbe(view) {
  const { pen, isShown, probe: { cell, route, hops } } = view, ink = view.map.palette.wall, width = Math.max(2, Math.min(4, view.scale / 7));
  const spots = beside(route.map(view.onScreen), view.route.length ? (routeWidth(view) + width) / 2 + 2 : 0);
  drawShadow(view, route, hops, ink, width, spots);
  traceRoute(view, route, hops, isShown, spots);
  for (const step of hops) {
    if (!isShown(route[step]) && !isShown(route[step + 1])) continue;
    curve(view, route[step], route[step + 1]).forEach((along, i) => pen[i ? "lineTo" : "moveTo"](...along));
  }
  strokeCased(pen, ink, width, true);
  spot(view, route[0], "#fff", css(ink));
  spot(view, cell, css(ink), "#fff");
  drawClimbs(view, route, ink, width);
}
