"""A model is one ONNX file. ONNX Runtime runs it, and its named weights load back into torch."""

from collections.abc import Mapping
from pathlib import Path

import onnx
import torch
from google.protobuf.message import DecodeError
from torch import Tensor, nn

from panoplan.errors import ModelError
from panoplan.formats.model import FORMAT, OUTPUTS, check_marks, find_model
from panoplan.formats.whole import write_whole
from panoplan.networks.default import RoomNet
from panoplan.networks.export import to_onnx


class _ForMeasuring(nn.Module):
    """The network, with only the outputs that measuring reads."""

    def __init__(self, network: RoomNet) -> None:
        super().__init__()
        self.encoder, self.head = network.encoder, network.head

    def forward(self, photo: Tensor) -> tuple[Tensor, ...]:
        said = self.head(photo, self.encoder(photo))
        return tuple(getattr(said, name) for name in OUTPUTS)


def save_network(network: RoomNet, file: Path, recipe: str) -> Path:
    model = to_onnx(_ForMeasuring(network), OUTPUTS)
    onnx.helper.set_model_props(model, {"format": FORMAT, "network": "default", "recipe": recipe})
    return write_whole(file, model.SerializeToString())


def load_network(path: Path | None = None) -> RoomNet:
    """Every weight must be there and fit. With no path, the default model."""
    file = find_model(path)
    try:
        model = onnx.load_model_from_string(file.read_bytes())
    except DecodeError:
        raise ModelError(f"{file} is damaged, or is not an ONNX file") from None
    check_marks({entry.key: entry.value for entry in model.metadata_props}, file)
    weights = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in model.graph.initializer}
    for layer in [name.removesuffix(".codes") for name in weights if name.endswith(".codes")]:
        weights[f"{layer}.weight"] = (weights.pop(f"{layer}.codes") * weights.pop(f"{layer}.scale")).T
    network = RoomNet()
    tables = {name for name, _ in network.named_buffers()} - network.state_dict().keys()
    constants = tables | {name for name in weights if ".lifted_tensor_" in name}
    load_strictly(network, {name: value for name, value in weights.items() if name not in constants}, file)
    return network.eval()


def load_strictly(network: nn.Module, weights: Mapping[str, Tensor], source: Path) -> None:
    wanted = {name: value.shape for name, value in network.state_dict().items()}
    found = {name: value.shape for name, value in weights.items()}
    if wrong := sorted(name for name in wanted.keys() | found.keys() if wanted.get(name) != found.get(name)):
        raise ModelError(f"{source} is of another network: {len(wrong)} weights do not fit, the first being {wrong[0]}")
    network.load_state_dict(weights)
