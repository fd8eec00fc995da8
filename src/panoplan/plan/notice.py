"""Warnings that a program can tell apart."""

from collections.abc import Iterable
from typing import Self


class Notice(str):
    """A sentence for a person, with a code that stays when the wording changes."""

    code: str

    def __new__(cls, text: str, code: str = "") -> Self:
        notice = super().__new__(cls, text)
        notice.code = code
        return notice


def code_of(warning: str) -> str:
    return warning.code if isinstance(warning, Notice) else ""


def without(warnings: Iterable[str], *codes: str) -> tuple[str, ...]:
    return tuple(warning for warning in warnings if code_of(warning) not in codes)
