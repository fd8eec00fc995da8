// Which photo shows a thing best. A sight is { room, camera, point }: ids, and the place on the floor to look at.
// One of a room that has no photo names that room as `beyond`.

import { dot, norm, subtract, times } from "../../viewer/vectors.js";
import { twinOf } from "./doors.js";
import { best, isLoose, neighbourhood } from "./plan.js";
import { cast, linesOf } from "./polygon.js";

const BEST_DISTANCE = 2; // metres

/** Of what `find` gives. A room with no photo is shown from the nearest that has one. */
export function sightOf(plan, found, { storey = found.room?.storey, ownSide = false } = {}) {
  const { room, point, line } = found;
  const twin = found.opening && !ownSide && twinOf(plan, found);
  const own = [room && { room, line }, twin].filter((side) => side && side.room.cameras.length);
  const others = room ? neighbourhood(plan, room) : plan.rooms.filter((each) => each.storey === storey && !isLoose(each));
  const scored = (own.length ? own : others.map((each) => ({ room: each }))).flatMap((side) =>
    side.room.cameras.map((camera) => {
      const way = subtract(point, camera.position);
      const [distance, direction] = [norm(way), times(way, 1 / (norm(way) || 1))];
      const isClear = (cast(linesOf(side.room), camera.position, direction)?.range ?? 0) > distance - 0.6;
      const facing = side.line ? Math.max(dot(direction, side.line.out), 0.02) : 1;
      const size =
        side.line || found.fixture ? Math.min(BEST_DISTANCE / distance, distance / BEST_DISTANCE) ** 0.5 : 1 / (1 + distance);
      return {
        room: side.room.id,
        camera: camera.id,
        point,
        beyond: own.length ? null : room?.id,
        score: (isClear ? 1 : 0.01) * facing * size * (side.room === room ? 1.3 : 1),
      };
    }),
  );
  return best(scored, ({ score }) => score) ?? null;
}

/** A sight from each photo of some rooms. */
export const sightsIn = (rooms) => rooms.flatMap((room) => room.cameras.map((camera) => ({ room: room.id, camera: camera.id })));
