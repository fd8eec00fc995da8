"""What both Python and the page work out: each is held to one file of cases, and to the other."""

import json
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest
from made_up import layout_of
from review.homes import EAST, WEST, add_plan, door, room
from review.tabs import Tab

import panoplan
from panoplan.drawing.words import figure
from panoplan.errors import FormatError
from panoplan.formats.records import check_layout
from panoplan.geometry.lengths import KnownLength
from panoplan.plan.camera import Camera
from panoplan.plan.ceiling import Facet
from panoplan.plan.fabric import fabric_of, partitions
from panoplan.plan.plan import Plan
from panoplan.plan.ranges import errors_of
from panoplan.plan.room import Room
from panoplan.review.editing import edited
from panoplan.review.sketch import Sketch, sketch_of

CASES = json.loads(Path(__file__).with_name("geometry-cases.json").read_text())
MODULES = """const names = ["doors", "openings", "partitions", "parts", "placing", "plan", "polygon",
        "reshaping", "rooms", "tapes"];
    const paths = [...names.map((name) => `/page/model/${name}.js`), "/viewer/figures.js", "/viewer/walls.js"];
    const all = Object.assign({}, ...(await Promise.all(paths.reverse().map((path) => import(path)))));"""


def floors(case):
    one = Room.exact(layout_of(case["floor"]))
    try:
        check_layout(one.layout)
    except FormatError:
        return Plan((one,)), {"valid": False}
    holds = one.holds(Camera(Path(), np.array([0, 0, 1.0]), np.eye(3)))
    return Plan((one,)), {"valid": True, "holds_origin": holds, "area": one.area}


def shared_walls(case):
    plan = Plan(tuple(room("", "other", sides) for sides in case["boxes"]))
    return plan, {"faces": sorted(sorted([room, wall] for room, wall, _ in faces) for faces in partitions(plan.rooms))}


def twins(case):
    sides = zip(((0, 0, 4, 3), (4.12, 0, 7, 3)), (EAST, WEST), case["doors"], strict=True)
    plan = Plan(tuple(room("", "other", box, [door(wall, start, end - start)]) for box, wall, (start, end) in sides))
    return plan, {"twins": len(fabric_of(plan.rooms).apertures) == 1}


def tapes(case):
    one = Room.exact(layout_of(case["floor"]), known_lengths=(KnownLength("wall", 1, case["wall"], case["span"]),))
    return Plan((one,)), {"metres": errors_of([one])[0].observed.sum()}


def ceilings(case):
    attic = room("", "other", (0, 0, 4, 3), facets=(Facet(((0, 0), (2, 0), (2, 3), (0, 3)), 1.2, (0.5, 0)),))
    return Plan((attic,)), {"height": float(attic.ceiling.height_at(case["point"]))}


def names(case):
    plan = Plan(tuple(room("", kind, (0, 0, 1, 1), name=name) for name, kind in case["rooms"]))
    return plan, {"names": list(plan.names)}


def figures(case):
    plan = Plan((replace(room("", "other", (0, 0, 1, 1)), scale_from="wall"),))
    return plan, {"text": figure(plan, case["metres"], "m", case["units"])}


IN_PYTHON = {"partitions": shared_walls} | {f.__name__: f for f in (floors, twins, tapes, ceilings, names, figures)}
IN_PAGE = """const answers = {
        floors: ({ rooms: [room] }) => {
            try { all.checkFloor(room); } catch { return { valid: false }; }
            return { valid: true, holds_origin: all.holds(all.linesOf(room), [0, 0]), area: all.areaOf(room) };
        },
        partitions: (plan) => {
            const facesOf = (room, wall) =>
                all.partitionOf(plan, room, wall).map((f) => [plan.rooms.indexOf(f.room), f.wall]).sort();
            const each = plan.rooms.flatMap((room) => room.walls.map((_, wall) => facesOf(room, wall)));
            const shared = new Set(each.filter((faces) => faces[1]).map((faces) => JSON.stringify(faces)));
            return { faces: [...shared].sort().map((text) => JSON.parse(text)) };
        },
        twins: (plan) => ({ twins: Boolean(all.twinOf(plan, all.openingsOf(plan.rooms[0])[0])) }),
        tapes: ({ rooms: [room] }) => ({ metres: all.lineOfTape(room, room.tapes[0]).length }),
        ceilings: ({ rooms: [room] }, { point }) => ({ height: all.ceilingAt(room, point) }),
        names: (plan) => ({ names: [...all.namesOf(plan, page.editor.vocabulary.rooms).values()] }),
        figures: (_, { metres, units }) => ({ text: all.lengthText(metres, units) }),
    };
    return JSON.parse(given).map(([kind, plan, example]) => answers[kind](plan, example));"""

