"""What panoplan raises when an input cannot be used. Each message names the cause and, where there is one, the cure."""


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
