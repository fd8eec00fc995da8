"""How long work tells its caller where it is."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]  # what is being done, how much of it is done, and of how many


def quietly(doing: str, done: int, total: int) -> None:
    """The Progress that tells nobody."""
