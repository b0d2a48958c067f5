// The keys. They work wherever the focus is, but for those that the focused control uses itself.

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function isTaken({ target, key }) {
  if (target.matches("select, [type=number]")) return true;
  if (target.matches("input, pre") && key in ARROWS) return true;
  if (target.matches("[type=checkbox]")) return key === " ";
  // A button that was clicked keeps the focus, but only one that was tabbed to keeps the space bar.
  return target.matches("button, summary") && (key === "Enter" || (key === " " && target !== clicked));
}

let clicked = null;

export function attachKeys({ actions, moveCursor, undo, redo }) {
  addEventListener("pointerdown", ({ target }) => (clicked = target));
  addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (key === "Tab") clicked = null;
    let action;
    if (event.ctrlKey || event.metaKey) action = !event.target.matches("[type=number]") && { z: event.shiftKey ? redo : undo, y: redo }[key];
    else if (event.altKey || isTaken(event)) return;
    else action = key in ARROWS ? () => moveCursor(ARROWS[key].map((step) => step * (event.shiftKey ? 10 : 1))) : actions[key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
