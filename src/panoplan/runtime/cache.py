"""Keep what pure functions return, by the content of their arguments and of their code."""

import hashlib
import os
import re
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, wraps
from pathlib import Path
from threading import Lock
from typing import ParamSpec, TypeVar

from panoplan.runtime.packing import digest, pack, unpack

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

FOLDER = ".panoplan-cache"
MAX_IN_MEMORY, MAX_ON_DISK = 128 * 2**20, 256 * 2**20  # bytes; a folder also keeps all that its last run used

_PACKAGE = Path(__file__).parents[1]


class _Memory:
    def __init__(self) -> None:
        self._entries, self._size, self._lock = OrderedDict[str, bytes](), 0, Lock()

    def get(self, key: str) -> bytes:
        with self._lock:
            self._entries.move_to_end(key)
            return self._entries[key]

    def put(self, key: str, content: bytes) -> None:
        with self._lock:
            self._size += len(content) - len(self._entries.get(key, b""))
            self._entries[key] = content
            while self._size > MAX_IN_MEMORY:
                self._size -= len(self._entries.popitem(last=False)[1])


class _Folder:
    """An entry starts with a checksum, so one that was cut short or is still being written counts as missing."""

    def __init__(self, path: Path) -> None:
        self._path, self._used = path, set[str]()

    def get(self, key: str) -> bytes:
        self._used.add(key)
        content = (self._path / key).read_bytes()
        if hashlib.sha256(content[32:]).digest() != content[:32]:
            raise KeyError(key)
        with suppress(OSError):
            os.utime(self._path / key)
        return content[32:]

    def put(self, key: str, content: bytes) -> None:
        self._path.mkdir(parents=True, exist_ok=True)
        (self._path / key).unlink(missing_ok=True)
        with (self._path / key).open("xb") as file:
            file.write(hashlib.sha256(content).digest() + content)

    def trim(self) -> None:
        entries = {path: path.stat() for path in self._path.glob("[0-9a-f]" * 64)}
        excess = sum(stat.st_size for stat in entries.values()) - MAX_ON_DISK
        for path in sorted(entries, key=lambda path: entries[path].st_mtime):
            if excess > 0 and path.name not in self._used:
                excess -= entries[path].st_size
                path.unlink()


_MEMORY = _Memory()
_store = ContextVar[_Memory | _Folder | None]("store", default=None)


@contextmanager
def caching(out: Path | None) -> Iterator[None]:
    """Within this, `cached` functions keep their results in a hidden folder of `out`, or else in memory."""
    store = _Folder(out / FOLDER) if out else _MEMORY
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)
        if isinstance(store, _Folder):
            with suppress(OSError):
                store.trim()


def cached(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Its positional arguments must fix its result. Those that are passed by keyword are left out of the key."""

    @wraps(function)
    def remembering(*arguments: Arguments.args, **unkeyed: Arguments.kwargs) -> Result:
        if (store := _store.get()) is None:
            return function(*arguments, **unkeyed)
        parts: list[object] = []
        key = digest((_version_of(function.__module__), function.__qualname__, arguments), parts).hex()
        with suppress(OSError, LookupError, ValueError, TypeError, AttributeError):
            return unpack(store.get(key), parts)
        result = function(*arguments, **unkeyed)
        with suppress(OSError):  # a full disk costs only time
            store.put(key, pack(result, parts))
        return result

    return remembering


@cache
def _version_of(module: str) -> bytes:
    """Of its source, that of all the modules that it rests on, and the shipped weights."""
    modules = [module]
    for name in modules:
        imported = re.findall(rb"from (panoplan\.[\w.]+) import", _source_of(name))
        modules += [each for each in dict.fromkeys(map(bytes.decode, imported)) if each not in modules]
    assets = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(_PACKAGE.glob("assets/*.*"))]
    return digest([module, assets, *map(_source_of, modules)], [])


@cache
def _source_of(module: str) -> bytes:
    path = _PACKAGE.parent.joinpath(*module.split("."))
    return b"".join(file.read_bytes() for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file())
