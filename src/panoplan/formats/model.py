"""Where a model's file is, and the marks that make an ONNX file one of panoplan's."""

from collections.abc import Mapping
from pathlib import Path

from panoplan.errors import ModelError

FORMAT = "panoplan.model/1"
FILE_NAME = "model.onnx"
DEFAULT_MODEL = Path(__file__).parents[1] / "assets" / FILE_NAME
LINE_OUTPUTS = "latitudes", "doubts", "corner"
SCENE_OUTPUTS = "surfaces", "camera_height", "up", "room", "tokens"  # which only the default network gives
OUTPUTS = *LINE_OUTPUTS, *SCENE_OUTPUTS
CHECKPOINT_SUFFIXES = ".pth", ".pth.tar", ".pkl", ".pt"


def find_model(path: Path | None) -> Path:
    """The file itself, given it or the folder that training wrote. None stands for the default model."""
    file = DEFAULT_MODEL if path is None else path / FILE_NAME if path.is_dir() else path
    if not file.is_file():
        raise ModelError(f"there is no model at {file}")
    return file


def is_checkpoint(file: Path) -> bool:
    """Whether it is named as HorizonNet's or LGT-Net's own files are, which only torch reads."""
    return file.name.lower().endswith(CHECKPOINT_SUFFIXES)


def check_marks(metadata: Mapping[str, str], file: Path) -> None:
    found = metadata.get("format")
    if found is None:
        raise ModelError(f"{file} is an ONNX file, but not a panoplan model")
    if found != FORMAT:
        raise ModelError(f"{file} is a {found}, and this panoplan reads {FORMAT}: upgrade panoplan")
