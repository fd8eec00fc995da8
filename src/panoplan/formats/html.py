"""A room or plan as one page that works offline: each photo with its walls, the plan, and a 3D view."""

import base64
import hashlib
import html
import io
import json
import re
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import Any

from PIL import Image

from panoplan.drawing.options import Options
from panoplan.drawing.sheet import Draft, draw_sheet
from panoplan.drawing.words import figure, printable, scale_note, title_of
from panoplan.formats.svg import encode_svg
from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.lengths import Units
from panoplan.geometry.pose import heading_of
from panoplan.photo.resample import rotate_panorama
from panoplan.plan.plan import Plan, Subject
from panoplan.plan.room import Room

VIEWER = Path(__file__).parent.parent / "assets" / "viewer"

_OF_OPENING = "kind", "start", "end", "bottom", "top"
_START = 'import "tour.js";'


def encode_html(subject: Subject, photos: Sequence[Pixels], units: Units = "metres") -> str:
    """`photos` holds one for each camera, as it was given. A camera that stands outside its room is left out."""
    plan = Plan.of(subject)
    cameras = [
        {
            "name": printable(camera.photo.name),
            "room": camera.room,
            "position": camera.position.tolist(),
            "heading": -heading_of(camera.photo_to_plan),
            "photo": _data_url("image/jpeg", level_jpeg(photos[index], camera.photo_to_plan)),
        }
        for index, camera in enumerate(plan.cameras)
        if plan.rooms[camera.room].holds(camera)
    ]
    scene = {"rooms": [viewer_room(room) for room in plan.rooms], "cameras": cameras, "units": units}
    style, modules = _source("viewer.css") + _source("tour.css"), _import_map()
    scripts = f"data: {_digest(modules)} {_digest(_START)}"
    return Template(_source("tour.html")).substitute(
        policy=f"default-src 'none'; script-src {scripts}; style-src {_digest(style)}; img-src data:; base-uri 'none'",
        title=html.escape(printable(title_of(Plan.of(subject)))),
        summary=html.escape(f"{figure(subject, subject.area, 'm²', units)}. {scale_note(subject)}"),
        plan=encode_svg(draw_sheet(Draft.of(Plan.of(subject), Options(units), "survey"))),
        scene=json.dumps(scene, separators=(",", ":")).replace("<", "\\u003c"),
        style=style,
        modules=modules,
        start=_START,
    )


def viewer_room(room: Room) -> dict[str, Any]:
    """As the viewer's scripts take it."""
    walls = [
        {
            "corner": corner,
            "seen": wall.seen,
            "openings": [{key: getattr(opening, key) for key in _OF_OPENING} for opening in wall.openings],
        }
        for corner, wall in zip(room.floor.tolist(), room.walls, strict=True)
    ]
    heights = {"camera_height": float(room.camera_height), "ceiling_height": float(room.ceiling_height)}
    return {"walls": walls, "scale_from": room.scale_from, **heights}


def level_jpeg(photo: Pixels, photo_to_level: Floats) -> bytes:
    content = io.BytesIO()
    Image.fromarray(rotate_panorama(photo, photo_to_level, photo.shape[1])).save(content, "JPEG", quality=88)
    return content.getvalue()


def _import_map() -> str:
    """A module in a data URL has no folder, so the modules import each other by name alone."""
    sources = {file.name: re.sub(r'from "\./', 'from "', _source(file.name)) for file in sorted(VIEWER.glob("*.js"))}
    return json.dumps(
        {"imports": {name: _data_url("text/javascript", code.encode()) for name, code in sources.items()}}
    )


def _source(name: str) -> str:
    return (VIEWER / name).read_text("utf-8")


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
