"""Run a model: with ONNX Runtime on a CPU, or with torch on a GPU."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal, TypeAlias, get_args

import numpy as np
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, InvalidGraph, InvalidProtobuf

from panoplan.errors import ModelError, UsageError, needs_train_extra
from panoplan.formats.model import OUTPUTS, check_marks, find_model
from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.boundary import Boundary
from panoplan.inference.estimate import Estimate

Device: TypeAlias = Literal["cpu", "cuda"]
Run: TypeAlias = Callable[[Pixels], Sequence[Floats]]  # from a batch of one photo to the OUTPUTS


@dataclass(frozen=True)
class Model:
    run: Run
    width: int  # of the photos that it takes
    sha256: str

    def estimate(self, photo: Pixels) -> Estimate:
        latitudes, doubts, corner, surfaces, height, up, room = (out[0].astype(float) for out in self.run(photo[None]))
        chances = np.exp(surfaces - surfaces.max(-1, keepdims=True))
        return Estimate(
            boundary=Boundary(latitudes[0], latitudes[1], doubts[0], doubts[1], _sigmoid(corner)),
            surfaces=chances / chances.sum(-1, keepdims=True),
            camera_height=float(np.exp(height[0])),
            camera_height_doubt=float(np.sqrt(2) * height[1]),
            up=up,
            room=float(_sigmoid(room)),
        )


def _sigmoid(logit: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logit / 2)


def load_model(path: Path | None = None, device: Device = "cpu") -> Model:
    """With no path, the default model. A model stays loaded until its file changes."""
    if device not in get_args(Device):
        raise UsageError(f"the device must be cpu or cuda, not {device!r}")
    file = find_model(path)
    return _load(file.resolve(), file.stat().st_mtime_ns, device)


@lru_cache(maxsize=2)
def _load(file: Path, modified: int, device: Device) -> Model:
    try:
        content = file.read_bytes()
    except OSError as error:
        raise ModelError(f"{file} cannot be read: {error.strerror}") from None
    run, width = _with_onnx(file, content) if device == "cpu" else with_torch(file, device)
    return Model(run, width, hashlib.sha256(content).hexdigest())


def _with_onnx(file: Path, content: bytes) -> tuple[Run, int]:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # its errors are raised as well as logged
    options.add_session_config_entry("session.force_spinning_stop", "1")  # frees the cores between photos
    try:
        session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
    except (Fail, InvalidArgument, InvalidGraph, InvalidProtobuf):
        raise ModelError(f"{file} is damaged, or is not an ONNX model") from None
    check_marks(session.get_modelmeta().custom_metadata_map, file)
    return lambda photos: session.run(OUTPUTS, {"photo": photos}), session.get_inputs()[0].shape[2]


def with_torch(file: Path, device: Device) -> tuple[Run, int]:
    with needs_train_extra(f"the device {device}"):
        import torch

        from panoplan.networks.device import torch_device
        from panoplan.networks.encoder import WIDTH
        from panoplan.networks.storage import load_network

    on = torch_device(device)
    network = load_network(file).to(on)

    @torch.inference_mode()
    def run(photos: Pixels) -> list[Floats]:
        said = network(torch.tensor(photos, device=on))
        return [getattr(said, name).cpu().numpy() for name in OUTPUTS]

    return run, WIDTH
