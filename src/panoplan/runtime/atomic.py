"""Write a file whole or not at all."""

import os
import secrets
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from panoplan.errors import UsageError

PathLike: TypeAlias = str | os.PathLike[str]

ABANDONED_AFTER = 3600  # seconds; a newer partial file may be one that another process is filling
_PARTIALS = f".{'[0-9a-f]' * 16}.partial"


def write_atomic(path: Path, content: bytes | str) -> Path:
    """Fill a hidden file beside `path`, then move it into place. Text is written as UTF-8. An OSError names `path`."""
    partial = _partial_in(path.parent)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _clear_abandoned(path.parent)
        with partial.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        in_use = "; close it if another program has it open" * (os.name == "nt" and isinstance(error, PermissionError))
        raise OSError(error.errno, f"{error.strerror}{in_use}", str(path)) from None
    finally:
        with suppress(OSError):
            partial.unlink()
    return path


def check_writable(folder: Path) -> None:
    """For before the work whose results go there. The folder need not exist, and is not made."""
    nearest = next(filter(os.path.lexists, (folder, *folder.parents)), folder)
    if nearest.is_file():
        raise UsageError(f"{nearest} is a file, and the results need a folder")
    try:
        write_atomic(_partial_in(nearest), b"\0").unlink()
    except OSError as error:
        raise OSError(error.errno, f"results cannot be written there: {error.strerror}", str(folder)) from None


def _partial_in(folder: Path) -> Path:
    return folder / f".{secrets.token_hex(8)}.partial"


@lru_cache(maxsize=4096)
def _clear_abandoned(folder: Path) -> None:
    """What killed processes left, once for each folder."""
    for partial in folder.glob(_PARTIALS):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > ABANDONED_AFTER:
                partial.unlink()
