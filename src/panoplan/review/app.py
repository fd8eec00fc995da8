"""What the page may ask of the server. A room is named by its id, and never by a path."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from panoplan.drawing.words import printable, scale_note
from panoplan.errors import PanoplanError
from panoplan.formats.html import VIEWER
from panoplan.geometry.lengths import KnownLength, Measurable, Units, parse_length
from panoplan.review.exports import Exports
from panoplan.review.guard import Guard
from panoplan.review.listing import id_of, status_of
from panoplan.review.photos import Photos
from panoplan.review.results import ConflictError, Results, Stored, UnknownRoomError
from panoplan.review.sketch import Sketch, sketch_of

_PAGE = Path(__file__).with_name("page")
# Not from `mimetypes`, which on Windows may call a script plain text.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_STATUSES: dict[type[Exception], int] = {UnknownRoomError: 404, ConflictError: 409}


class _Change(msgspec.Struct):
    version: str
    sketch: Sketch
    units: Units | None = None  # that the page shows, for the exports to follow


class _Length(msgspec.Struct):
    of: Measurable
    text: str
    units: Units


def create_app(results: Results, photos: Photos, exports: Exports, port: int, secret: str) -> ASGIApp:
    def rooms(_: bytes) -> Response:
        listing = results.list_again()
        folder = {"id": id_of(str(results.root)), "name": printable(results.root.name), "units": exports.units}
        aside = results.rooms_set_aside()
        return _json({"folder": folder, "rooms": listing.entries, "notes": listing.notes, "aside": aside})

    def room(_: bytes, id: str) -> Response:
        stored = results.read(id)
        return _json(_facts(stored) | {"sketch": sketch_of(stored.room), "aside": results.set_aside(id)})

    def save(body: bytes, id: str) -> Response:
        change = msgspec.json.decode(body, type=_Change)
        exports.units = change.units or exports.units
        response = _json(_facts(results.save(id, change.version, change.sketch)))
        response.background = BackgroundTask(exports.renew, id)
        return response

    def photo(_: bytes, id: str) -> Response:
        return Response(photos.jpeg_of(results.read(id).room), media_type="image/jpeg")

    def renew_exports(_: bytes, id: str) -> Response:
        return _json({"problems": exports.problems_of(id)})

    def discard(_: bytes, id: str, key: str) -> Response:
        results.discard(id, key)
        return _json({})

    def length(body: bytes) -> Response:
        typed = msgspec.json.decode(body, type=_Length)
        metres = parse_length(typed.text, "ft" if typed.units == "feet" else "m")
        return _json({"metres": KnownLength(typed.of, metres).metres})

    files = {f"/{file.parent.name}/{file.name}": file for folder in (_PAGE, VIEWER) for file in folder.iterdir()}
    routes = [
        _route("GET", "/api/rooms", rooms),
        _route("GET", "/api/rooms/{id}", room),
        _route("PUT", "/api/rooms/{id}", save),
        _route("GET", "/api/rooms/{id}/photo", photo),
        _route("POST", "/api/rooms/{id}/exports", renew_exports),
        _route("DELETE", "/api/rooms/{id}/aside/{key}", discard),
        _route("POST", "/api/length", length),
        _file_route("/", _PAGE / "index.html"),
        *(_file_route(path, file) for path, file in files.items() if file.suffix in _TYPES),
    ]
    return Guard(Starlette(routes=routes), port, secret)


def _facts(stored: Stored) -> dict[str, Any]:
    room = stored.room
    state = {"version": stored.version, "status": status_of(room.corrected, room.draft)}
    return state | {"ranges": room.ranges, "scale": scale_note(room), "warnings": list(map(str, room.warnings))}


def _json(content: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def _route(method: str, path: str, answer: Callable[..., Response]) -> Route:
    """`answer` takes the request's body and the parts of its path, and runs in a thread."""

    async def endpoint(request: Request) -> Response:
        try:
            return await run_in_threadpool(answer, await request.body(), **request.path_params)
        except (PanoplanError, msgspec.DecodeError) as error:
            return _json({"error": printable(str(error))}, _STATUSES.get(type(error), 422))
        except OSError as error:
            return _json({"error": f"the folder cannot be written to: {error.strerror or 'it is locked'}"}, 503)

    return Route(path, endpoint, methods=[method])


def _file_route(path: str, file: Path) -> Route:
    async def endpoint(_: Request) -> Response:
        return Response(file.read_bytes(), media_type=_TYPES[file.suffix])

    return Route(path, endpoint)
