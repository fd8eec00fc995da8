"""A model as measuring uses it: a layout network, with the recogniser beside it."""

import hashlib
import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias, cast, get_args

import cv2

from panoplan.errors import ModelError, UsageError, needs_train_extra
from panoplan.formats.model import DEFAULT_MODEL, LINE_OUTPUTS, OUTPUTS, SCENE_OUTPUTS, find_model, is_checkpoint
from panoplan.formats.recogniser import RECOGNISER, RECOGNISER_OUTPUTS
from panoplan.geometry.arrays import Pixels
from panoplan.geometry.boundary import Boundary
from panoplan.inference.estimate import Estimate, Outputs, boundary_from, estimate_from
from panoplan.inference.runners import Run, Runner, onnx_runner, outputs_of, shipped_runner, torch_runner
from panoplan.runtime.threads import core_count

if TYPE_CHECKING:
    from panoplan.networks.network import Network, Prediction

Device: TypeAlias = Literal["cpu", "cuda"]

SHIPPED = {DEFAULT_MODEL.absolute(): OUTPUTS, RECOGNISER.absolute(): RECOGNISER_OUTPUTS}


@dataclass(frozen=True)
class Model:
    run: Run
    width: int  # of the photos that it takes
    sha256: str = ""  # of its file, if it has one
    lines_only: "Model | None" = None  # its own network, where others run beside that

    def estimate(self, photo: Pixels) -> Estimate:
        return estimate_from(self.run(photo), 0)


def load_model(path: Path | None = None, device: Device = "cpu", photos: int = 1) -> Model:
    """With no path, the default model. A model stays loaded until its file changes, and threads may share it.

    `photos` is how many `map_on_cores` will hand it. One photo has every core, and many have one each.
    """
    if device not in get_args(Device):
        raise UsageError(f"the device must be cpu or cuda, not {device!r}")
    file, threads = find_model(path), max(core_count() // max(photos, 1), 1)
    own, sha256 = _loaded(file, device, threads)
    if "latitudes" not in own.outputs:
        raise ModelError(f"{file} finds no walls: a recogniser goes beside a layout model, and not in its place")
    if (beside := file.with_name(RECOGNISER.name)).is_file() and beside.absolute() not in SHIPPED:
        recogniser, its_sha256 = _loaded(beside, device, threads)
        if recogniser.outputs != RECOGNISER_OUTPUTS:
            raise ModelError(f"{beside} is not a recogniser: move it away from {file.name}")
        sha256 = hashlib.sha256((sha256 + its_sha256).encode()).hexdigest()
    else:
        recogniser, _ = _loaded(RECOGNISER, device, threads)
    return _joined(own, [*_completion(own, device, threads), recogniser], sha256)


def model_of(network: "Network", recognising: bool = False) -> Model:
    """Runs the network itself, as in evaluation, and the shipped recogniser beside it only if asked."""
    own, threads = torch_runner(network), core_count()
    device: Device = "cuda" if network.device.type == "cuda" else "cpu"
    recogniser = [_loaded(RECOGNISER, device, threads)[0]] if recognising else []
    return _joined(own, [*_completion(own, device, threads), *recogniser])


def boundaries_of(prediction: "Prediction") -> list[Boundary]:
    """One for each photo of the batch, as measuring reads them."""
    outputs = outputs_of(prediction, LINE_OUTPUTS)
    return [boundary_from(outputs, index) for index in range(len(prediction.latitudes))]


def _completion(own: Runner, device: Device, threads: int) -> list[Runner]:
    """A network that gives only boundaries has the default model run beside it, for the scale and all the rest."""
    if set(SCENE_OUTPUTS) <= set(own.outputs):
        return []
    return [_loaded(DEFAULT_MODEL, device, threads)[0]._replace(outputs=SCENE_OUTPUTS)]


def _joined(own: Runner, others: list[Runner], sha256: str = "") -> Model:
    """Where two networks give the same output, its own counts."""
    runners = [*others, own]

    def run(photo: Pixels) -> Outputs:
        given = [(runner.outputs, runner.run(_resized(photo, runner.width))) for runner in runners]
        return {name: outputs[name] for names, outputs in given for name in names}

    alone = Model(own.run, own.width, sha256)
    return Model(run, max(runner.width for runner in runners), sha256, alone) if others else alone


def _loaded(file: Path, device: Device, threads: int) -> tuple[Runner, str]:
    """With its file's digest."""
    return _load(file.absolute(), file.resolve(), file.stat().st_mtime_ns, device, threads)


@lru_cache(maxsize=5)
def _load(file: Path, target: Path, modified: int, device: Device, threads: int) -> tuple[Runner, str]:
    """`file` tells the format by its name, which the `target` of a link need not."""
    try:
        content = target.read_bytes()
    except OSError as error:
        raise ModelError(f"{file} cannot be read: {error.strerror}") from None
    if device != "cpu" or is_checkpoint(file):
        runner = _with_torch(file, device)
    elif file in SHIPPED:
        runner = shipped_runner(file, content, threads, SHIPPED[file])
    else:
        runner = onnx_runner(file, content, threads)
    return runner, hashlib.sha256(content).hexdigest()


def _with_torch(file: Path, device: Device) -> Runner:
    with needs_train_extra(f"the checkpoint {file}" if is_checkpoint(file) else f"the device {device}"):
        import torch

        from panoplan.networks.device import torch_device
        from panoplan.networks.storage import load_network, load_recogniser

    on = torch_device(device)
    if on.type == "cuda" and "LOCAL_RANK" in os.environ:  # more processes than GPUs take turns at them
        on = torch.device("cuda", int(os.environ["LOCAL_RANK"]) % torch.cuda.device_count())
    return torch_runner((load_recogniser(file) if file.name == RECOGNISER.name else load_network(file)).to(on))


def _resized(photo: Pixels, width: int) -> Pixels:
    return cast(Pixels, cv2.resize(photo, (width, width // 2), interpolation=cv2.INTER_AREA))
