"""Many photos to a folder of results."""

import os
from collections.abc import Iterable
from pathlib import Path

from panoplan.api.measuring import Length, WallLengths, check_shape, known_lengths
from panoplan.drawing.options import Options, Style
from panoplan.errors import UsageError
from panoplan.formats.exporting import check_formats
from panoplan.formats.scales import lengths_of
from panoplan.geometry.lengths import Units, distinct
from panoplan.inference.measurer import Measurer
from panoplan.inference.model import Device, load_model
from panoplan.inference.tta import check_effort
from panoplan.inference.walls import Shape
from panoplan.photo.find import find_photos
from panoplan.results.batch import Batch
from panoplan.runtime.atomic import PathLike, check_writable


def measure_all(
    inputs: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    camera_height: Length | None = None,
    ceiling_height: Length | None = None,
    wall: WallLengths | None = None,
    scales: PathLike | None = None,
    shape: Shape = "auto",
    effort: int = 1,
    formats: str | Iterable[str] = ("svg", "jpg"),
    units: Units = "metres",
    title: str = "",
    logo: PathLike | None = None,
    style: Style | None = None,
    date: str | None = None,
    model: PathLike | None = None,
    device: Device = "cpu",
) -> Batch:
    """Check the arguments and find the photos in some files and folders. Iterate over the result to measure them.

    `formats` are written besides the JSON. `scales` is a CSV of known lengths; a photo that it does not name takes the
    lengths given here, if any. Text with no unit is in `units`. A photo is skipped if its room in `out` is corrected,
    or was made from the same photo, model and settings.
    """
    options = Options.of(units, title, logo, style, date)
    known, chosen = known_lengths(camera_height, ceiling_height, wall, units), check_formats(formats)
    check_shape(shape)
    check_effort(effort)
    check_writable(Path(out))
    found = find_photos([Path(path) for path in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)])
    own, unused = lengths_of([photo.path for photo in found.photos], scales, units)
    if (walls := [length for length in known if length.of == "wall"]) and len(found.photos) > 1:
        raise UsageError("a wall's length suits one photo only: for several, give a file of scales")
    own = {photo: distinct([*lengths, *walls]) for photo, lengths in own.items()}
    return Batch(
        jobs=tuple((photo, own.get(photo.path, known)) for photo in found.photos),
        passed_over=found.passed_over,
        unused_scales=tuple(unused),
        names=frozenset(str(photo.name).casefold() for photo in found.photos),
        out=Path(out),
        formats=tuple(dict.fromkeys(["json", *chosen])),
        measurer=Measurer(load_model(Path(model) if model else None, device, len(found.photos)), shape, effort),
        options=options,
    )
