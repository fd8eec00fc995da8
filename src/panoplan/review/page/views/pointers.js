// A mouse, a pen or fingers on a view.

import { pixelOf as within } from "../../viewer/dom.js";
import { mix, norm, subtract } from "../../viewer/vectors.js";

const DOUBLE = 450; // milliseconds. A browser sends no dblclick for what is redrawn while the button is down

export const reachOf = (event) => (event.pointerType === "touch" ? 18 : 8); // pixels

/**
 * `view.press(pixel, event)` gives a gesture, which may have `click(isDouble)`, and `begin(shift)` for when it turns
 * out to be a drag. That gives { move(shift, event), end(), cancel() }. Esc cancels a drag, and so does a second finger,
 * which then pans and zooms. The view also has `pan(shift)`, `zoom(factor, pixel)` and perhaps `hover(pixel, event)`.
 */
export function followPointers(element, view) {
  const pixels = new Map();
  let [press, lastClick] = [null, null];
  const pixelOf = (event) => within(event, element);
  const cancel = () => {
    press?.drag?.cancel?.();
    press = null;
  };

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (event.isPrimary) pixels.clear();
    document.activeElement.blur();
    element.setPointerCapture(event.pointerId);
    pixels.set(event.pointerId, pixelOf(event));
    if (pixels.size > 1) return cancel();
    press = { from: pixelOf(event), gesture: view.press(pixelOf(event), event) };
  });
  element.addEventListener("pointermove", (event) => {
    const [pixel, before] = [pixelOf(event), [...pixels.values()]];
    if (!pixels.has(event.pointerId)) return view.hover?.(pixel, event);
    pixels.set(event.pointerId, pixel);
    if (pixels.size === 2) return pinch(view, before, [...pixels.values()]);
    const shift = press && subtract(pixel, press.from);
    if (press && !press.drag && norm(shift) > reachOf(event) / 3) press.drag = press.gesture.begin?.(shift) ?? panning(view);
    press?.drag?.move(shift, event);
  });
  element.addEventListener("pointerup", (event) => {
    const ended = pixels.delete(event.pointerId) && press;
    press = null;
    if (!ended) return;
    const isDouble =
      lastClick && event.timeStamp - lastClick.at < DOUBLE && norm(subtract(ended.from, lastClick.from)) < reachOf(event);
    lastClick = ended.drag || isDouble ? null : { at: event.timeStamp, from: ended.from };
    if (ended.drag) ended.drag.end?.();
    else ended.gesture.click?.(Boolean(isDouble));
  });
  element.addEventListener("pointercancel", (event) => pixels.delete(event.pointerId) && cancel());
  element.addEventListener("pointerleave", () => view.hover?.(null));
  const onKey = (event) => {
    if (event.key !== "Escape" || !press) return;
    event.stopPropagation();
    cancel();
  };
  addEventListener("keydown", onKey, { capture: true });
  const onWheel = (event) => {
    event.preventDefault();
    const pixelsOfTravel = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 6 : 1); // Ctrl stands for a pinch on a touchpad
    if (!press) view.zoom(Math.exp(-0.0015 * pixelsOfTravel), pixelOf(event));
  };
  element.addEventListener("wheel", onWheel, { passive: false });
}

function panning(view) {
  let last = [0, 0];
  return {
    move: (shift) => {
      view.pan(subtract(shift, last));
      last = shift;
    },
  };
}

function pinch(view, before, now) {
  view.pan(subtract(mix(...now, 0.5), mix(...before, 0.5)));
  view.zoom(norm(subtract(...now)) / (norm(subtract(...before)) || 1), mix(...now, 0.5));
}
