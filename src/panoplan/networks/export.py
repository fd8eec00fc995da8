"""Turn a network into ONNX, with its weights under their torch names and the encoder's matrices as integers."""

import copy
import logging
import warnings
from collections.abc import Sequence
from typing import cast

import onnx
import torch
from torch import Tensor, nn

from panoplan.networks.averaged import Averaged
from panoplan.networks.encoder import WIDTH, Encoder
from panoplan.networks.network import Network

# Seven bits: without VNNI, x86 adds pairs of byte products in 16 bits, and larger codes would saturate there.
LARGEST_CODE = 63


class QuantisedLinear(nn.Module):
    """Stands in for a Linear during export. Its weight is `codes.T * scale[:, None]`."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.scale = nn.Buffer(weight.abs().amax(1).clamp(min=1e-12) / LARGEST_CODE)
        self.codes = nn.Buffer((weight.T / self.scale).round().to(torch.int8).contiguous())
        self.bias = linear.bias

    def forward(self, x: Tensor) -> Tensor:
        inputs, shape = (x, self.codes, self.scale, None, self.bias), (*x.shape[:-1], len(self.scale))
        return torch.onnx.ops.symbolic("com.microsoft::DynamicQuantizeMatMul", inputs, dtype=x.dtype, shape=shape)


@torch.no_grad()
def round_as_saved(network: nn.Module) -> None:
    """Give an encoder's matrices the values that they will have in its file, which may undo a very small change."""
    for encoder in (module for module in network.modules() if isinstance(module, Encoder)):
        for layer in (module for module in encoder.modules() if isinstance(module, nn.Linear)):
            stored = QuantisedLinear(layer)
            layer.weight.copy_((stored.codes * stored.scale).T)


class WholeLSTM(nn.Module):
    """Stands in for a bidirectional LSTM during export: one operator a layer, where tracing would take every step."""

    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        self.layers, self.hidden = lstm.num_layers, lstm.hidden_size
        for name, weight in lstm.named_parameters():
            self.register_parameter(name, weight)

    def both_ways(self, name: str) -> Tensor:
        """(2, 4 * hidden, ...), with the gates in ONNX's order."""
        enter, forget, cell, leave = torch.stack([getattr(self, name), getattr(self, f"{name}_reverse")]).chunk(4, 1)
        return torch.cat([enter, leave, forget, cell], 1)

    def forward(self, x: Tensor) -> tuple[Tensor, None]:
        """(steps, batch, features) to (steps, batch, 2 * hidden)."""
        for layer in range(self.layers):
            weights = [self.both_ways(f"weight_{kind}_l{layer}") for kind in ("ih", "hh")]
            bias = torch.cat([self.both_ways(f"bias_{kind}_l{layer}") for kind in ("ih", "hh")], 1)
            x = torch.onnx.ops.symbolic(
                "LSTM",
                (x, *weights, bias),
                {"hidden_size": self.hidden, "direction": "bidirectional"},
                dtype=x.dtype,
                shape=(len(x), 2, x.shape[1], self.hidden),
            )
            x = x.transpose(1, 2).flatten(2)
        return x, None


def _with_stand_ins(network: nn.Module) -> nn.Module:
    """A copy, in which no weight has two names even if a student and its teacher share it."""
    if isinstance(network, Averaged):
        return Averaged(*(cast(Network, _with_stand_ins(part)) for part in (network.student, network.teacher)))
    network = copy.deepcopy(network).cpu()
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.LSTM):
            network.set_submodule(name, WholeLSTM(module))
        elif isinstance(module, Encoder):
            for inner, layer in list(module.named_modules()):
                if isinstance(layer, nn.Linear):
                    module.set_submodule(inner, QuantisedLinear(layer))
                elif isinstance(layer, nn.GELU):
                    layer.approximate = "tanh"  # quicker, and within 0.0005: far less than the next layer rounds off
    return network


def to_onnx(network: Network) -> onnx.ModelProto:
    """A graph from one `photo`, bytes (1, width / 2, width, 3), to the network's `outputs`."""
    outputs, copied = network.outputs, _with_stand_ins(network).eval()
    copied.register_forward_hook(lambda module, inputs, pred: tuple(getattr(pred, name) for name in outputs))
    return _exported(copied, network.width, outputs)


def encoder_to_onnx(encoder: Encoder) -> onnx.ModelProto:
    """A graph from one `photo` to its `tokens`."""
    return _exported(_with_stand_ins(encoder).eval(), WIDTH, ["tokens"])


def _exported(network: nn.Module, width: int, outputs: Sequence[str]) -> onnx.ModelProto:
    photo = torch.zeros(1, width // 2, width, 3, dtype=torch.uint8)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        # Optimising would fold weights into nameless constants. ONNX Runtime does that as it loads the graph.
        program = torch.onnx.export(
            network,
            (photo,),
            input_names=["photo"],
            output_names=outputs,
            opset_version=20,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer, *graph.value_info):
        part.ClearField("metadata_props")  # stack traces, with the paths of the machine that exported
    used = {tensor.name for tensor in graph.initializer}
    unused = {name: value for name, value in network.state_dict().items() if name not in used}  # batch norm's counts
    graph.initializer.extend(onnx.numpy_helper.from_array(value.numpy(), name) for name, value in unused.items())
    return model
