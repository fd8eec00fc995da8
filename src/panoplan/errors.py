"""What panoplan raises when an input cannot be used. Each message names the cause and, where there is one, the cure."""

from collections.abc import Iterator
from contextlib import contextmanager


class PanoplanError(Exception):
    """An input that panoplan refuses."""


class PhotoError(PanoplanError):
    """A file that is damaged, or is not a stitched 360° photo."""


class NoRoomError(PhotoError):
    """A panorama that shows no room."""


class FormatError(PanoplanError):
    """A room, label or list that cannot be read."""


class ModelError(PanoplanError):
    """A model that is missing or does not fit, or a device that cannot run it."""


class UsageError(PanoplanError, ValueError):
    """Arguments that make no sense, alone or together."""


@contextmanager
def needs_train_extra(purpose: str) -> Iterator[None]:
    """Around imports that the base install cannot satisfy."""
    try:
        yield
    except ModuleNotFoundError as error:
        cure = 'run pip install ".[train]" in a clone of panoplan'
        raise ModelError(f"{purpose} needs the train extra, as {error.name} is not installed: {cure}") from None
