// Points on the floor plan, as [x, y]. Longitude is 0 along +y and grows clockwise from above.

export const add = (a, b) => [a[0] + b[0], a[1] + b[1]];
export const subtract = (a, b) => [a[0] - b[0], a[1] - b[1]];
export const times = (a, factor) => [a[0] * factor, a[1] * factor];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
export const cross = (a, b) => a[0] * b[1] - a[1] * b[0];
export const norm = (a) => Math.hypot(a[0], a[1]);
export const longitudeOf = (a) => Math.atan2(a[0], a[1]);
export const bearingOf = (longitude) => [Math.sin(longitude), Math.cos(longitude)];

export const mix = (a, b, share) => a.map((value, axis) => value + (b[axis] - value) * share);
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
export const wrap = (angle) => angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
