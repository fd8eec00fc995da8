"""Run one network on one photo: an ONNX file with ONNX Runtime, or a network in memory with torch."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, InvalidGraph, InvalidProtobuf

from panoplan.errors import ModelError
from panoplan.formats.model import check_marks
from panoplan.formats.patches import LAYOUT_GRID
from panoplan.geometry.arrays import Pixels
from panoplan.inference.estimate import Outputs
from panoplan.inference.gathering import gathered

if TYPE_CHECKING:
    from panoplan.networks.network import Network, Prediction

Run: TypeAlias = Callable[[Pixels], Outputs]  # from one photo to its outputs, as a batch of one

GPU_BATCH = 16


class Runner(NamedTuple):
    run: Run
    width: int  # of the photos that it takes
    outputs: tuple[str, ...]


def onnx_runner(file: Path, content: bytes, threads: int) -> Runner:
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

    return Runner(run, session.get_inputs()[0].shape[2], tuple(names))


def shipped_runner(file: Path, content: bytes, threads: int, outputs: tuple[str, ...]) -> Runner:
    """For a file that is known to be sound, and so can load while the first photo is levelled."""
    pool = ThreadPoolExecutor(1)
    loading = pool.submit(onnx_runner, file, content, threads)
    pool.shutdown(wait=False)
    return Runner(lambda photo: loading.result().run(photo), LAYOUT_GRID.width, outputs)


def torch_runner(network: "Network") -> Runner:
    """On the network's own device and with the weights that it has at the time, as in evaluation."""
    most = GPU_BATCH if network.device.type == "cuda" else 1
    run = gathered(lambda photos: outputs_of(network.predict(photos), network.outputs), most)
    return Runner(run, network.width, network.outputs)


def outputs_of(prediction: "Prediction", names: tuple[str, ...]) -> Outputs:
    given = {name: pred for name in names if (pred := getattr(prediction, name)) is not None}
    return {name: pred.detach().float().cpu().numpy() for name, pred in given.items()}
