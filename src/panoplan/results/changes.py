"""Files that are ready to be written."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from panoplan.results.record import Record
from panoplan.runtime.atomic import write_atomic

OUTDATED = ".outdated"  # ends the name of an export that could not be made again


@dataclass(eq=False)
class Changes:
    """All the slow work of saving is done, but no file changes until it is applied."""

    json_file: Path
    record: Record
    contents: dict[Path, bytes] = field(default_factory=dict)  # the JSON first
    removed: list[Path] = field(default_factory=list)
    outdated: list[Path] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # that were asked for, or are written
    problems: list[str] = field(default_factory=list)  # with exports that stay missing or out of date

    def apply(self) -> Self:
        if self.contents:
            self.record.write(self.json_file)
        for path, content in self.contents.items():
            write_atomic(path, content)
        for path in self.removed:
            path.unlink(missing_ok=True)
        for path in self.outdated:
            path.replace(f"{path}{OUTDATED}")
        return self