RANDOM_EDITS = """let seed = 1;
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const any = (things) => things[Math.floor(random() * things.length)];
    const shift = () => [random() * 3 - 1.5, random() * 3 - 1.5];
    const [start, made] = [JSON.parse(given), []];
    let plan = start;
    for (let step = 0; step < 350; step++) {
        if (step % 25 === 0) plan = start;
        const room = any(plan.rooms);
        const [part, wall, id] = [any(all.partsOf(room)), Math.floor(random() * room.walls.length), `new${step}`];
        const [line, doors] = [all.linesOf(room)[wall], all.openingsOf(room)];
        const how = { free: random() < 0.2, reach: 0.1 };
        const move = () => all.movePart(plan, part, { shift: shift(), up: random() - 0.6 }, how);
        const diagonal = [line.start, line.end.map((x) => x - 2)];
        const ofRooms = [
            () => all.splitRoom(plan, room, all.heartOf(all.linesOf(room)).map((x) => x + random() / 2), id),
            () => all.mergeRooms(plan, room, any(plan.rooms.filter((other) => other !== room)) ?? all.refuseIf(true)),
            () => all.drawRoom(plan, 0, all.rectangleBetween(plan, 0, diagonal, 0.3), id),
            () => all.setApart(plan, room),
            () => all.removeRoom(plan, room),
        ];
        const acts = [move, move, move, move, move,
            () => all.addCorner(plan, room, wall, line.length * (0.1 + 0.8 * random())),
            () => all.addCorner(plan, room, wall, line.length / 2),
            () => all.removePart(plan, part),
            () => all.addOpening(plan, room, wall, line.length * random(), any(["door", "window"]), id),
            () => (doors.length ? all.changeKind(plan, any(doors), any(["door", "window", "opening"])) : plan),
            () => (line.length > 0.5 ? all.setTape(plan, room, "wall", line.length, wall) : plan),
            () => any([all.square, all.box])(plan, room),
            ...(plan.kind === "plan" ? ofRooms : []),
        ];
        try {
            made.push((plan = any(acts)()));
        } catch (error) {
            if (!(error instanceof all.Refusal)) throw error;
        }
    }
    return JSON.stringify(made);"""


def as_json(content):
    return msgspec.json.encode(content, enc_hook=float).decode()


@pytest.mark.filterwarnings("ignore:invalid value")  # in sketching a wall of no length
def test_python_and_the_page_give_each_cases_answer(context, serve, out):
    cases = [(kind, case, *IN_PYTHON[kind](case)) for kind, some in CASES.items() for case in some]
    given = as_json([(kind, sketch_of(plan), case) for kind, case, plan, _ in cases])
    in_page = Tab(context, serve(out)).script(MODULES + IN_PAGE, given)
    for (_, case, _, ours), theirs in zip(cases, in_page, strict=True):
        right = {key: pytest.approx(case[key]) if isinstance(ours[key], float) else case[key] for key in ours}
        assert (ours, theirs) == (right, right), case["about"]


def test_whatever_the_page_allows_the_server_accepts(context, serve, out):
    tab = Tab(context, serve(out))
    for start in map(panoplan.load, (out / "kitchen.json", add_plan(out))):
        made = msgspec.json.decode(tab.script(MODULES + RANDOM_EDITS, as_json(sketch_of(start))), type=list[Sketch])
        assert len(made) > 180
        assert max(len(each.floor) for sketch in made for each in Plan.of(edited(start, sketch)).rooms) > 5
