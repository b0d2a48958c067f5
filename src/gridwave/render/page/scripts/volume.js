// A volume on the page: the choice of layer, and where routes change layer.

// All of a route, faintly, so that the eye can pick it up again in another layer.
function drawShadow(route, hops, colour, width, spots) {
  traceRoute(route, hops, () => true, spots);
  [pen.strokeStyle, pen.lineWidth] = [css([...colour, 0.55]), 0.4 * width];
  pen.stroke();
}

// A dot at each end of a step between layers, and where it leaves, a tag with the layer that it goes to.
function drawClimbs(route, colour, width) {
  const steps = [...route.keys()].filter((i) => i + 1 < route.length && panelOf(route[i]) !== panelOf(route[i + 1]));
  for (const end of steps.flatMap((i) => [i, i + 1])) {
    if (end > 0 && end < route.length - 1) spot(route[end], css(colour), "#fff", 1.3 * width);
  }
  const leaving = steps.filter((i) => isShown(route[i]));
  [pen.font, pen.textAlign, pen.textBaseline] = ["12px system-ui, sans-serif", "center", "middle"];
  for (const step of leaving.length <= data.mostTags ? leaving : []) {
    const text = `to ${panelOf(route[step + 1]) * data.every}`, half = pen.measureText(text).width / 2 + 5;
    const [x, y] = onScreen(route[step]), isFromAbove = step > 0 && onScreen(route[step - 1])[1] < y;
    const below = y + Math.max(15, 0.36 * view.scale), above = 2 * y - below;
    const middle = above < 8 || (isFromAbove && below < canvas.clientHeight - 8) ? below : above;
    pen.beginPath();
    pen.roundRect(x - half, middle - 8, 2 * half, 16, 5);
    pen.fillStyle = css(colour);
    pen.fill();
    pen.fillStyle = "#fff";
    pen.fillText(text, x, middle);
  }
}

function setPanel(panel) {
  view.panel = Math.min(Math.max(panel, 0), data.panels - 1);
  colourPanel(view.panel);
  element("layer").value = view.panel * data.every;
  element("layer-name").textContent = `layer ${view.panel * data.every} of 0–${data.fullShape[0] - 1}`;
  view.cursor &&= [view.panel * rows + (view.cursor[0] % rows), view.cursor[1]];
  setTime(view.time);
  if (view.cursor) point(view.cursor);
}

Object.assign(element("layer"), { max: (data.panels - 1) * data.every, step: data.every });
element("layer").oninput = ({ target }) => setPanel(target.valueAsNumber / data.every);
element("layer-before").onclick = () => setPanel(view.panel - 1);
element("layer-after").onclick = () => setPanel(view.panel + 1);
element("layers").hidden = data.panels === 1;
