// The summary and the legend, above the map.

element("summary").textContent = `${data.fullShape.join(" × ")} cells`
  + (data.path ? ` · a path of ${data.path.steps} steps, cost ${format(data.path.cost)}` : "")
  + (data.trace ? ` · ${data.trace.method} expanded ${counted(data.trace.count, "cell")}` : "")
  + (data.fleet ? ` · ${fleet.count} agent${fleet.count === 1 ? "" : "s"}, cost ${fleet.cost}, lower bound ${fleet.lowerBound}` : "")
  + (data.hasWaypoints ? ` · ${waypoints.length} waypoints` : "")
  + (data.pathCount ? ` · ${routeEnds.length} of ${data.pathCount} paths found` : "");

function addKey(name, background) {
  const key = element("keys").appendChild(document.createElement("span"));
  key.textContent = name;
  key.style.setProperty("--key", background);
}

if (!data.busiest) routeEnds.forEach(({ index }, at) => addKey(`path ${index}`, css(trafficLines[at].colour)));
if (data.busiest > 1) addKey(`shared by 1 to ${data.busiest} paths`, `linear-gradient(to right, ${palette.traffic.map(css)})`);
if (arrays.unknownWalls) addKey("occupied", css(palette.wall));
if (arrays.unknownWalls?.some(Boolean)) addKey("unknown", css(palette.unknown));
if (arrays.unknownOpen?.some(Boolean)) addKey("unknown, open", css(mix(terrain[0], palette.unknown, palette.unknown_share)));
element("notice").textContent = data.notice;
