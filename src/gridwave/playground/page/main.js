// The playground: joins the controls, the drawing and the server.

import { LostServer, ask, askForMap, download } from "./api.js";
import { Board } from "./board.js";
import { Drawing } from "./drawing.js";
import { attachKeys } from "./keyboard.js";
import { adopt, chosen, offer, options, showWhatApplies } from "./options.js";
import { attachGestures } from "./shared/gestures.js";
import { carry, paint, remove } from "./tools.js";

const element = (id) => document.getElementById(id);
const SMALL = 128 * 128; // cells, up to which a search is traced even during a drag
const NO_EDITS = [];

const setup = await ask("setup");
offer(setup);

// Each map keeps its drawing while another is shown.
const sheets = new Map();
let sheet, board, drawnFor, isStale = false;

const question = () => ({ map: sheet.id, ...sheet.drawing.state, ...options(sheet.original) });
const isSmall = () => sheet.original.ground.arrays.open.length <= SMALL;

async function open(id) {
  if (!sheets.has(id)) {
    const original = await askForMap({ map: id }), { starts, goals } = original;
    sheets.set(id, { id, original, drawing: new Drawing({ edits: NO_EDITS, starts, goals }, refresh) });
  }
  sheet = sheets.get(id);
  drawnFor = { edits: NO_EDITS, moves: null };
  board ??= new Board(setup, sheet.original);
  board.setMap(sheet.original, []);
  board.point(null);
  board.show({ summary: "Searching…" });
  board.panels[0].view.fit();
  adopt(sheet.original);
  element("keys").checked ||= sheet.drawing.state.edits.some((edit) => edit.paint === "door");
  document.title = `${sheet.original.title} · gridwave playground`;
  document.querySelector(`[name="tool"][value="${isSmall() ? "wall" : "pan"}"]`).checked = true;
}

async function answer() {
  const asked = { ...question(), trace: isSmall() || !sheet.drawing.isInHand };
  const isRedrawn = asked.edits !== drawnFor.edits || asked.moves !== drawnFor.moves;
  let map, reply;
  try {
    if (isRedrawn) map = await askForMap(asked);
    reply = await ask("solve", asked);
  } catch (error) {
    if (error instanceof LostServer) throw error;
    reply = { error: error.message };
  }
  if (asked.map !== sheet.id) return;
  if (map) board.setMap(map, (drawnFor = asked).edits);
  board.sketch(sheet.drawing.state, chosen("view"));
  board.show(reply);
}

async function attempt(action) {
  try {
    await action();
    element("lost").hidden = true;
  } catch (error) {
    if (error instanceof LostServer) element("lost").hidden = false;
    else if (board) board.panels[0].say(error.message, true);
    else element("summary").textContent = error.message;
  }
}

// One question is out at a time, and only the latest waits behind it.
async function refresh() {
  const { drawing } = sheet;
  showWhatApplies();
  const wasBusy = element("stage").ariaBusy === "true";
  element("stage").ariaBusy = "true";
  board.sketch(drawing.state, chosen("view"));
  [element("undo").disabled, element("redo").disabled] = [!drawing.past.length, !drawing.future.length];
  isStale = true;
  if (wasBusy) return;
  while (isStale) {
    isStale = false;
    await attempt(answer);
  }
  element("stage").ariaBusy = "false";
}

// Begins to use a tool on a cell. With nothing returned, the drag pans.
function grab(cell, tool, reach = 0) {
  const { drawing } = sheet, end = board.endNear(cell, reach);
  if (end && tool === "open" && drawing.state[end.kind].length > 1) return remove(drawing, end);
  if (end) return carry(drawing, end, board.isOpen);
  if (tool === "pan") return null;
  if (tool === "starts" || tool === "goals") return bring(cell, tool, drawing.state[tool].length);
  if (tool === "cost") return element("cost").reportValidity() ? paint(drawing, cell, { paint: tool, value: element("cost").valueAsNumber }) : null;
  if (tool === "wall" || tool === "open") return paint(drawing, cell, { paint: board.isOpen(cell) ? tool : "open" });
  element("keys").checked = true;
  return paint(drawing, cell, { paint: tool, value: element("letter").value });
}

function bring(cell, kind, index) {
  const drag = carry(sheet.drawing, { kind, index }, board.isOpen);
  drag.move(cell);
  return drag;
}

function attachPointer(panel) {
  const reachOf = ({ pointerType }) => (pointerType === "touch" ? 18 : 10);
  attachGestures(panel.view, {
    point(cell, event) {
      board.point(cell, panel);
      panel.canvas.style.cursor = cell && board.endNear(cell, reachOf(event)) ? "grab" : chosen("tool") === "pan" ? "move" : "crosshair";
    },
    tap: (cell) => board.point(cell, panel),
    grab(cell, event) {
      const drag = cell && grab(cell, chosen("tool"), reachOf(event));
      if (!drag) return undefined;
      board.point(cell, panel);
      function move(next) {
        drag.move(next);
        board.point(next, panel);
      }
      return { move, end: drag.end };
    },
  });
}

function moveCursor(steps) {
  const from = board.cursor ?? sheet.drawing.state.starts[0] ?? [0, 0];
  board.point(from.map((place, axis) => Math.max(0, Math.min(board.map.shape[axis] - 1, place + steps[axis]))));
  board.panels[0].view.reveal(board.cursor);
}

function attachControls() {
  const { player, panels: [{ view }] } = board;
  const [undo, redo] = [() => sheet.drawing.undo(), () => sheet.drawing.redo()];
  const [zoomIn, zoomOut, fit] = [() => view.zoom(1.5), () => view.zoom(1 / 1.5), () => view.fit()];
  const save = (what) => () => attempt(() => download({ ...question(), what }));
  const copy = () => navigator.clipboard.writeText(element("python").textContent);
  const buttons = { undo, redo, fit, copy, "zoom-in": zoomIn, "zoom-out": zoomOut, "save-map": save("map"), "save-result": save("result") };
  for (const [id, action] of Object.entries(buttons)) element(id).onclick = action;

  const atCursor = (begin) => () => board.cursor && !sheet.drawing.isInHand && begin(board.cursor)?.end();
  const tools = [...element("tools").elements].map((input, index) => [index + 1, () => input.click()]);
  attachKeys({
    undo, redo, moveCursor,
    actions: {
      ...Object.fromEntries(tools),
      Enter: atCursor((cell) => grab(cell, chosen("tool"))),
      Delete: atCursor((cell) => grab(cell, "open")),
      s: atCursor((cell) => bring(cell, "starts", 0)),
      g: atCursor((cell) => bring(cell, "goals", 0)),
      " ": () => player.toggle(), ",": () => player.nudge(-1), ".": () => player.nudge(1),
      "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fit,
    },
  });

  board.panels.forEach(attachPointer);
  element("tools").onchange = showWhatApplies;
  document.querySelector("aside").oninput = refresh;
  element("maps").onchange = async ({ target }) => {
    await attempt(() => open(target.value));
    target.value = sheet.id;
    await refresh();
  };
  // The drawing lives only in this page.
  addEventListener("beforeunload", (event) => [...sheets.values()].some(({ drawing }) => drawing.state.edits.length) && event.preventDefault());
}

await attempt(() => open(setup.maps[0].id));
if (sheet) {
  attachControls();
  await refresh();
  document.body.dataset.ready = "true";
}
