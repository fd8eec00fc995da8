"""A folder of homes to a plan for each."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from panoplan import __version__
from panoplan.api.fusing import fuse
from panoplan.api.measuring import Length, check_shape, known_lengths
from panoplan.drawing.options import Options, Style
from panoplan.drawing.words import printable
from panoplan.errors import UsageError
from panoplan.formats.exporting import check_formats
from panoplan.formats.reading import sha256_of
from panoplan.geometry.lengths import Units
from panoplan.inference.model import Device, load_model
from panoplan.inference.tta import check_effort
from panoplan.inference.walls import Shape
from panoplan.photo.find import find_photos, subfolders_of
from panoplan.plan.plan import Plan
from panoplan.results.homes import Homes
from panoplan.results.record import digest
from panoplan.runtime.atomic import PathLike, check_writable
from panoplan.runtime.progress import Progress


def fuse_all(
    homes: PathLike,
    out: PathLike,
    *,
    storeys: bool | None = None,
    poses: PathLike | None = None,
    camera_height: Length | None = None,
    ceiling_height: Length | None = None,
    scales: PathLike | None = None,
    shape: Shape = "auto",
    effort: int = 1,
    formats: str | Iterable[str] = ("svg",),
    units: Units = "metres",
    title: str = "",
    logo: PathLike | None = None,
    style: Style | None = None,
    date: str | None = None,
    model: PathLike | None = None,
    device: Device = "cpu",
    progress: Progress | None = None,
) -> Homes:
    """Check the arguments and take each subfolder of `homes` for a home. Iterate over the result to fuse them.

    `poses` and `scales` are the names of files inside a home, and a home that lacks one is fused without it. A home is
    skipped if its plan in `out` was made from the same photos, model and settings. In `title`, `{home}` stands for
    its folder's name.
    """
    options = Options.of(units, title, logo, style, date)
    known, chosen = known_lengths(camera_height, ceiling_height, None, units), check_formats(formats)
    check_shape(shape)
    check_effort(effort)
    check_writable(Path(out))
    folders = [home for home in subfolders_of(Path(homes)) if not Path(out).resolve().is_relative_to(home.resolve())]
    if not folders:
        raise UsageError(f"{homes} has no subfolders: put each home's photos in one")
    for name in map(Path, filter(None, (poses, scales))):
        if name.is_absolute() or not any((home / name).exists() for home in folders):
            raise UsageError(f"no home has a file {name}: give the name that it has inside each home's folder")
    settings = __version__, load_model(Path(model) if model else None, device).sha256, known, shape, effort, storeys

    def inside(home: Path, name: PathLike | None) -> Path | None:
        return home / name if name and (home / name).exists() else None

    def inputs_of(home: Path) -> str:
        files = [photo.path for photo in find_photos([home]).photos]
        for given in filter(None, (inside(home, poses), inside(home, scales))):
            files += sorted(given.rglob("*")) if given.is_dir() else [given]  # as COLMAP's poses are
        contents = [(str(file.relative_to(home)), sha256_of(file)) for file in files if file.is_file()]
        return digest(ascii((settings, options.title, units if scales else None, contents)).encode())

    def fuse_one(home: Path, cache: Path) -> Plan:
        plan = fuse(
            home,
            storeys=storeys,
            poses=inside(home, poses),
            camera_height=camera_height,
            ceiling_height=ceiling_height,
            scales=inside(home, scales),
            units=units,
            shape=shape,
            effort=effort,
            model=model,
            device=device,
            cache=cache,
            progress=progress,
        )
        return replace(plan, title=options.title.replace("{home}", printable(home.name)))

    return Homes(tuple(folders), Path(out), tuple(chosen), replace(options, title=""), fuse_one, inputs_of)
