"""A plan as a tour, in one file that works offline."""

import base64
import hashlib
import html
import json
import re
from pathlib import Path
from string import Template
from typing import Any

from panoplan.drawing.options import Options
from panoplan.drawing.words import accuracy_note, printable
from panoplan.formats.photos import Photos, still_there
from panoplan.plan.plan import Plan
from panoplan.runtime.threads import map_on_cores
from panoplan.solids.building import levels_of
from panoplan.tour.model import model_of
from panoplan.tour.pictures import Picture, bytes_for, packed, width_for
from panoplan.tour.scene import scene_of

VIEWER = Path(__file__).parent.parent / "assets" / "viewer"
PAGE = VIEWER.with_name("tour")

_IMPORT = re.compile(r'^import (\{.*\}) from "(.*)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:const|function|class) (?:\{ (.*?) \}|(\w+)))", re.MULTILINE)


def encode_html(plan: Plan, options: Options) -> str:
    """The first photo comes right after the script, so that it shows while the rest of the file is on its way."""
    levels, outside = levels_of(plan), tuple(filter(still_there, plan.outside))
    scene, cameras = scene_of(levels, outside, options.units), (*plan.cameras, *outside)
    style, script = _source(PAGE / "page.css"), _bundle(PAGE / "tour.js")
    page = Template(_source(PAGE / "page.html")).substitute(
        policy=f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'",
        title=html.escape(printable(_title(plan))),
        logo=f'<img alt="Logo" src="data:image/png;base64,{_base64(options.logo)}">' * bool(options.logo),
        accuracy=html.escape(accuracy_note(plan)),
        style=style,
    )
    page += f'<script type="application/json" id="scene">{_json(scene)}</script>\n<script>{script}</script>\n'
    model = _block("model", _json(model_of(levels)))
    most = bytes_for(len(cameras), len(page.encode()) + len(model))
    photos = Photos(cameras, width_for(most), enlarged=False)

    def picture(index: int) -> Picture:
        return packed(photos[index], cameras[index].photo_to_plan, scene["stops"][index]["heading"], most)

    pictures = list(map_on_cores(picture, range(len(cameras))))
    spheres = [_block(str(index), _base64(pictures[index].sphere)) for index in _nearest_first(scene)]
    thumbnails = _block("thumbnails", _json([_base64(each.thumbnail) for each in pictures]))
    return "".join([page, *spheres[:1], model, thumbnails, *spheres[1:], "</html>\n"])


def _title(plan: Plan) -> str:
    """A room alone goes by its name, in place of its photo's."""
    return plan.names[0] if any(plan.title == camera.photo.name for camera in plan.cameras) else plan.title or "Tour"


def _nearest_first(scene: dict[str, Any]) -> list[int]:
    """The stops, by how many steps they are from the first."""
    stops = scene["stops"]
    order = [scene["first"]] * bool(stops)
    for index in order:
        order += dict.fromkeys(mark["to"] for mark in stops[index]["marks"] if mark["to"] not in order)
    return list(dict.fromkeys([*order, *range(len(stops))]))


def _bundle(entry: Path) -> str:
    """A module and those that it imports, as one plain script: a module would wait for the end of the file."""
    scopes: dict[Path, str] = {}

    def name_of(module: Path) -> str:
        if module not in scopes:
            code = _IMPORT.sub(
                lambda m: f"const {m[1]} = {name_of((module.parent / m[2]).resolve())};", _source(module)
            )
            names = ", ".join(several or one for several, one in _EXPORT.findall(code))
            scopes[module] = f"const ${module.stem} = (() => {{\n{_EXPORT.sub('', code)}return {{ {names} }};\n}})();\n"
        return f"${module.stem}"

    name_of(entry)
    return '"use strict";\n' + "".join(scopes.values())


def _source(path: Path) -> str:
    return path.read_text("utf-8")


def _block(name: str, text: str) -> str:
    return f'<script type="text/plain" id="block-{name}">{text}</script>\n'


def _json(content: Any) -> str:
    return json.dumps(content, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _digest(text: str) -> str:
    return f"'sha256-{_base64(hashlib.sha256(text.encode()).digest())}'"
