// The clean model's triangles, and where a ray meets them. Heights are from each storey's own floor.

import { block } from "./blocks.js";
import { along, inner, minus, outer } from "./lens.js";

const IN_DOORWAY = 0.45; // metres from a door, within which a camera shows that it stood open

let loaded;

/** Each part gets `faces`, of three corners and a unit normal. */
export function loadModel() {
  return (loaded ??= block("model").then((text) => {
    const model = JSON.parse(text);
    for (const part of model.parts) {
      const corner = (index) => [0, 1, 2].map((axis) => part.vertices[3 * part.triangles[index] + axis] / 1000);
      part.faces = Array.from({ length: part.triangles.length / 3 }, (_, face) => {
        const corners = [0, 1, 2].map((index) => corner(3 * face + index));
        const normal = outer(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
        return { corners, normal: normal.map((value) => value / (Math.hypot(...normal) || 1)) };
      });
    }
    return model;
  }));
}

/** What can be measured on. Fixtures are left out, since their heights are only the usual ones. */
export const fabricOf = (model, storey) =>
  model.parts.filter((part) => part.storey === storey && ["floor", "wall", "ceiling", "veil"].includes(part.role));

/** The nearest front of a face, as { point, normal, times }, where `times` counts lengths of the ray. */
export function firstHit(parts, start, ray) {
  let nearest;
  for (const { faces, role } of parts) {
    for (const { corners, normal } of faces) {
      const facing = inner(ray, normal);
      const times = inner(minus(corners[0], start), normal) / facing;
      if (!(facing < 0 && times > 0) || times >= nearest?.times) continue;
      if (role === "veil" && times * Math.hypot(ray[0], ray[1]) < IN_DOORWAY && !normal[2]) continue;
      const point = along(start, ray, times);
      const inside = (corner, index) => inner(outer(minus(corners[(index + 1) % 3], corner), minus(point, corner)), normal) > -1e-6;
      if (corners.every(inside)) nearest = { point, normal, times };
    }
  }
  return nearest;
}
