"""Serve a folder of results to the user's own browser."""

import os
import secrets
import socket
import tempfile
import threading
import time
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

import uvicorn

from panoplan.errors import FormatError, UsageError
from panoplan.formats.reading import read_text
from panoplan.geometry.lengths import Units
from panoplan.review.app import create_app
from panoplan.review.exports import Exports
from panoplan.review.folder import Folder
from panoplan.review.guard import HOST, Guard
from panoplan.review.photos import Photos
from panoplan.runtime.atomic import PathLike, write_atomic


class Review:
    """Serves in a thread, from entering a `with` block until leaving it. A folder that is not there is made.

    Port 0 stands for the one that the folder was last served on, where changes may be waiting in a browser, or else
    for any free one.
    """

    def __init__(
        self, folder: PathLike, photos: PathLike | None = None, port: int = 0, units: Units | None = None
    ) -> None:
        if photos and not Path(photos).is_dir():
            raise UsageError(f"{photos} is not a folder")
        if os.path.lexists(folder) and not Path(folder).is_dir():
            raise UsageError(f"{folder} is not a folder: give the one that holds it")
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.folder = Folder(Path(folder))
        self._socket = _listening(port, self.folder.own_file("port"))
        self.port, self.secret = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        finder = Photos(self.folder.root, Path(photos) if photos else None)
        self.exports = Exports(self.folder, finder)
        self.app = Guard(create_app(self.folder, finder, self.exports, units), self.port, self.secret)
        self.problems: list[str] = []  # with the exports that were made on leaving
        self._cleanup = ExitStack()

    @property
    def url(self) -> str:
        """Whoever has it can read and change the rooms."""
        return f"http://{HOST}:{self.port}/#{self.secret}"

    def __enter__(self) -> Self:
        config = uvicorn.Config(self.app, log_config=None, access_log=False, lifespan="off", ws="none")
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Saves and exports that are under way are finished first."""
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()
        self.problems = self.exports.finish()
        self._cleanup.close()

    def wait(self) -> None:
        """Until the user interrupts."""
        with suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                time.sleep(0.5)  # an interrupted `join` would mark the thread as finished

    def open_browser(self) -> None:
        """By way of a private file, since everyone on a computer can read a program's arguments.

        The file lies among the results if it can: a browser in a sandbox is often kept out of the temporary folder.
        """
        within = self.folder.root if os.access(self.folder.root, os.W_OK) else None
        folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix=".review-", dir=within))
        page = Path(folder) / "open.html"
        page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={self.url}">')
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()


def _listening(port: int, note: Path) -> socket.socket:
    """`note` holds the last port. A second server, which finds that one taken, leaves it as it is."""
    last = 0
    with suppress(FormatError, ValueError):
        last = int(read_text(note))
    try:
        listening = socket.create_server((HOST, port or last))
    except (OSError, OverflowError):
        if port:
            raise UsageError(f"port {port} cannot be used: choose another, or leave --port out") from None
        return socket.create_server((HOST, 0))
    with suppress(OSError):
        write_atomic(note, str(listening.getsockname()[1]))
    return listening
