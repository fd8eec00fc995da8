"""One step of a person's work, and how it is merged with whatever else has happened to the plan."""

from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from panoplan.drawing.words import printable
from panoplan.errors import PanoplanError
from panoplan.formats.reading import convert
from panoplan.formats.records import Index
from panoplan.geometry.similarity import Similarity
from panoplan.plan.plan import Subject
from panoplan.review.editing import edited, remeasured
from panoplan.review.sketch import Sketch, plan_of, sketch_of, unit_of

TOLERANCE = 1e-4  # metres, for numbers that have been through a file and a change of scale
_OF_PLAN = "title", "storeys", "groups", "warnings"
_HARMLESS = "name", "warnings"  # to what was accepted
_WORDS = {
    "walls": "walls, doors or windows",
    "cameras": "place",
    "tapes": "known lengths",
    "groups": "loose rooms and guesses",
    "storeys": "storeys' names",
}


class Edit(Struct):
    """Of one field of a room or of the plan. With no field, a whole room comes, `at` that index, or goes."""

    room: str | None
    field: str | None
    before: Any
    after: Any
    at: Index = 0


class Change(Struct):
    id: Annotated[str, Meta(pattern=r"\A[\w-]{1,64}\Z")]
    base: str  # the version that its maker saw, or the id of the change that they made just before
    unit: Annotated[float, Meta(ge=1e-6, le=1e6)]  # of the sketch that its lengths are from
    edits: list[Edit]
    undoes: str | None = None  # the id of a change
    force: bool = False


class ConflictError(PanoplanError):
    """A change to something that has been changed elsewhere."""

    def __init__(self, differences: list[str]) -> None:
        super().__init__(" ".join(differences))
        self.differences = differences


def merged(subject: Subject, change: Change, in_step: bool) -> Subject:
    """`in_step` says that its maker had seen all that has happened. Otherwise it may touch only what is as they saw."""
    factor = change.unit / unit_of(subject)
    scaled = subject.moved(Similarity(scale=factor)) if abs(factor - 1) > 1e-7 else subject
    sketch = msgspec.json.decode(msgspec.json.encode(sketch_of(scaled), enc_hook=float))
    trusted = change.force or (in_step and not change.undoes)
    if differences := [] if trusted else list(dict.fromkeys(_differences(scaled, sketch, change))):
        raise ConflictError(differences)
    rooms = {room["id"]: room for room in sketch["rooms"]}
    statuses = {id: room["status"] for id, room in rooms.items()}
    for edit in change.edits:
        if edit.room is None and edit.field in _OF_PLAN:
            sketch[edit.field] = edit.after
        elif edit.field is None:
            others = [room for room in sketch["rooms"] if room["id"] != edit.room]
            sketch["rooms"] = others[: edit.at] + [edit.after] * (edit.after is not None) + others[edit.at :]
        elif edit.room in rooms and edit.field != "id":
            rooms[edit.room][edit.field] = edit.after
    for id, room in rooms.items():
        room["status"] = _status(statuses[id], [edit for edit in change.edits if edit.room == id], change, in_step)
    after = edited(scaled, convert(sketch, Sketch, "a valid plan"))
    if after is scaled:
        return subject
    return remeasured(subject, after if scaled is subject else after.moved(Similarity(scale=1 / factor)))


def _status(now: str, edits: list[Edit], change: Change, in_step: bool) -> str:
    """Only someone who has seen a room as it is can accept it, and undoing leaves another tab's acceptance alone."""
    own = next((edit for edit in edits if edit.field == "status"), None)
    if change.undoes:
        return "draft" if own and own.before == now else now
    if own and own.after == "accepted" and now != "accepted":
        if not in_step:
            raise PanoplanError("it was changed elsewhere just now, so it was not accepted: look at it again")
        return "accepted"
    if own and own.after == "accepted":
        return now
    changed = any(edit.field not in _HARMLESS for edit in edits if edit is not own)
    return "draft" if (changed and now == "accepted") or (own and now == "measured") else now


def _differences(subject: Subject, sketch: dict[str, Any], change: Change) -> Iterator[str]:
    plan, rooms = plan_of(subject), {room["id"]: room for room in sketch["rooms"]}
    names = {room.id: printable(name) for room, name in zip(plan.rooms, plan.names, strict=True)}
    for edit in change.edits:
        owner = sketch if edit.room is None else rooms.get(edit.room)
        now = owner.get(edit.field) if owner and edit.field else owner
        if edit.field in ("status", "warnings") or _same(now, edit.before) or _same(now, edit.after):
            continue
        of = "the plan" if edit.room is None else names.get(edit.room, "")
        if owner is None:
            yield "A room that was changed here has been deleted elsewhere."
        elif edit.field is None:
            yield f"{of} has been changed elsewhere."
        elif isinstance(now, str) and isinstance(edit.after, str):
            yield f"The {edit.field} is now “{printable(now)}”, and here it was made “{printable(edit.after)}”."
        else:
            yield f"The {_WORDS.get(edit.field, edit.field.replace('_', ' '))} of {of} changed in both places."


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        keys = (one.keys() | other.keys()) - {"status", "seen"}
        return all(_same(one.get(key), other.get(key)) for key in keys)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, int | float) and isinstance(other, int | float):
        return abs(one - other) < TOLERANCE
    return bool(one == other)
