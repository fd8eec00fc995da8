"""Keep Pillow's warnings about odd files from the user, while any thread is decoding."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

_lock, _filters, _inside = Lock(), ExitStack(), 0


@contextmanager
def without_pillow_warnings() -> Iterator[None]:
    """Warning filters are global, so the first thread in sets them and the last one out puts them back."""
    global _inside
    with _lock:
        if not _inside:
            _filters.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", module=r"PIL\.")
        _inside += 1
    try:
        yield
    finally:
        with _lock:
            _inside -= 1
            if not _inside:
                _filters.close()
