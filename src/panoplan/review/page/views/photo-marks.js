// A room's lines over a photo, and the grips on them. A grip `holds` its part.

import { svg } from "../../viewer/dom.js";
import { clamp, longitudeOf, subtract, wrap } from "../../viewer/vectors.js";
import { around, frameOf, meet, pointOn, stretchesInView } from "../../viewer/walls.js";
import { openingsOf } from "../model/openings.js";
import { MOST_CORNERS } from "../model/outline.js";
import { find, isSame, partOfDoor, partOfWall } from "../model/parts.js";
import { ceilingAt, linesOf } from "../model/polygon.js";
import { isDoubtful } from "../model/tasks.js";
import { lengthOf } from "../panels/words.js";

const onWall = (line, [distance, height]) => [...pointOn(line, distance), height];
const closed = (places) => [...places, places[0]];

/** `marked` are the parts to light up. */
export function photoMarks(panorama, editor, room, marked) {
  const [lines, local] = [linesOf(room), linesOf(around(room, panorama.eye))];
  const inView = stretchesInView(local);
  const trace = (line, places) => panorama.trace(places.map((place) => onWall(line, place)));
  const top = (line, distance) => [distance, ceilingAt(room, pointOn(line, distance))];
  const steps = room.facets.length ? 12 : 1;
  const floorLine = (line, [from, to]) =>
    trace(line, [
      [from, 0],
      [to, 0],
    ]);
  const topLine = (line, [from, to]) =>
    trace(
      line,
      Array.from({ length: steps + 1 }, (_, i) => top(line, from + ((to - from) * i) / steps)),
    );
  const upright = (line) => (lines.length <= MOST_CORNERS ? trace(line, [[0, 0], top(line, 0)]) : "");
  const edges = (line, stretch) => floorLine(line, stretch) + topLine(line, stretch) + (stretch[0] < 1e-6 ? upright(line) : "");
  const path = (name, d) => svg("path", { class: name, d });
  const grip = (part, tag, attributes) => {
    const isChosen = marked.some((other) => isSame(part, other)) && !part.edge;
    return Object.assign(svg(tag, { class: `grip grip-${part.type} ${isChosen ? "chosen" : ""}`, ...attributes }), {
      holds: part,
    });
  };
  const dot = (part, place, r) => {
    const [cx, cy] = panorama.pixelOf(place);
    return grip(part, "circle", { cx, cy, r, "data-grip": part.edge ?? part.level });
  };

  const seen = lines.flatMap((line, wall) => inView[wall].map((stretch) => edges(line, stretch))).join("");
  const doors = openingsOf(room).map((door) => {
    const isInView = inView[door.wall].some(([from, to]) => from < door.opening.end && door.opening.start < to);
    return { ...door, isInView, d: trace(door.line, closed(frameOf(door.opening))) };
  });
  const fixtures = room.fixtures.map(({ outline }) => panorama.trace(closed(outline).map((corner) => [...corner, 0])));
  const drawn = [
    path("line behind", lines.map((line) => edges(line, [0, line.length])).join("")),
    ...fixtures.map((d) => path("line fixture", d)),
    path("halo", seen),
    path("line", seen),
    ...doors.map(({ opening, isInView, d }) =>
      path(`line ${opening.kind} ${isInView ? "" : "behind"} ${isDoubtful(opening) ? "doubtful" : ""}`, d),
    ),
    ...lines.flatMap((line, wall) => label(panorama, lengthOf(editor, line.length), line, local[wall], inView[wall], room)),
  ];
  const doorGrips = doors.filter(({ isInView }) => isInView).map((door) => grip(partOfDoor(door), "path", { d: door.d }));
  if (editor.tool || editor.placer.room) return [...drawn, ...doorGrips];

  const [radius, { found, selected }] = [lines.length > MOST_CORNERS ? 2.5 : 5.5, editor];
  const stretches = (wall) => (inView[wall].length ? inView[wall] : [[0, lines[wall].length]]);
  const corner = (wall, level) => ({ ...partOfWall(room, wall, "corner"), level });
  const shown = find({ rooms: [room] }, found?.opening && { ...selected, room: room.id });
  return [
    ...drawn,
    ...fixtures.map((d, index) => grip({ type: "fixture", room: room.id, index }, "path", { d })),
    ...doorGrips,
    ...lines.map((line, wall) =>
      grip(partOfWall(room, wall), "path", {
        d: stretches(wall)
          .map((each) => floorLine(line, each))
          .join(""),
      }),
    ),
    ...lines.map((line, wall) =>
      grip(partOfWall(room, wall, "ceiling"), "path", { d: inView[wall].map((each) => topLine(line, each)).join("") }),
    ),
    ...lines.flatMap((line, wall) => [
      dot(corner(wall, "ceiling"), onWall(line, top(line, 0)), radius * 0.8),
      dot(corner(wall, "floor"), onWall(line, [0, 0]), radius),
    ]),
    ...(shown
      ? edgesOf(shown.opening).map(([edge, place]) => dot({ ...partOfDoor(shown), edge }, onWall(shown.line, place), 5))
      : []),
  ];
}

/** The floor, the ceiling and the openings of a room that is seen from outside. They cannot be taken hold of. */
export function marksBeyond(panorama, room, marked) {
  const path = (name, places) => svg("path", { class: name, d: panorama.trace(closed(places)) });
  const levels = [0, room.ceiling_height].map((z) =>
    path(
      "line beyond",
      room.walls.map(({ corner }) => [...corner, z]),
    ),
  );
  const frame = (door) => frameOf(door.opening).map((place) => onWall(door.line, place));
  const nameOf = (door) =>
    marked.some((part) => isSame(part, partOfDoor(door))) ? "line marked" : `line beyond ${door.opening.kind}`;
  return [...levels, ...openingsOf(room).map((door) => path(nameOf(door), frame(door)))];
}

function edgesOf({ start, end, bottom, top }) {
  const [middle, half] = [(start + end) / 2, (bottom + top) / 2];
  return Object.entries({ start: [start, half], end: [end, half], bottom: [middle, bottom], top: [middle, top] });
}

/** Under the middle of what is seen of a wall's top, if there is room. `local` is its line about the camera. */
function label(panorama, text, line, local, stretches, room) {
  if (!stretches.length) return [];
  const [from, to] = [Math.min, Math.max].map((end) =>
    longitudeOf(subtract(pointOn(line, end(...stretches.flat())), panorama.eye)),
  );
  if (Math.abs(wrap(from - to)) * panorama.scale < 70) return [];
  const { distance } = meet(local, from + wrap(to - from) / 2);
  const [x, y] = panorama.pixelOf(onWall(line, [distance, ceilingAt(room, pointOn(line, distance))]));
  return [svg("text", { x: x > 0 && x < panorama.width ? clamp(x, 32, panorama.width - 32) : x, y: y + 18 }, text)];
}
