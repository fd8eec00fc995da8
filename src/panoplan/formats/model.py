"""Where a model's ONNX file is, and the marks that make it one of panoplan's."""

from collections.abc import Mapping
from pathlib import Path

from panoplan.errors import ModelError

FORMAT = "panoplan.model/1"
FILE_NAME = "model.onnx"
DEFAULT_MODEL = Path(__file__).parents[1] / "assets" / FILE_NAME
OUTPUTS = "latitudes", "doubts", "corner", "surfaces", "camera_height", "up", "room"


def find_model(path: Path | None) -> Path:
    """The file itself, given it or the folder that training wrote. None stands for the default model."""
    file = DEFAULT_MODEL if path is None else path / FILE_NAME if path.is_dir() else path
    if not file.is_file():
        raise ModelError(f"there is no model at {file}")
    return file


def check_marks(metadata: Mapping[str, str], file: Path) -> None:
    found = metadata.get("format")
    if found is None:
        raise ModelError(f"{file} is an ONNX file, but not a panoplan model")
    if found != FORMAT:
        raise ModelError(f"{file} is a {found}, and this panoplan reads {FORMAT}: upgrade panoplan")
