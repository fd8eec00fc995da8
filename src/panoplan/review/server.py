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
from panoplan.geometry.lengths import Units
from panoplan.review.app import create_app
from panoplan.review.exports import Exports
from panoplan.review.guard import HOST
from panoplan.review.photos import Photos
from panoplan.review.results import Results
from panoplan.runtime.atomic import PathLike


class Review:
    """Serves in a thread, from entering a `with` block until leaving it. Port 0 stands for any free one."""

    def __init__(
        self, folder: PathLike, photos: PathLike | None = None, port: int = 0, units: Units = "metres"
    ) -> None:
        for given in filter(None, (folder, photos)):
            if not Path(given).is_dir():
                raise UsageError(f"{given} is not a folder")
        self.results = Results(Path(folder))
        if not self.results.listing.entries:
            notes = "".join(f"; {note}" for note in self.results.listing.notes[:3])
            raise FormatError(f"{folder} holds no rooms: give a folder that panoplan measure wrote to{notes}")
        try:
            self._socket = socket.create_server((HOST, port))
        except (OSError, OverflowError):
            raise UsageError(f"port {port} cannot be used: choose another, or leave --port out") from None
        self.port, self.secret = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        finder = Photos(self.results.root, Path(photos) if photos else None)
        self.exports = Exports(self.results, finder, units)
        self.app = create_app(self.results, finder, self.exports, self.port, self.secret)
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
        within = self.results.root if os.access(self.results.root, os.W_OK) else None
        folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix=".review-", dir=within))
        page = Path(folder) / "open.html"
        page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={self.url}">')
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
