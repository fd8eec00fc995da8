// The scene, with each stop and room tied to the others.

import { norm, subtract } from "../viewer/vectors.js";
import { scene } from "./blocks.js";

export const { storeys, rooms, stops } = scene;

for (const room of rooms) Object.assign(room, { floor: room.walls.map((wall) => wall.corner), stops: [] });
stops.forEach((stop, index) => {
  Object.assign(stop, { index, room: rooms[stop.room], position: stop.position ?? [0, 0, 0] });
  stop.room?.stops.push(stop);
  for (const mark of stop.marks) mark.to = stops[mark.to];
});

export const least = (items, cost) =>
  items.map((item) => [cost(item), item]).reduce((best, each) => (each[0] < best[0] ? each : best), [Infinity])[1];

export function holds({ floor }, [x, y]) {
  const crossed = floor.filter(([fromX, fromY], index) => {
    const [toX, toY] = floor.at(index - 1);
    return fromY > y !== toY > y && x < fromX + ((y - fromY) * (toX - fromX)) / (toY - fromY);
  });
  return crossed.length % 2 === 1;
}

/** The nearest to a point of a storey, and in the same room if it can be. */
export function stopNear(storey, point) {
  const own = rooms.find((room) => room.storey === storey && holds(room, point))?.stops;
  const choices = own?.length ? own : stops.filter((stop) => stop.room?.storey === storey);
  return least(choices, (stop) => norm(subtract(stop.position, point)));
}

/** Every stop once, under a heading, room by room. */
export const chapters = [
  ...storeys.flatMap(({ name }, storey) =>
    [false, true].map((loose) => ({
      name: loose ? [name, "Not placed on the plan"].filter(Boolean).join(" · ") : name,
      stops: rooms.filter((room) => room.storey === storey && room.group >= 0 === loose).flatMap((room) => room.stops),
    })),
  ),
  { name: "Outside", stops: stops.filter((stop) => !stop.room) },
].filter((chapter) => chapter.stops.length);
