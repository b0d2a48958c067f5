// The probe: the route to a cell that the user picks. It is drawn beside the page's own path, which stays.

const hasRoutes = Boolean(arrays.back);
view.probe = null; // or { cell, route, hops }, where the route is empty if there is none

function probeWords({ cell, route }) {
  const at = numberOf(cell), name = nameOf(cell);
  if (route.length) {
    return `Route between ${nameOf(route[0])} and ${name}: ${counted(route.length - 1, "step")}, cost ${amount(arrays.distance[at])}`;
  }
  if (arrays.distance[at] < first) {
    const why = closureAt(at) ?? (arrays.open[at] ? whyUnreached(at) : "it is blocked");
    return `No route reaches ${name}: ${why}.`;
  }
  return data.notice ? "A reduced map holds no routes." : "This page holds no routes for single cells.";
}

function setProbe(cell) {
  const route = cell && hasRoutes && arrays.distance[numberOf(cell)] >= first ? routeTo(cell) : [];
  view.probe = cell && { cell, route, hops: hopsOf(route) };
  element("route").textContent = cell ? probeWords(view.probe) : "";
  element("clear").hidden = !cell;
}

// Where a route's cells are on the screen, moved some pixels to its left.
function besideRoute(route, gap) {
  const spots = route.map(onScreen);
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

const isProbeShown = () => view.probe?.route.length > 0 && arrays.distance[numberOf(view.probe.cell)] <= view.time;

function drawProbe() {
  const { cell, route, hops } = view.probe, ink = css(palette.wall), width = Math.max(2, Math.min(4, view.scale / 7));
  const spots = besideRoute(route, view.route.length ? (routeWidth() + width) / 2 + 2 : 0);
  if (isVolume) drawShadow(route, hops, palette.wall, width, spots);
  traceRoute(route, hops, isShown, spots);
  for (const step of hops) {
    if (!isShown(route[step]) && !isShown(route[step + 1])) continue;
    curve(route[step], route[step + 1]).forEach((along, i) => pen[i ? "lineTo" : "moveTo"](...along));
  }
  [pen.strokeStyle, pen.lineWidth] = ["#fff", width + 2];
  pen.stroke();
  pen.setLineDash([3 * width, 1.5 * width]);
  [pen.strokeStyle, pen.lineWidth] = [ink, width];
  pen.stroke();
  pen.setLineDash([]);
  spot(route[0], "#fff", ink);
  spot(cell, ink, "#fff");
  drawClimbs(route, palette.wall, width);
}
