// The mouse and the fingers, on a view: the wheel and a pinch zoom, and a drag pans.

const TAP_SLACK = 8; // pixels that a finger may slip, and still have tapped

const gap = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
const placeOf = (event) => [event.offsetX, event.offsetY];

// Each handler is given the cell, or null off the map, and the event. If `grab` returns { move, end }, the drag goes
// to those and doesn't pan. `end` is told whether the drag was cancelled, as it is by a second finger.
export function attachGestures(view, { point, tap, grab } = {}) {
  const { canvas } = view, touches = new Map(), under = (event) => view.cellAt(...placeOf(event));
  let dragged = 0, held = null;

  function release(wasCancelled) {
    const drag = held;
    held = null;
    drag?.end?.(wasCancelled);
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    touches.set(event.pointerId, placeOf(event));
    dragged = touches.size > 1 || event.button ? Infinity : 0;
    if (dragged) release(true);
    else held = grab?.(under(event), event);
  });
  canvas.addEventListener("pointermove", (event) => {
    const before = touches.get(event.pointerId), now = placeOf(event);
    if (!before) return point?.(under(event), event);
    dragged = Math.max(dragged, gap(now, before));
    if (dragged < TAP_SLACK && !held) return;
    const other = [...touches.values()].find((touch) => touch !== before);
    touches.set(event.pointerId, now);
    if (held) held.move?.(under(event), event);
    else if (other) view.zoom(gap(now, other) / (gap(before, other) || 1), other);
    else view.pan(now[0] - before[0], now[1] - before[1]);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => {
      if (!touches.delete(event.pointerId)) return;
      if (held) release(type === "pointercancel");
      else if (dragged < TAP_SLACK && type === "pointerup") tap?.(under(event), event);
    });
  }
  canvas.addEventListener("contextmenu", (event) => (grab ? event.preventDefault() : touches.clear())); // where a drag paints, that button pans
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    view.zoom(Math.exp(-event.deltaY / (event.deltaMode ? 15 : 400)), placeOf(event));
  }, { passive: false });
}
