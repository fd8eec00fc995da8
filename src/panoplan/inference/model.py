"""Run a model: an ONNX file with ONNX Runtime on a CPU, and anything else with torch."""

import hashlib
import os
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias, cast, get_args

import cv2
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, InvalidGraph, InvalidProtobuf

from panoplan.errors import ModelError, UsageError, needs_train_extra
from panoplan.formats.model import DEFAULT_MODEL, OUTPUTS, SCENE_OUTPUTS, check_marks, find_model, is_checkpoint
from panoplan.formats.patches import LAYOUT_GRID
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.boundary import Boundary
from panoplan.inference.estimate import Estimate, Outputs, boundary_from, estimate_from
from panoplan.inference.gathering import gathered
from panoplan.runtime.threads import core_count

if TYPE_CHECKING:
    from panoplan.networks.network import Network, Prediction

Device: TypeAlias = Literal["cpu", "cuda"]
Run: TypeAlias = Callable[[Pixels], Outputs]  # from one photo to its outputs, as a batch of one

# Protobuf merges messages that follow each other. This one adds the encoder's blocks 3 and 6 to the graph's outputs.
TOKENS_OUTPUT = (
    b":F\n:\n\x0clayer_norm_6\n\rlayer_norm_13"
    b'\x12\x06tokens"\x06Concat*\x0b\n\x04axis\x18\x02\xa0\x01\x02b\x08\n\x06tokens'
)
GPU_BATCH = 16


@dataclass(frozen=True)
class Model:
    run: Run
    width: int  # of the photos that it takes
    sha256: str = ""  # of its file, if it has one
    lines_only: "Model | None" = None  # its own network, where the default model runs beside that

    def estimate(self, photo: Pixels) -> Estimate:
        return estimate_from(self.run(photo), 0)


def load_model(path: Path | None = None, device: Device = "cpu", photos: int = 1) -> Model:
    """With no path, the default model. A model stays loaded until its file changes, and threads may share it.

    `photos` is how many `map_on_cores` will hand it. One photo has every core, and many have one each.
    """
    if device not in get_args(Device):
        raise UsageError(f"the device must be cpu or cuda, not {device!r}")
    file = find_model(path)
    threads = max(core_count() // max(photos, 1), 1)
    return _load(file.absolute(), file.resolve(), file.stat().st_mtime_ns, device, threads)


def model_of(network: "Network") -> Model:
    """Runs the network itself, on its own device and with the weights that it has at the time, as in evaluation."""
    on_gpu = network.device.type == "cuda"
    run = gathered(lambda photos: _outputs_of(network.predict(photos)), GPU_BATCH if on_gpu else 1)
    return _completed(Model(run, network.width), network.outputs, lambda: load_model(None, "cuda" if on_gpu else "cpu"))


def boundaries_of(prediction: "Prediction") -> list[Boundary]:
    """One for each photo of the batch, as measuring reads them."""
    outputs = _outputs_of(prediction._replace(surfaces=None, tokens=None))
    return [boundary_from(outputs, index) for index in range(len(prediction.latitudes))]


def _outputs_of(prediction: "Prediction") -> Outputs:
    return {name: pred.detach().float().cpu().numpy() for name, pred in prediction.given().items() if name in OUTPUTS}


@lru_cache(maxsize=3)
def _load(file: Path, target: Path, modified: int, device: Device, threads: int) -> Model:
    """`file` tells the format by its name, which the `target` of a link need not."""
    try:
        content = target.read_bytes()
    except OSError as error:
        raise ModelError(f"{file} cannot be read: {error.strerror}") from None
    if device != "cpu" or is_checkpoint(file):
        model = _with_torch(file, device)
    elif file == DEFAULT_MODEL.absolute():  # it is known to be sound, so it can load while the first photo is levelled
        pool = ThreadPoolExecutor(1)
        loading = pool.submit(_with_onnx, file, content + TOKENS_OUTPUT, threads)
        pool.shutdown(wait=False)
        model = Model(lambda photo: loading.result().run(photo), LAYOUT_GRID.width)
    else:
        model = _with_onnx(file, content, threads)
    return replace(model, sha256=hashlib.sha256(content).hexdigest())


def _with_onnx(file: Path, content: bytes, threads: int) -> Model:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4  # its errors are raised as well as logged
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # an idle thread frees its core
    try:
        session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
    except (Fail, InvalidArgument, InvalidGraph, InvalidProtobuf):
        raise ModelError(f"{file} is damaged, or is not an ONNX model") from None
    check_marks(session.get_modelmeta().custom_metadata_map, file)
    names = [output.name for output in session.get_outputs()]

    def run(photo: Pixels) -> Outputs:
        return dict(zip(names, session.run(names, {"photo": photo[None]}), strict=True))

    model = Model(run, session.get_inputs()[0].shape[2])
    return _completed(model, names, lambda: load_model(photos=core_count() // threads))


def _with_torch(file: Path, device: Device) -> Model:
    with needs_train_extra(f"the checkpoint {file}" if is_checkpoint(file) else f"the device {device}"):
        import torch

        from panoplan.networks.device import torch_device
        from panoplan.networks.storage import load_network

    on = torch_device(device)
    if on.type == "cuda" and "LOCAL_RANK" in os.environ:  # more processes than GPUs take turns at them
        on = torch.device("cuda", int(os.environ["LOCAL_RANK"]) % torch.cuda.device_count())
    return model_of(load_network(file).to(on))


def _completed(model: Model, outputs: Collection[str], load_default: Callable[[], Model]) -> Model:
    """A network that gives only boundaries has the default model run beside it, for the scale and all the rest."""
    if all(name in outputs for name in SCENE_OUTPUTS):
        return model
    default = load_default()

    def run(photo: Pixels) -> Outputs:
        scene = default.run(_resized(photo, default.width))
        return {**{name: scene[name] for name in SCENE_OUTPUTS}, **model.run(_resized(photo, model.width))}

    return Model(run, max(model.width, default.width), lines_only=model)


def _resized(photo: Pixels, width: int) -> Pixels:
    return cast(Pixels, cv2.resize(photo, (width, width // 2), interpolation=cv2.INTER_AREA))
