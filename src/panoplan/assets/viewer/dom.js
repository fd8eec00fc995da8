// Elements and pointers. Text only ever enters the page as text.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Where a pointer is, in pixels from an element's upper left corner. */
export function pixelOf(event, element) {
  const box = element.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** `zoom(factor, pixel)` is called as the wheel turns. */
export function onWheel(element, zoom) {
  const turn = (event) => {
    event.preventDefault();
    const pinched = event.ctrlKey && Math.abs(event.deltaY) < 50; // on a trackpad
    zoom(Math.exp(-event.deltaY * (pinched ? 0.01 : 0.0015)), pixelOf(event, element));
  };
  element.addEventListener("wheel", turn, { passive: false });
}

/** Gives a canvas `density` pixels for each of the page's. */
export function fitCanvas(canvas, density) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * density));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
