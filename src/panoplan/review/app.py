"""What the page may ask of the server. A file or a photo is named by its id, and never by a path."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from panoplan.drawing.words import check_units, printable
from panoplan.errors import PanoplanError, UsageError
from panoplan.formats.html import VIEWER
from panoplan.geometry.lengths import BARE_UNIT, KnownLength, Measurable, Units, parse_length
from panoplan.plan.plan import Plan
from panoplan.review.album import Album
from panoplan.review.changes import Change, ConflictError
from panoplan.review.editing import LONGEST_NAME
from panoplan.review.exports import Exports, options_of
from panoplan.review.facts import facts_of, vocabulary
from panoplan.review.folder import Folder, UnknownError
from panoplan.review.guard import UPLOADS
from panoplan.review.listing import id_of
from panoplan.review.making import Maker
from panoplan.review.photos import Photos, thumbnail_of
from panoplan.review.sketch import plan_of, unit_of

_PAGE = Path(__file__).with_name("page")
# Not from `mimetypes`, which on Windows may call a script plain text.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_STATUSES: dict[type[Exception], int] = {UnknownError: 404, ConflictError: 409}


class _Length(msgspec.Struct):
    of: Measurable | None  # None for one that sets no scale, such as a door's width
    text: str
    units: Units


class _Watch(msgspec.Struct):
    since: Annotated[int, msgspec.Meta(ge=0)]  # how much of the folder's news the page has had
    open: str | None


class _Storey(msgspec.Struct):
    name: Annotated[str, msgspec.Meta(max_length=LONGEST_NAME)]
    photos: list[str]


class _Order(msgspec.Struct):
    storeys: list[_Storey]
    units: Units
    replaces: str | None = None


def create_app(folder: Folder, photos: Photos, exports: Exports, units: Units | None) -> Starlette:
    """Without `units`, the page takes those of the first file's exports."""
    files = {
        f"/{top.name}/{file.relative_to(top).as_posix()}": file for top in (_PAGE, VIEWER) for file in top.rglob("*")
    }
    maker = Maker(folder, exports)
    routes = [
        *_folder_routes(folder, exports, maker, units),
        *_file_routes(folder, photos, exports),
        *_making_routes(folder, Album(folder, photos), maker),
        _static("/", _PAGE / "index.html"),
        *(_static(path, file) for path, file in files.items() if file.suffix in _TYPES),
    ]
    return Starlette(routes=routes)


def _folder_routes(folder: Folder, exports: Exports, maker: Maker, units: Units | None) -> list[Route]:
    def listing(_: bytes) -> Response:
        seen, found = len(folder.news), folder.list_again()
        about = {"id": id_of(str(folder.root)), "name": printable(folder.root.name), "units": units}
        lists = {"files": found.entries, "notes": found.notes, "aside": folder.with_work_set_aside()}
        return _json({"folder": about, "seen": seen, "vocabulary": vocabulary(), **lists})

    def news(body: bytes) -> Response:
        watch = msgspec.json.decode(body, type=_Watch)
        seen, version = len(folder.news), folder.read(watch.open).version if watch.open else None
        files = folder.news[watch.since : seen]
        return _json(
            {"seen": seen, "files": files, "version": version, "job": maker.job, "problems": exports.problems()}
        )

    def length(body: bytes) -> Response:
        typed = msgspec.json.decode(body, type=_Length)
        unit = BARE_UNIT[typed.units]
        if typed.of and typed.of != "wall":
            return _json({"metres": KnownLength.parse(typed.of, typed.text, unit).metres})
        metres = parse_length(typed.text, unit)
        return _json({"metres": KnownLength("wall", metres).metres if typed.of else metres})

    return [
        _route("GET", "/api/files", listing),
        _route("POST", "/api/news", news),
        _route("POST", "/api/length", length),
    ]


