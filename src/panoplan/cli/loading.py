"""A quicker start for the commands that people wait on."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """Collecting garbage while the libraries load costs a tenth of a second, and finds none."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
