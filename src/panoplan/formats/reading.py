"""Read a small text, JSON or CSV file."""

import csv
import hashlib
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from panoplan.errors import FormatError
from panoplan.photo.faces import cube_files
from panoplan.photo.suffixes import READABLE

MAX_BYTES = 32 * 2**20
MAX_LINES, LONGEST_LINE = 200_000, 10_000  # of a table

Record = TypeVar("Record")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(2**16)  # asking for the limit at once is slow over thousands of small files
            content += file.read(MAX_BYTES) if file.peek(1) else b""
    except OSError as error:
        raise FormatError(f"cannot be read: {error.strerror}") from None
    except ValueError:
        raise FormatError("cannot be read: no file can have that name") from None
    if len(content) > MAX_BYTES:
        raise FormatError(f"larger than the limit of {MAX_BYTES // 2**20} MB")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise FormatError("not UTF-8 text: save it as UTF-8") from None


def read_json(path: Path) -> Any:
    return parse_json(read_text(path))


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"not valid JSON: {error}") from None


def convert(content: Any, kind: type[Record], name: str) -> Record:
    try:
        return msgspec.convert(content, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise FormatError(f"not {name}: {error}") from None


def read_record(file: Path, kind: type[Record], name: str) -> Record:
    return convert(read_json(file), kind, name)


def bears(path: Path, signature: bytes) -> bool:
    """Whether it is a file with the bytes that tell one of panoplan's from a person's."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return signature in file.read(MAX_BYTES)


def sha256_of(path: Path) -> str:
    """A cube face stands for all six."""
    if path.suffix.lower() in READABLE and (cube := cube_files(path)):
        return hashlib.sha256("".join(map(_sha256_of_file, cube.faces)).encode()).hexdigest()
    return _sha256_of_file(path)


def _sha256_of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_table(text: str) -> None:
    """Within the limit on bytes, short lines or cells could still take minutes and gigabytes."""
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if number > MAX_LINES:
            raise FormatError(f"it has more than the limit of {MAX_LINES:,} lines")
        if len(line) > LONGEST_LINE:
            raise FormatError(f"line {number} is longer than the limit of {LONGEST_LINE:,} characters")


def csv_readings(text: str) -> Iterator[list[tuple[int, list[str]]]]:
    """The rows, each with its line number, under each separator in turn. The right one shows the headings."""
    check_table(text)
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise FormatError(f"line {reader.line_num} is not CSV: {error}") from None
        yield rows
