"""Turn a network into ONNX, with its weights under their torch names and the encoder's matrices as integers."""

import copy
import logging
import warnings
from collections.abc import Sequence

import onnx
import torch
from torch import Tensor, nn

from panoplan.networks.encoder import WIDTH, Encoder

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


def to_onnx(network: nn.Module, outputs: Sequence[str]) -> onnx.ModelProto:
    """A graph from one `photo`, bytes (1, 336, 672, 3), to the named outputs."""
    network = copy.deepcopy(network).cpu().eval()
    for encoder in [module for module in network.modules() if isinstance(module, Encoder)]:
        for name, module in list(encoder.named_modules()):
            if isinstance(module, nn.Linear):
                encoder.set_submodule(name, QuantisedLinear(module))
    photo = torch.zeros(1, WIDTH // 2, WIDTH, 3, dtype=torch.uint8)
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
    return model
