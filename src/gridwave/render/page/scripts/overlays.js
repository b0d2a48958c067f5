// Many routes, points and marks on the page.

const routeEnds = inRows(arrays.ends, 5).map(([index, ...ends]) => ({ index, start: ends.slice(0, 2), goal: ends.slice(2) }));
const points = inRows(arrays.pointCells, 2);

// Each is built once, in cells, and stroked at any zoom.
const trafficLines = (data.lines ?? []).map((style, at) => {
  const shapes = []; // by panel
  for (const [row, col, toRow, toCol] of inRows(arrays[`steps${at}`], 4)) {
    const shape = (shapes[panelOf([row])] ??= new Path2D());
    shape.moveTo(...centre([row, col]));
    shape.lineTo(...centre([toRow, toCol]));
  }
  return { ...style, shapes, route: inRows(arrays[`route${at}`], 2) };
});

function drawTraffic() {
  const thickness = Math.max(3, Math.min(7, view.scale / 4)), isFew = !data.busiest;
  for (const { route, colour } of trafficLines) drawShadow(route, hopsOf(route), colour, thickness);
  for (const isCasing of isFew ? [true, false] : [false]) {
    for (const { colour, weight, lane, shapes } of trafficLines) {
      pen.save();
      pen.translate(view.x + lane * thickness, view.y + lane * thickness);
      pen.scale(view.scale, view.scale);
      [pen.strokeStyle, pen.lineCap] = [isCasing ? "#fff" : css(colour), "round"];
      pen.lineWidth = (weight * thickness + 2 * isCasing) / view.scale;
      pen.stroke(shapes[view.panel] ?? new Path2D());
      pen.restore();
    }
  }
  for (const hop of inRows(arrays.trafficHops, 4)) drawHop(hop.slice(0, 2), hop.slice(2), thickness / 2);
  routeEnds.forEach(({ start, goal }, at) => {
    const ink = css(isFew ? trafficLines[at].colour : palette.wall);
    const radius = isFew ? undefined : Math.max(1.5, Math.min(view.scale * 0.22, 6));
    spot(start, "#fff", ink, radius);
    spot(goal, ink, isFew ? "#fff" : ink, radius);
  });
  for (const { route, colour } of trafficLines) drawClimbs(route, colour, thickness);
}

function drawPoints() {
  const radius = Math.max(0.36 * view.scale, points.length <= 200 ? 6 : 3);
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [css(palette.point), css(palette.wall), Math.max(1, radius / 6)];
  for (const [x, y] of points.filter(isShown).map(onScreen)) {
    trace([[x - radius, y], [x, y - radius], [x + radius, y], [x, y + radius]]);
    pen.closePath();
    pen.fill();
    pen.stroke();
  }
}

// A name goes on a side of its pin where it covers no pin and no other name. Zooming in makes room for more.
function drawMarks() {
  const [wide, tall] = [canvas.clientWidth, canvas.clientHeight], gap = Math.max(9, 0.4 * view.scale), height = 19;
  const seen = data.marks.filter((mark) => isShown(mark.pin)).map((mark) => [mark, ...onScreen(mark.pin)]).filter(([, x, y]) => x >= 0 && y >= 0 && x <= wide && y <= tall);
  const taken = seen.map(([, x, y]) => [x - 4, y - 4, x + 4, y + 4]);
  for (const [mark] of seen) spot(mark.pin, css(palette.mark), "#fff", 4);
  [pen.font, pen.textAlign, pen.textBaseline] = ["13px system-ui, sans-serif", "center", "middle"];
  for (const [{ label }, x, y] of seen.slice(0, 500)) {
    const width = pen.measureText(label).width + 8, middle = Math.min(Math.max(x - width / 2, 0), wide - width);
    const hasRoom = ([left, top]) => left >= 0 && top >= 0 && left + width <= wide && top + height <= tall
      && !taken.some((box) => box[0] < left + width && box[1] < top + height && box[2] > left && box[3] > top);
    const sides = [[middle, y - gap - height], [middle, y + gap], [x + gap, y - height / 2], [x - gap - width, y - height / 2]];
    const [left, top] = sides.find(hasRoom) ?? [];
    if (left === undefined) continue;
    taken.push([left, top, left + width, top + height]);
    pen.beginPath();
    pen.roundRect(left, top, width, height, 4);
    pen.fillStyle = css(palette.mark);
    pen.fill();
    pen.fillStyle = "#fff";
    pen.fillText(label, left + width / 2, top + height / 2);
  }
}

function overlayFacts(cell) {
  const at = cell[0] * cols + cell[1], marked = arrays.markBlocks, facts = [];
  const some = (words) => words.slice(0, 4).join(", ") + (words.length > 4 ? ` and ${words.length - 4} more` : "");
  const names = [];
  for (let i = marked?.indexOf(at) ?? -1; i >= 0; i = marked.indexOf(at, i + 1)) names.push(data.marks[arrays.markOwners[i]].name);
  if (names.length) facts.push(`mark ${some(names)}`);
  if (arrays.points?.[at]) facts.push("a point");
  if (waypoints.some((other) => `${other}` === `${cell}`)) facts.push("a waypoint");
  for (const end of ["start", "goal"]) {
    const indices = routeEnds.filter((route) => `${route[end]}` === `${cell}`).map((route) => route.index);
    if (indices.length) facts.push(`${end} of path ${some(indices)}`);
  }
  return facts;
}
