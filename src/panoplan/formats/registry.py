"""Every format that a room or plan can be written in. A library is imported only when its format is asked for."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from panoplan.drawing.options import Options
from panoplan.drawing.overlay import draw_overlay
from panoplan.drawing.sheet import Draft, draw_sheet
from panoplan.errors import FormatError, PhotoError
from panoplan.formats.glb import encode_glb
from panoplan.formats.horizonnet import encode_horizonnet
from panoplan.formats.label_cor import encode_label_cor
from panoplan.formats.obj import companions_of, encode_obj
from panoplan.formats.photos import Photos
from panoplan.formats.plan_json import encode_plan
from panoplan.formats.quantities_csv import encode_csv, other_tables
from panoplan.formats.room_json import encode_room
from panoplan.formats.svg import encode_svg
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.corners import Corners
from panoplan.geometry.lengths import Units
from panoplan.plan.plan import Plan, Subject
from panoplan.plan.room import Room

if TYPE_CHECKING:
    from panoplan.solids.mesh import Mesh

PHOTO_WIDTH, TEXTURE_PHOTO_WIDTH = 1024, 3072


@dataclass(frozen=True, eq=False)
class Export:
    """One file that is to be written."""

    subject: Subject
    path: Path
    photos: Sequence[Pixels] | None = field(default=None, repr=False)  # one a camera, if they are open already
    options: Options = field(default_factory=Options)

    @property
    def units(self) -> Units:
        return self.options.units

    @property
    def plan(self) -> Plan:
        """The subject as a plan, with the title that was asked for."""
        plan = Plan.of(self.subject)
        return replace(plan, title=self.options.title) if self.options.title else plan

    @property
    def room(self) -> Room:
        """For the formats that describe one photo."""
        return self.subject.rooms[0] if isinstance(self.subject, Plan) else self.subject

    @property
    def corners(self) -> Corners:
        """For HorizonNet's formats, which take the photo to be level."""
        if self.room.photo_to_room[2, 2] < 0.996:
            name = self.room.photo.name if self.room.photo else "the photo"
            raise FormatError(f"{name} is tilted by over 5°, and HorizonNet's formats describe level photos only")
        if not self.room.floor.any(1).all():
            raise FormatError("the camera stands on a corner of the room, which HorizonNet's formats cannot describe")
        return Corners.of(self.room.layout, self.room.photo_to_room)

    def meshes(self) -> "list[Mesh]":
        """The photos are opened afresh, since a texture needs more pixels than measuring does."""
        from panoplan.solids.textured import textured_meshes

        return textured_meshes(self.plan, Photos(self.plan.cameras, TEXTURE_PHOTO_WIDTH, enlarged=False))

    def clean_meshes(self) -> "list[Mesh]":
        from panoplan.solids.building import clean_meshes

        return clean_meshes(self.plan)

    def opened(self) -> Sequence[Pixels]:
        return self.photos if self.photos is not None else Photos(Plan.of(self.subject).cameras, PHOTO_WIDTH)


def _json(export: Export) -> str:
    subject = export.subject
    return encode_plan(subject, export.path) if isinstance(subject, Plan) else encode_room(subject, export.path)


def _jpg(export: Export) -> bytes:
    if not (photos := export.opened()):
        raise PhotoError("the room names no photo to draw its walls on: choose another format")
    content = io.BytesIO()
    draw_overlay(export.room, photos[0], export.units).save(content, "JPEG", quality=90, subsampling=0)
    return content.getvalue()


def _svg(export: Export) -> str:
    return encode_svg(draw_sheet(Draft.of(export.plan, export.options)))


def _png(export: Export) -> tuple[bytes, ...]:
    from panoplan.formats.png import encode_png

    draft = Draft.of(export.plan, export.options, "listing")
    storeys = draft.storeys()
    apart = [[storey] for storey in storeys] if storeys[1:] else []
    return tuple(encode_png(draw_sheet(draft, some)) for some in (storeys, *apart))


def _storey_pngs(export: Export) -> tuple[Path, ...]:
    storeys = sorted({room.storey for room in export.plan.rooms})
    return tuple(export.path.with_name(f"{export.path.stem}.storey-{n + 1}.png") for n in storeys if storeys[1:])


