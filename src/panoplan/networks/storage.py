"""A model is one ONNX file. ONNX Runtime runs it, and its named weights load back into torch."""

from collections.abc import Mapping
from pathlib import Path

import onnx
import torch
from google.protobuf.message import DecodeError
from torch import Tensor, nn

from panoplan.errors import ModelError
from panoplan.formats.model import FORMAT, check_marks, find_model, is_checkpoint
from panoplan.formats.recogniser import RECOGNISER
from panoplan.networks.architectures import untrained
from panoplan.networks.averaged import Averaged
from panoplan.networks.checkpoints import read_checkpoint
from panoplan.networks.export import to_onnx
from panoplan.networks.network import Network
from panoplan.networks.recogniser import Recogniser
from panoplan.runtime.atomic import write_atomic


def save_network(network: Network, file: Path, recipe: str) -> Path:
    model = to_onnx(network)
    marks = {"format": FORMAT, "network": network.name, "width": str(network.width), "recipe": recipe}
    onnx.helper.set_model_props(model, marks | {"averaged": str(isinstance(network, Averaged)).lower()})
    return write_atomic(file, model.SerializeToString())


def load_network(path: Path | None = None) -> Network:
    """From a panoplan model, or a HorizonNet or LGT-Net checkpoint. With no path, the default model.

    Every weight must be there and fit.
    """
    file = find_model(path)
    if is_checkpoint(file):
        name, weights = read_checkpoint(file)
        network = untrained(name)
    else:
        model = _read_onnx(file)
        network = _named_by({entry.key: entry.value for entry in model.metadata_props}, file)
        weights = _weights_for(network, model)
    load_strictly(network, weights, file)
    return network.eval()


def load_recogniser(file: Path = RECOGNISER) -> Network:
    network = Recogniser()
    load_strictly(network, _weights_for(network, _read_onnx(file)), file)
    return network.eval()


def _read_onnx(file: Path) -> onnx.ModelProto:
    try:
        return onnx.load_model_from_string(file.read_bytes())
    except OSError as error:
        raise ModelError(f"{file} cannot be read: {error.strerror}") from None
    except DecodeError:
        raise ModelError(f"{file} is damaged, or is not an ONNX file") from None


def _weights_for(network: Network, model: onnx.ModelProto) -> dict[str, Tensor]:
    weights = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in model.graph.initializer}
    for layer in [name.removesuffix(".codes") for name in weights if name.endswith(".codes")]:
        weights[f"{layer}.weight"] = (weights.pop(f"{layer}.codes") * weights.pop(f"{layer}.scale")).T
    tables = {name for name, _ in network.named_buffers()} - network.state_dict().keys()
    constants = tables | {name for name in weights if "lifted_tensor_" in name}
    return {name: value for name, value in weights.items() if name not in constants}


def _named_by(marks: Mapping[str, str], file: Path) -> Network:
    check_marks(marks, file)
    try:
        name, width = marks.get("network", ""), int(marks["width"]) if "width" in marks else None
        network = untrained(name, width)
    except ValueError as error:
        raise ModelError(f"{file} is of a network that this panoplan does not have: {error}") from None
    return Averaged(network, untrained(name, width)) if marks.get("averaged") == "true" else network


def load_strictly(network: nn.Module, weights: Mapping[str, Tensor], source: Path) -> None:
    expected = {name: value.shape for name, value in network.state_dict().items()}
    found = {name: value.shape for name, value in weights.items()}
    if wrong := sorted(name for name in expected.keys() | found.keys() if expected.get(name) != found.get(name)):
        raise ModelError(f"{source} is of another network: {len(wrong)} weights do not fit, the first being {wrong[0]}")
    network.load_state_dict(weights)
