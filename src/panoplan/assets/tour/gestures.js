// What a mouse, fingers and keys do to a view.

import { onWheel, pixelOf } from "../viewer/dom.js";
import { mix, norm, subtract, times } from "../viewer/vectors.js";

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8 };
const GLIDE = 240; // milliseconds in which a fling loses two thirds of its speed

/**
 * `view` has drag(shift), zoom(factor, pixel) and tap(pixel). It may have pan(shift), for two fingers or the right
 * button; hover(pixel); and grab(pixel), which returns a function of the shift to call in the place of `drag`.
 */
export function listen(element, view) {
  const pointers = new Map();
  let [moved, grabbed, trail, speed, gliding, pressedAt] = [false, undefined, [], [0, 0], 0, undefined];

  function glide(velocity) {
    cancelAnimationFrame(gliding);
    speed = velocity;
    let last = performance.now();
    const step = () => {
      const kept = Math.exp((last - (last = performance.now())) / GLIDE);
      view.drag(times(speed, GLIDE * (1 - kept)));
      speed = times(speed, kept);
      if (norm(speed) > 0.01) gliding = requestAnimationFrame(step);
    };
    if (norm(speed) > 0.01) gliding = requestAnimationFrame(step);
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    pointers.set(event.pointerId, (pressedAt = pixelOf(event, element)));
    [moved, trail] = [pointers.size > 1, []];
    grabbed = moved ? undefined : view.grab?.(pressedAt);
    glide([0, 0]);
  });

  element.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), pixelOf(event, element)];
    if (!from || !event.buttons) return event.pointerType === "mouse" && view.hover?.(to);
    if (!moved && norm(subtract(to, pressedAt)) < (event.pointerType === "mouse" ? 3 : 8)) return;
    moved = true;
    element.setPointerCapture(event.pointerId);
    element.classList.add("dragged");
    pointers.set(event.pointerId, to);
    const [shift, other] = [subtract(to, from), [...pointers].find(([id]) => id !== event.pointerId)?.[1]];
    if (other) {
      view.zoom((norm(subtract(to, other)) + 1) / (norm(subtract(from, other)) + 1), mix(to, other, 0.5));
      (view.pan ?? view.drag).call(view, times(shift, 0.5));
    } else if (grabbed) grabbed(shift);
    else if (view.pan && (event.shiftKey || event.buttons > 1)) view.pan(shift);
    else {
      view.drag(shift);
      trail = [...trail.slice(-8), { at: to, time: event.timeStamp }];
    }
  });

  for (const name of ["pointerup", "pointercancel"]) {
    addEventListener(name, (event) => {
      if (!pointers.delete(event.pointerId)) return;
      element.classList.remove("dragged");
      const [first, ...later] = trail.filter(({ time }) => event.timeStamp - time < 90);
      trail = [];
      if (later.length && !pointers.size && !calm.matches) {
        glide(times(subtract(later.at(-1).at, first.at), 1 / Math.max(event.timeStamp - first.time, 16)));
      }
    });
  }

  const click = (event) => {
    if (moved && event.detail) event.stopPropagation();
    else if (!event.target.closest("button")) view.tap(pixelOf(event, element));
  };
  element.addEventListener("click", click, { capture: true });
  // Otherwise the browser starts a fling of its own after a quick swipe, and swallows the next tap to stop it.
  element.addEventListener("touchmove", (event) => moved && event.preventDefault(), { passive: false });
  element.addEventListener("pointerleave", () => view.hover?.());
  element.addEventListener("contextmenu", (event) => view.pan && event.preventDefault());
  onWheel(element, (factor, pixel) => view.zoom(factor, pixel));

  element.addEventListener("keydown", (event) => {
    const middle = [element.clientWidth / 2, element.clientHeight / 2];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ZOOMS) view.zoom(ZOOMS[event.key], middle);
    else if (event.key === "Enter" && event.target === element) view.tap(middle);
    else if (!(event.key in ARROWS)) return;
    else if (event.shiftKey || calm.matches) view.drag(times(ARROWS[event.key], event.shiftKey ? 3 : 60));
    else glide(times(ARROWS[event.key], event.repeat ? 0.7 : 0.45));
    event.preventDefault();
  });
  return { stop: () => glide([0, 0]) };
}

/** A function that has `paint` called once before the next frame. It is also called when the element's size changes. */
export function painting(element, paint) {
  let waiting = 0;
  const now = () => {
    waiting = 0;
    if (element.clientWidth && element.clientHeight) paint();
  };
  new ResizeObserver(now).observe(element);
  return () => void (waiting ||= requestAnimationFrame(now));
}

/** Calls `step` with a share that eases from 0 to 1. */
export function animate(milliseconds, step) {
  const start = performance.now();
  return new Promise(function frame(resolve) {
    const share = calm.matches ? 1 : Math.min((performance.now() - start) / milliseconds, 1);
    step((1 - Math.cos(Math.PI * share)) / 2);
    if (share < 1) requestAnimationFrame(() => frame(resolve));
    else resolve();
  });
}
