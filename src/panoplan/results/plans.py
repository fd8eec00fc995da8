"""A plan into its folder, with what people have added to earlier results there."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from panoplan.drawing.options import Options
from panoplan.errors import FormatError, UsageError
from panoplan.formats.reading import read_text
from panoplan.formats.saved import decode
from panoplan.fusion.corrections import with_corrections
from panoplan.geometry.lengths import KnownLength
from panoplan.inference.naming import named_by_files
from panoplan.plan.matching import with_earlier_lengths
from panoplan.plan.plan import Plan, Subject
from panoplan.plan.room import Room
from panoplan.plan.scaling import rescaled
from panoplan.results.naming import result_for

NAME = Path("plan")


@dataclass(frozen=True)
class SavedPlan:
    plan: Plan
    files: tuple[Path, ...]  # the JSON first
    notes: tuple[str, ...] = ()  # on what was kept of earlier work
    problems: tuple[str, ...] = ()  # with exports


def write_plan(
    plan: Plan,
    out: Path,
    formats: Sequence[str] = ("svg",),
    options: Options | None = None,
    inputs: str = "",
    walls: Sequence[KnownLength] = (),
) -> SavedPlan:
    """As `out/plan.json`, or `plan-2` where that holds what the new one lacks. An export that fails spoils no other.

    `inputs` is a digest of all that it was made from. `walls` are numbered as the plan is once it has its corrections,
    since that is the plan that a person has seen.
    """
    formats, rooms, notes = list(dict.fromkeys(["json", *formats])), dict(_corrected_rooms(plan, out)), list[str]()

    def carried(earlier: Subject | None) -> Plan | None:
        notes.clear()
        if isinstance(earlier, Plan) and len(earlier.storeys) > len(plan.storeys):
            return None
        new = with_earlier_lengths(plan, _typed_in_commands(earlier, walls)) if isinstance(earlier, Plan) else plan
        if new is None:
            return None
        if new is not plan:
            notes.append("It keeps the known lengths of the earlier plan. To drop them, delete that plan's files.")
        for file, room in rooms.items():
            try:
                new = with_corrections(new, room)
            except UsageError as error:
                notes.append(f"The corrections in {file} were not used: {error}.")
        if isinstance(earlier, Plan) and (earlier.removed or any(room.corrected for room in earlier.rooms)):
            new = with_corrections(new, earlier)
        return _with_names(new, earlier) if isinstance(earlier, Plan) else new

    result, new = result_for(plan, carried, out, NAME, formats)
    if result.name != NAME:
        notes.append(f"{NAME}.json and its exports were kept: they were edited, or hold what the new plan lacks.")
    new, result.record.inputs = rescaled(new, walls) if walls else new, ""
    if walls and isinstance(result.saved, Plan) and (gone := _taped(result.saved) - _taped(new)):
        listed = ", ".join(f"{metres:.2f} m" for metres in sorted(gone))
        notes.append(f"The given walls take the place of the earlier {listed}. Give those too, if they still hold.")
    done = result.save(new, formats, options or Options(), strict=False).apply()
    if inputs:  # only now, or a run that was cut short would leave the earlier plan to pass for this one
        done.record.inputs = inputs
        done.record.write(result.json_file)
    return SavedPlan(new, tuple(done.files), tuple(notes), tuple(done.problems))


def _taped(plan: Plan) -> set[float]:
    return {round(known.metres, 6) for room in plan.rooms for known in room.known_lengths if known.of == "wall"}


def _with_names(plan: Plan, earlier: Plan) -> Plan:
    """The earlier title, and the earlier names of the same storeys, where it has none."""
    alike = earlier.storeys if len(earlier.storeys) == len(plan.storeys) else plan.storeys
    storeys = (replace(new, name=new.name or old.name) for new, old in zip(plan.storeys, alike, strict=True))
    return replace(plan, title=plan.title or earlier.title, storeys=tuple(storeys))


def _typed_in_commands(plan: Plan, walls: Sequence[KnownLength]) -> Plan:
    """With only the known lengths that are no corrections, and that new `walls` do not take the place of."""

    def kept(room: Room) -> Room:
        known = (each for each in room.known_lengths if not walls or each.of == "ceiling_height")
        own = room.keeps("lengths") or room.keeps("walls")
        return replace(room, known_lengths=tuple(each for each in known if each.of == "camera_height" or not own))

    return replace(plan, rooms=tuple(map(kept, plan.rooms)))


def _corrected_rooms(plan: Plan, out: Path) -> Iterator[tuple[Path, Room]]:
    """The folder's rooms of single photos of the plan that a person has corrected or named. Accepted ones come last."""
    digests, found = {camera.photo_sha256 for camera in plan.cameras}, list[tuple[Path, Room]]()
    for file in sorted(out.rglob("*.json")):
        with suppress(FormatError):
            text = read_text(file) if file.is_file() and not file.relative_to(out).parts[0].startswith(".") else ""
            if '"panoplan.room/' in text and digests.intersection(re.findall(r"\b[0-9a-f]{64}\b", text)):
                room = decode(text, file)
                if isinstance(room, Room) and room.corrected:
                    found.append((file, room))
                elif isinstance(room, Room) and _was_named(room):
                    found.append((file, replace(room, corrected=True, draft=True, corrections=("name",))))
    return iter(sorted(found, key=lambda pair: not pair[1].draft))


def _was_named(room: Room) -> bool:
    """By a person, and not by its photo's file."""
    return room.name not in ("", named_by_files([replace(room, name="")])[0].name)
