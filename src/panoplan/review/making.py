"""Make a plan, or make one again with more photos, while the page watches."""

import os
import secrets
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from panoplan.drawing.words import printable
from panoplan.errors import PanoplanError, PhotoError, UsageError
from panoplan.formats.registry import Options
from panoplan.fusion.corrections import with_corrections
from panoplan.geometry.lengths import Units
from panoplan.plan.plan import Plan
from panoplan.results.plans import write_plan
from panoplan.review.exports import Exports
from panoplan.review.folder import Folder
from panoplan.review.listing import id_of


class Job(Struct):
    id: str  # which is also that of the step that it ends in
    doing: str = "Getting ready"
    done: int = 0
    total: int = 0
    plan: str | None = None  # the id of its file, once that is written
    error: str | None = None


class Maker:
    """One plan at a time."""

    def __init__(self, folder: Folder, exports: Exports) -> None:
        self.job: Job | None = None
        self._folder, self._exports, self._busy = folder, exports, threading.Lock()

    def start(self, storeys: Mapping[str, Sequence[Path]], id: str | None, units: Units) -> Job:
        """With an `id`, it takes the place of that plan and keeps its corrections."""
        photos = [photo for some in storeys.values() for photo in some]
        if not photos or len(set(photos)) < len(photos):
            raise UsageError("a plan needs at least one photo, and each on one storey")
        if lost := [photo.name for photo in photos if not os.path.isfile(photo)]:  # noqa: PTH113 (it never raises)
            raise PhotoError(f"{lost[0]} has moved or changed: give the folder that holds it, with --photos")
        if id and not isinstance(self._folder.read(id).subject, Plan):
            raise UsageError("photos can be added to a plan, but not to one photo's room")
        if not self._busy.acquire(blocking=False):
            raise UsageError("a plan is being made already")
        self.job = Job(secrets.token_hex(8))
        threading.Thread(target=self._run, args=(self.job, storeys, id, units), daemon=True).start()
        return self.job

    def _run(self, job: Job, storeys: Mapping[str, Sequence[Path]], id: str | None, units: Units) -> None:
        try:
            job.plan = self._make(job, storeys, id, units)
        except (PanoplanError, OSError) as error:
            job.error = printable(str(error))
        finally:
            job.error = job.error or (None if job.plan else "something went wrong, which the terminal shows")
            self._busy.release()

    def _make(self, job: Job, storeys: Mapping[str, Sequence[Path]], id: str | None, units: Units) -> str:
        from panoplan.api.fusing import fuse

        def progress(doing: str, done: int, total: int) -> None:
            job.doing, job.done, job.total = doing, done, total

        folder, photos = self._folder, [photo for some in storeys.values() for photo in some]
        plan = fuse(photos, storeys=len(storeys) > 1 and storeys, cache=folder.cache_for(id), progress=progress)
        if len(storeys) == 1:
            plan = replace(plan, storeys=(replace(plan.storeys[0], name=next(iter(storeys))),))
        progress("Drawing the plan", 0, 0)
        if id:
            folder.replace(id, job.id, lambda saved: with_corrections(plan, saved))
            self._exports.renew_soon(id)
            return id
        file = write_plan(plan, folder.root, options=Options(units)).files[0]
        folder.list_again()
        return id_of(str(file.relative_to(folder.root)))
