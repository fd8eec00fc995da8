"""A saved room or plan into other formats, beside its JSON or elsewhere."""

from collections.abc import Sequence
from pathlib import Path

from panoplan.drawing.options import Options
from panoplan.formats.records import relative_path
from panoplan.plan.plan import Subject
from panoplan.results.changes import Changes
from panoplan.results.naming import is_free_for, results_under
from panoplan.results.result import Result


def write_exports(
    subject: Subject, source: Path, out: Path, formats: Sequence[str], options: Options, changed: bool = False
) -> Changes:
    """Under the stem of `source`, unless a file there is neither its export nor what would be written.

    `changed` is for a subject that is no longer what `source` holds. Its JSON is then written too.
    """
    formats = list(dict.fromkeys(["json"] * changed + list(formats)))
    result = next(each for each in results_under(out, Path(source.stem)) if _takes(each, subject, source, formats))
    if not _is_of(result, source):
        return result.save(subject, formats, options).apply()
    if not changed:
        done = result.refresh(formats, options, lambda _: subject).apply()
        done.files = done.files["json" not in formats :]
        return done
    changes = result.save(subject, formats, options)
    for path in result.left_behind():
        changes.problems.append(f"{path.name} is not known to be panoplan's, so it was left out of date.")
    if not result.untouched:  # the person's edits are still in it
        del changes.record.formats["json"]
    return changes.apply()


def _is_of(result: Result, source: Path) -> bool:
    return result.json_file.exists() and result.json_file.samefile(source)


def _takes(result: Result, subject: Subject, source: Path, formats: Sequence[str]) -> bool:
    if _is_of(result, source):
        result.adopt()
        return not any({"edited", "foreign"} & result.owners(subject, format) for format in formats if format != "json")
    own = relative_path(source, result.json_file)
    if result.json_file.exists() and not (result.untouched and result.record.source == own):
        return False
    if not result.record.formats:
        result.adopt(subject)
        result.record.source = own
    free = is_free_for(result, subject, formats, own)
    result.record.source = own
    return free
