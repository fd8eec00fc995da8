"""Choose the name of a room's or plan's files, so that nothing is replaced but its own untouched earlier results."""

import os
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from panoplan.errors import UsageError
from panoplan.formats.datasets.rooms import content_of
from panoplan.formats.registry import FORMATS
from panoplan.photo.find import numbered
from panoplan.plan.plan import Plan, Subject
from panoplan.plan.room import Room
from panoplan.plan.scaling import Scalable
from panoplan.results.result import Result


def results_under(out: Path, name: Path, reserved: Container[str] = ()) -> Iterator[Result]:
    """Under the name and then its numbered stand-ins. `reserved` holds, in lower case, the names that others want."""
    choices = map(Path, numbered(name))
    return (Result(out, choice) for choice in choices if choice == name or str(choice).casefold() not in reserved)


def result_for(
    new: Scalable,
    carried: Callable[[Subject | None], Scalable | None],
    out: Path,
    name: Path,
    formats: Sequence[str],
    reserved: Container[str] = (),
) -> tuple[Result, Scalable]:
    """Where it goes, and what `carried` makes of it given what it replaces there.

    Where that gives None, or finds known lengths that contradict each other, both are kept.
    """

    def attempt(result: Result) -> Scalable | None:
        with suppress(UsageError):
            return carried(result.saved)
        return None if result.saved else new

    free = (result for result in results_under(out, name, reserved) if _may_replace(result, new, formats))
    return next((result, subject) for result in free if (subject := attempt(result)))


def is_free_for(result: Result, subject: Subject, formats: Sequence[str], source: str = "") -> bool:
    """Whether no file of a person's is in the way of `formats`, and no export that they edited would be left behind."""
    by_format = {f: result.owners(subject, f) for f in FORMATS if f in formats or f in result.record.formats}
    if result.record.source != source and any("own" in owners for owners in by_format.values()):
        return False
    return not any("edited" in owners or ("foreign" in owners and f in formats) for f, owners in by_format.items())


def _may_replace(result: Result, new: Subject, formats: Sequence[str]) -> bool:
    """Whether it is empty, or an untouched result of the same photos."""
    earlier = result.saved
    if earlier and not (result.untouched and is_earlier(earlier, new)):
        return False
    if isinstance(earlier, Room) and earlier.corrected:
        return False
    result.adopt()
    if not is_free_for(result, new, formats, result.record.source if earlier else ""):
        return False
    result.record.source = ""
    return True


def is_earlier(earlier: Subject, new: Subject) -> bool:
    """A room's photo is at the same path or has moved there. Every one of a plan's photos is in the new plan."""
    before, now = Plan.of(earlier), Plan.of(new)
    digests = {camera.photo_sha256 for camera in now.cameras} - {None}
    if isinstance(earlier, Room) and isinstance(new, Room) and earlier.photo and new.photo:
        moved = before.cameras[0].photo_sha256 in digests and not earlier.photo.exists()
        return moved or os.path.realpath(earlier.photo) == os.path.realpath(new.photo)
    if isinstance(earlier, Plan) and isinstance(new, Plan) and earlier.cameras:
        digests |= {content_of(left.photo) for left in now.unplaced} - {None}
        return all(camera.photo_sha256 in digests for camera in before.cameras)
    return False
