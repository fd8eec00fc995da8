"""Many homes, each to a plan of its own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Self

from panoplan.drawing.options import Options
from panoplan.errors import PanoplanError
from panoplan.plan.plan import Plan
from panoplan.results.batch import NO_SPACE
from panoplan.results.naming import results_under
from panoplan.results.plans import NAME, SavedPlan, write_plan


@dataclass(frozen=True)
class HomeOutcome:
    """Either a plan and its files, the JSON first, or why there are none."""

    home: Path
    plan: Plan | None = None
    files: tuple[Path, ...] = ()
    refusal: str | None = None
    skipped: bool = False  # the plan is an earlier run's, and may have been corrected since
    problems: tuple[str, ...] = ()  # with its exports
    notes: tuple[str, ...] = ()  # on what was kept of earlier work

    @property
    def needs(self) -> tuple[str, ...]:
        """What a person should look at. Empty for a home that is ready."""
        if self.plan is None:
            return (self.refusal or "no plan",)
        rooms, in_plan = self.plan.rooms, {camera.photo for camera in self.plan.cameras}
        counts = {
            "loose room": sum(room.placement == "loose" for room in rooms),
            "guessed room": sum(room.placement == "guessed" for room in rooms),
            "refused photo": sum(left.photo not in in_plan for left in self.plan.unplaced),
            "warning": len(self.plan.warnings),
            "failed export": len(self.problems),
        }
        return tuple(f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count)


@dataclass(frozen=True)
class Homes:
    """Iterating fuses one home at a time into the subfolder of its name, and yields its outcome. None is held on to.

    A full disk ends it with an OSError.
    """

    folders: tuple[Path, ...]
    out: Path
    formats: tuple[str, ...]
    options: Options
    fuse: Callable[[Path, Path], Plan]  # of a home, given its own output folder
    inputs_of: Callable[[Path], str]  # a digest of all that a home's plan is made from

    def __len__(self) -> int:
        return len(self.folders)

    def share(self, rank: int, size: int) -> Self:
        """The part of it that is for one of `size` processes."""
        return replace(self, folders=self.folders[rank::size])

    def __iter__(self) -> Iterator[HomeOutcome]:
        for home in self.folders:
            try:
                out, inputs = self.out / home.name, self.inputs_of(home)
                finished = self._finished(out, inputs)
                saved = finished or write_plan(self.fuse(home, out), out, self.formats, self.options, inputs)
                outcome = HomeOutcome(home, saved.plan, saved.files, None, bool(finished), saved.problems, saved.notes)
            except Exception as error:  # whatever is wrong with one home, the others are still wanted
                if isinstance(error, OSError) and error.errno in NO_SPACE:
                    raise
                expected = isinstance(error, PanoplanError | OSError)
                outcome = HomeOutcome(home, refusal=str(error) if expected else f"panoplan failed: {error!r}")
            yield outcome

    def _finished(self, out: Path, inputs: str) -> SavedPlan | None:
        for result in takewhile(lambda result: result.exists, results_under(out, NAME)):
            if result.record.inputs == inputs and isinstance(result.saved, Plan):
                done = result.refresh(self.formats, self.options, strict=False).apply()
                return SavedPlan(result.saved, tuple(done.files), problems=tuple(done.problems))
        return None