def _pdf(export: Export) -> bytes:
    from panoplan.drawing.paper import lay_out
    from panoplan.formats.pdf import POINTS_A_METRE, encode_pdf

    pages = lay_out(Draft.of(export.plan, export.options))
    return encode_pdf(pages.sheets, POINTS_A_METRE / pages.scale)


def _dxf(export: Export) -> tuple[str | bytes, ...]:
    from panoplan.formats.dxf import encode_dxf

    draft = Draft.of(export.plan, export.options, "survey", numbered=False)
    text = encode_dxf(draft, "".join(path.name for path in _logo(export)))
    return text, *filter(None, [export.options.logo])


def _logo(export: Export) -> tuple[Path, ...]:
    return (export.path.with_name(f"{export.path.name}.logo.png"),) if export.options.logo else ()


def _xlsx(export: Export) -> bytes:
    from panoplan.formats.xlsx import encode_xlsx

    return encode_xlsx(export.plan, export.options)


def _html(export: Export) -> str:
    from panoplan.formats.html import encode_html

    return encode_html(export.plan, export.options)


def _ifc(export: Export) -> str:
    from panoplan.formats.ifc import encode_ifc

    return encode_ifc(export.plan)


@dataclass(frozen=True)
class Format:
    ending: str
    about: str  # for a menu
    encode: Callable[[Export], bytes | str | tuple[bytes | str, ...]]  # a tuple holds its companions' content too
    folder: str = ""
    of_one_photo: bool = False  # so that a plan becomes a folder of files
    companions: Callable[[Export], tuple[Path, ...]] = lambda export: ()
    volatile: bytes = b""  # a pattern for the dates and random numbers that differ each time it is written
    extra: tuple[str, str] | None = None  # that it needs, and a module which shows that it is installed
    threadsafe: bool = True  # False where its library keeps global state

    def path_in(self, out: Path, name: Path) -> Path:
        return out / self.folder / f"{name}{self.ending}"


FORMATS = {
    "json": Format(".json", "Data, to open again", _json),
    "svg": Format(".svg", "Floor plan, for the web", _svg),
    "png": Format(".png", "Floor plan, as a picture", _png, companions=_storey_pngs, threadsafe=False),
    "jpg": Format(".walls.jpg", "Photos with their walls", _jpg, of_one_photo=True),
    "pdf": Format(".pdf", "Floor plan, to print", _pdf, threadsafe=False, volatile=rb"\(D:[^)]*\)|\[<\w+><\w+>\]"),
    "dxf": Format(
        ".dxf",
        "Floor plan, for CAD",
        _dxf,
        companions=_logo,
        threadsafe=False,
        volatile=rb"\$(TD\w+|\w+GUID)\n.*\n.*| @ \d{4}-.*",
    ),
    "glb_clean": Format(".clean.glb", "3D model, in plain colours", lambda export: encode_glb(export.clean_meshes())),
    "obj_clean": Format(
        ".clean.obj",
        "3D model, in plain colours, with its materials apart",
        lambda export: encode_obj(export.clean_meshes(), export.path),
        companions=lambda export: companions_of(export.path),
    ),
    "glb": Format(".glb", "3D model, painted from the photos", lambda export: encode_glb(export.meshes())),
    "obj": Format(
        ".obj",
        "3D model, with its textures apart",
        lambda export: encode_obj(export.meshes(), export.path),
        companions=lambda export: companions_of(export.path, len(Plan.of(export.subject).rooms)),
    ),
    "ifc": Format(
        ".ifc",
        "Building model, for BIM",
        _ifc,
        threadsafe=False,
        extra=("ifc", "ifcopenshell"),
        volatile=rb"FILE_NAME\(.*",
    ),
    "csv": Format(
        ".csv",
        "Schedule, as text",
        lambda export: encode_csv(export.plan, export.units),
        companions=lambda export: other_tables(export.path),
    ),
    "xlsx": Format(".xlsx", "Schedule, as a workbook", _xlsx),
    "html": Format(".html", "Tour, in one file", _html),
    "horizonnet": Format(
        ".json", "HorizonNet's results", lambda e: encode_horizonnet(e.corners), folder="horizonnet", of_one_photo=True
    ),
    "label_cor": Format(
        ".txt", "HorizonNet's labels", lambda e: encode_label_cor(e.corners), folder="label_cor", of_one_photo=True
    ),
}