def _file_routes(folder: Folder, photos: Photos, exports: Exports) -> list[Route]:
    def read(_: bytes, id: str) -> Response:
        stored = folder.read(id)
        exports.renew_soon(id)
        return _json(facts_of(stored) | {"aside": folder.set_aside(id), "units": options_of(stored).units})

    def change(body: bytes, id: str) -> Response:
        stored = folder.apply(id, msgspec.json.decode(body, type=Change))
        exports.renew_soon(id)
        return _json(facts_of(stored))

    def discard(_: bytes, id: str, change: str) -> Response:
        folder.discard(id, change)
        return _json({})

    def photo(_: bytes, id: str, photo: str) -> Response:
        return Response(photos.jpeg_of(folder.read(id).subject, photo), media_type="image/jpeg")

    def spots(_: bytes, id: str, storey: int) -> Response:
        from panoplan.review.suggesting import spots_on

        stored = folder.read(id)
        found = spots_on(plan_of(stored.subject), storey, photos, folder.cache_for(id))
        return _json({"unit": unit_of(stored.subject), "spots": found})

    def download(_: bytes, id: str, format: str, units: Units) -> Response:
        name, content = exports.download(folder.read(id), format, check_units(units))
        disposition = f"attachment; filename*=UTF-8''{quote(printable(name))}"
        return Response(content, headers={"Content-Disposition": disposition}, media_type="application/octet-stream")

    return [
        _route("GET", "/api/files/{id}", read),
        _route("POST", "/api/files/{id}", change),
        _route("DELETE", "/api/files/{id}/aside/{change}", discard),
        _route("GET", "/api/files/{id}/photos/{photo}", photo),
        _route("POST", "/api/files/{id}/spots/{storey:int}", spots),
        _route("GET", "/api/files/{id}/download/{format}/{units}", download),
    ]


def _making_routes(folder: Folder, album: Album, maker: Maker) -> list[Route]:
    def sorted_photos(_: bytes, id: str | None = None) -> Response:
        saved = folder.read(id).subject if id else None
        storeys, spare = album.sorted_for(saved if isinstance(saved, Plan) else None)
        return _json({"storeys": storeys, "spare": spare})

    def make(body: bytes) -> Response:
        order = msgspec.json.decode(body, type=_Order)
        wanted = [storey for storey in order.storeys if storey.photos]
        storeys = {storey.name: list(map(album.path_of, storey.photos)) for storey in wanted}
        if len(storeys) < len(wanted):
            raise UsageError("two storeys have one name")
        return _json(maker.start(storeys, order.replaces, order.units))

    def thumbnail(_: bytes, id: str) -> Response:
        return Response(thumbnail_of(album.path_of(id)), media_type="image/jpeg")

    return [
        _route("GET", "/api/album", sorted_photos),
        _route("GET", "/api/files/{id}/album", sorted_photos),
        _route("GET", "/api/album/{id}", thumbnail),
        _route("PUT", UPLOADS + "{name}", lambda body, name: _json(album.add(name, body))),
        _route("POST", "/api/plans", make),
    ]


def _json(content: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content, enc_hook=float), status, media_type="application/json")


def _route(method: str, path: str, answer: Callable[..., Response]) -> Route:
    """`answer` takes the request's body and the parts of its path, and runs in a thread."""

    async def endpoint(request: Request) -> Response:
        try:
            return await run_in_threadpool(answer, await request.body(), **request.path_params)
        except (PanoplanError, msgspec.DecodeError, RecursionError) as error:
            return _json({"error": printable(str(error))}, _STATUSES.get(type(error), 422))
        except OSError as error:
            return _json({"error": f"the folder cannot be written to: {error.strerror or 'it is locked'}"}, 503)

    return Route(path, endpoint, methods=[method])


def _static(path: str, file: Path) -> Route:
    async def endpoint(_: Request) -> Response:
        return Response(file.read_bytes(), media_type=_TYPES[file.suffix])

    return Route(path, endpoint)
