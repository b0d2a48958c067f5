// A fleet on the page. An agent is a disc, and its goal a square of the same colour.

const fleet = data.fleet ?? { count: 0, makespan: 0 }, agents = [...Array(fleet.count).keys()];
const agentInks = inRows(arrays.agentInks, 3), [LINK, WRAP] = [1, 2];
// The plan comes as each agent's moves, which compress better than its cells.
for (let i = 2 * fleet.count; i < (arrays.plan?.length ?? 0); i++) arrays.plan[i] += arrays.plan[i - 2 * fleet.count];
Object.assign(view, { tick: 0, pointedAgent: null, chosenAgent: null });

function cellOf(agent, tick) {
  const at = 2 * (Math.min(tick, fleet.makespan) * fleet.count + agent);
  return [arrays.plan[at], arrays.plan[at + 1]];
}

const agentRadius = () => Math.max(0.4 * view.scale, fleet.count <= fleet.few ? 8 : fleet.count <= fleet.mostRoutes ? 4 : 2);

// Where an agent is on the screen, a share of the way through its step from a tick, and the cell that it is nearer.
function placeInStep(agent, tick, share) {
  const [tail, head] = [cellOf(agent, tick), cellOf(agent, tick + 1)], kind = arrays.stepKinds[tick * fleet.count + agent];
  const cell = share < 0.5 ? tail : head;
  if (kind === LINK) return { cell, spot: alongArc(onScreen(tail), onScreen(head), share) };
  if (kind === WRAP) { // it leaves by one side and enters by the other
    const sign = share < 0.5 ? 1 : -1, here = onScreen(cell);
    const move = [(head[0] % rows) - (tail[0] % rows), head[1] - tail[1]]
      .map((part, axis) => part - (data.wrap.at(axis - 2) ? Math.round(part / data.shape[axis]) * data.shape[axis] : 0));
    const beyond = isVolume
      ? [here[0] + sign * move[1] * wide * view.scale, here[1] + sign * move[0] * tall * view.scale]
      : onScreen([cell[0] + sign * move[0], cell[1] + sign * move[1]]);
    return { cell, spot: mixed(here, beyond, Math.min(share, 1 - share)) };
  }
  return { cell, spot: mixed(onScreen(tail), onScreen(head), share) };
}

const mixed = (one, other, share) => one.map((part, axis) => part + (other[axis] - part) * share);
const placeNow = (agent) => placeInStep(agent, Math.floor(view.tick), view.tick % 1);

function drawAgentRoute(agent, width, aside = 0) {
  const [here, elsewhere] = [new Path2D(), new Path2D()];
  for (let tick = 0; tick < arrays.arrivals[agent]; tick++) {
    const pieces = arrays.stepKinds[tick * fleet.count + agent] === LINK ? 8 : 1;
    for (const [from, to] of [[0, 0.4999], [0.5, 1]]) { // each half of a step belongs to one cell
      for (let piece = 0; piece <= pieces; piece++) {
        const { cell, spot: [x, y] } = placeInStep(agent, tick, from + ((to - from) * piece) / pieces);
        (isShown(cell) ? here : elsewhere)[piece ? "lineTo" : "moveTo"](x + aside, y + aside);
      }
    }
  }
  pen.lineCap = "round";
  for (const [shape, opacity] of [[elsewhere, 0.25], [here, 1]]) {
    [pen.strokeStyle, pen.lineWidth] = [css([...agentInks[agent], opacity]), width];
    pen.stroke(shape);
  }
}

function drawGoal(agent, radius) {
  const goal = cellOf(agent, fleet.makespan), [x, y] = onScreen(goal), half = 1.1 * radius;
  if (!isShown(goal)) return;
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [css([...agentInks[agent], 0.2]), css(agentInks[agent]), Math.max(1, half / 7)];
  pen.fillRect(x - half, y - half, 2 * half, 2 * half);
  pen.strokeRect(x - half, y - half, 2 * half, 2 * half);
}

// An agent in another layer is a small shadow.
function drawAgent(agent, radius) {
  const { cell, spot } = placeNow(agent), ink = agentInks[agent], isHere = isShown(cell);
  if (!isHere && fleet.count > fleet.mostRoutes && agent !== shownAgent()) return;
  pen.beginPath();
  pen.arc(...spot, isHere ? radius : radius / 2, 0, 2 * Math.PI);
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [css([...ink, isHere ? 1 : 0.4]), css(palette.wall), Math.min(1, radius / 6)];
  pen.fill();
  if (!isHere) return;
  pen.stroke();
  const size = 2 * radius * Math.min(0.65, 1.3 / String(fleet.count - 1).length);
  if (size < 8) return;
  [pen.font, pen.textAlign, pen.textBaseline] = [`${size}px system-ui, sans-serif`, "center", "middle"];
  pen.fillStyle = 0.299 * ink[0] + 0.587 * ink[1] + 0.114 * ink[2] > 135 ? css(palette.wall) : "#fff";
  pen.fillText(agent, ...spot);
}

const shownAgent = () => view.chosenAgent ?? view.pointedAgent;

function drawFleet() {
  const radius = agentRadius(), shown = shownAgent(), width = Math.max(1.5, Math.min(4, radius / 5));
  pen.save();
  pen.globalAlpha = shown === null ? 1 : 0.45;
  if (fleet.count <= fleet.few && shown === null) {
    for (const agent of agents) drawAgentRoute(agent, width, (agent - (fleet.count - 1) / 2) * Math.min(width, (0.5 * view.scale) / fleet.count));
  }
  for (const agent of agents) drawGoal(agent, radius);
  for (const agent of agents) drawAgent(agent, radius);
  pen.globalAlpha = 1;
  if (shown !== null) {
    drawAgentRoute(shown, Math.max(3, 2 * width));
    drawGoal(shown, Math.max(radius, 7));
    drawAgent(shown, Math.max(radius, 11));
  }
  pen.restore();
}

// The agent nearest a cell, if its disc or a fingertip could reach it, or else the one whose goal the cell is.
function agentAt(cell) {
  if (!cell) return null;
  const [x, y] = onScreen(cell);
  let [nearest, least] = [null, Math.max(0.55 * view.scale, 12)];
  for (const agent of agents) {
    const { cell: own, spot } = placeNow(agent), gap = Math.hypot(spot[0] - x, spot[1] - y);
    if (isShown(own) && gap < least) [nearest, least] = [agent, gap];
  }
  return nearest ?? agents.find((agent) => `${cellOf(agent, fleet.makespan)}` === `${cell}`) ?? null;
}

function describeAgent() {
  const agent = shownAgent();
  element("route").textContent = agent === null
    ? ""
    : `Agent ${agent}: ${nameOf(cellOf(agent, 0))} to ${nameOf(cellOf(agent, fleet.makespan))}, arrives at tick ${arrays.arrivals[agent]}`;
}

function pointAtAgent(cell) {
  view.pointedAgent = agentAt(cell);
  describeAgent();
}

function chooseAgent(cell) {
  const agent = agentAt(cell);
  [view.chosenAgent, view.pointedAgent] = [agent === view.chosenAgent ? null : agent, null];
  element("clear").hidden = view.chosenAgent === null;
  describeAgent();
  draw();
}

// In a volume, the view follows the chosen agent from layer to layer.
function setTick(tick) {
  view.tick = tick;
  element("time").value = Math.floor(tick);
  element("now").textContent = `tick ${Math.floor(tick)} of ${fleet.makespan}`;
  const followed = view.chosenAgent === null ? null : placeNow(view.chosenAgent).cell;
  if (followed && !isShown(followed)) setPanel(panelOf(followed));
  else draw();
}
