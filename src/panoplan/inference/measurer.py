"""From a photo's file to its room, with what made it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from panoplan import __version__
from panoplan.formats.reading import sha256_of
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.lengths import KnownLength
from panoplan.inference.measuring import measure_view
from panoplan.inference.model import Model
from panoplan.inference.naming import named_by_files
from panoplan.inference.upright import view_level
from panoplan.inference.walls import Shape
from panoplan.photo.open import open_panorama
from panoplan.plan.room import Provenance, Room


@dataclass(frozen=True)
class Measurer:
    model: Model
    shape: Shape = "auto"
    effort: int = 1

    def measure(self, photo: Path, known: Sequence[KnownLength] = ()) -> tuple[Room, Pixels]:
        """The room, and the photo as it was opened."""
        panorama = open_panorama(photo)
        room = measure_view(view_level(panorama, self.model, self.effort), self.shape, known)
        made_by = self.provenance(photo, room.known_lengths)
        return named_by_files([replace(room, made_by=made_by).with_photo(photo.absolute())])[0], panorama.pixels

    def provenance(self, photo: Path, known: Sequence[KnownLength]) -> Provenance:
        lengths = ", ".join(map(str, known)) or None
        return Provenance(__version__, sha256_of(photo), self.model.sha256, self.shape, lengths, self.effort)
