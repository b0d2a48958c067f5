// The summary and the legend, above the map.

function routeSummary() {
  if (!data.line && !data.path) return "";
  if (!data.line) {
    const { steps, cost } = data.path;
    return `a path of ${counted(steps, "step")}, cost ${withUnit(Number.isInteger(cost) ? grouped(cost) : format(cost), data.unit)}`;
  }
  const length = withUnit(Number(data.line.length.toPrecision(6)), data.line.unit);
  return `a ${data.path ? "smoothed " : ""}line through ${counted(waypoints.length, "waypoint")}, length ${length}`;
}

element("summary").textContent = [
  `${data.fullShape.join(" × ")} cells`,
  routeSummary(),
  brokenWalls.length && `${counted(brokenWalls.length, "wall")} broken`,
  data.trace && `${data.trace.method} expanded ${counted(data.trace.count, data.trace.noun)}`,
  data.part === "nearest" && catchments.length && counted(catchments.length, "catchment"),
  data.fleet && `${counted(fleet.count, "agent")}, cost ${fleet.cost}, lower bound ${fleet.lowerBound}`,
  data.pathCount && `${routeEnds.length} of ${counted(data.pathCount, "path")} found`,
].filter(Boolean).join(" · ");

function addKey(name, background) {
  const key = element("keys").appendChild(document.createElement("span"));
  key.textContent = name;
  key.style.setProperty("--key", background);
}

const disc = (fill, rim = fill) => `radial-gradient(closest-side, ${fill} 55%, ${rim} 62% 92%, transparent)`;
const rounded = (value) => (Math.abs(value) >= 1000 ? grouped(Math.round(value)) : String(Number(value.toPrecision(3))));

function addResultKeys() {
  if (arrays.turns) addKey("expanded, first to last", gradient(palette.ramp));
  if (!arrays.distance) return;
  if (data.part !== "nearest") {
    const name = data.isWaveOfDistances ? "wave of distances from the start," : "distance";
    addKey(`${name} ${rounded(start)} to ${withUnit(rounded(last), data.unit)}`, gradient(palette.ramp));
  } else if (catchments.length <= 24) {
    const noun = arrays.sourceLabels ? "label" : "source";
    catchments.forEach(({ name }, at) => addKey(at ? name : `${noun} ${name}`, css(areaColour(at))));
  } else addKey("each catchment, round its numbered source", gradient(palette.areas.slice(0, 4)));
}

function addObstacleKeys() {
  for (const isDoor of [false, true]) {
    const lock = locks.find((each) => each.isDoor === isDoor), ink = lock && css(lock.colour);
    if (lock) addKey(isDoor ? "door, in its key's colour" : "key", isDoor ? ink : disc(ink));
  }
  const hasBreaches = !arrays.labels && wave?.some((value, at) => value >= first && !arrays.open[at]);
  if (brokenWalls.length) addKey("broken wall", css(palette.broken));
  if (hasBreaches) addKey("wall, reached by breaking it", css(breached(ramp[90])));
  if (brokenWalls.length || hasBreaches) addKey("unbroken wall", css(palette.wall));
  data.closures.forEach((reason, code) => {
    const at = arrays.closures.indexOf(code + 1);
    if (at >= 0) addKey(reason, css(arrays.open[at] ? shut(terrain[0]) : palette.unknown));
  });
  if (arrays.unknownWalls) addKey("occupied", css(palette.wall));
  if (arrays.unknownWalls?.some(Boolean)) addKey("unknown", css(palette.unknown));
  if (arrays.unknownOpen?.some(Boolean)) addKey("unknown, open", css(mix(terrain[0], palette.unknown, palette.unknown_share)));
}

addResultKeys();
if (arrays.terrain) {
  const name = `${arrays.heights ? "friction" : "cell cost"} ${data.costSpan.map(rounded).join(" to ")}`;
  addKey(wave ? `${name}, darker where dearer` : name, gradient(wave ? [0, 31].map((level) => shaded(terrain[0], level)) : palette.terrain));
}
if (data.line) addKey("waypoint", disc("#fff", css(palette.wall)));
if (!data.busiest) routeEnds.forEach(({ index }, at) => addKey(`path ${index}`, css(trafficLines[at].colour)));
if (data.busiest > 1) addKey(`shared by 1 to ${data.busiest} paths`, gradient(palette.traffic));
addObstacleKeys();
element("notice").textContent = data.notice;
