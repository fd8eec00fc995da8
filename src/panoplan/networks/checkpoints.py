"""Read the files that HorizonNet's and LGT-Net's own code writes, without running anything pickled in them."""

import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from panoplan.errors import ModelError
from panoplan.networks.lgt_net import DEPTH, SHALLOW_DEPTH
from panoplan.networks.resnet import BLOCKS

# What training scripts store beside the weights: scores as NumPy values, and their settings.
BESIDE_THE_WEIGHTS = (
    *(f"numpy.{core}.multiarray.{name}" for core in ("core", "_core") for name in ("scalar", "_reconstruct")),
    "numpy.dtype",
    "numpy.ndarray",
    "argparse.Namespace",
    "omegaconf.dictconfig.DictConfig",
    "omegaconf.listconfig.ListConfig",
    "omegaconf.base.ContainerMetadata",
    "omegaconf.base.Metadata",
    "omegaconf.nodes.AnyNode",
    "collections.defaultdict",
    "typing.Any",
    *(f"builtins.{name}" for name in ("dict", "list", "int")),
)


class _Ignored:
    """Is built in place of each of those, so that not even their own code sees the file's bytes."""

    def __init__(self, *arguments: object) -> None: ...

    def __setstate__(self, state: object) -> None: ...


def read_checkpoint(file: Path) -> tuple[str, dict[str, Tensor]]:
    """The name of the network, and its weights."""
    content = _unpickled(file)
    state = content.get("state_dict", content.get("net", content)) if isinstance(content, dict) else None
    if not isinstance(state, dict) or not all(isinstance(k, str) and isinstance(v, Tensor) for k, v in state.items()):
        raise ModelError(f"{file} is a torch file, but holds no weights as HorizonNet or LGT-Net saves them")
    weights = {name.removeprefix("module."): value for name, value in state.items()}
    if any(name.startswith("transformer.") for name in weights):
        return _lgt_net_name(weights, file), weights
    if any(name.startswith("reduce_height_module.") for name in weights):
        return _horizonnet_name(content, weights, file), weights
    raise ModelError(f"{file} is of another network: its weights are neither HorizonNet's nor LGT-Net's")


def _unpickled(file: Path) -> Any:
    stand_ins: list[Any] = [(_Ignored, name) for name in BESIDE_THE_WEIGHTS]
    try:
        with torch.serialization.safe_globals(stand_ins), warnings.catch_warnings(action="ignore"):
            return torch.load(file, map_location="cpu", weights_only=True)
    except PermissionError as error:
        raise ModelError(f"{file} cannot be read: {error.strerror}") from None
    except Exception as error:  # an unpickler fails in as many ways as a file can be damaged
        if called := re.search(r"GLOBAL ([\w.]+)", str(error)):
            raise ModelError(
                f"{file} is refused, as loading it would run pickled code ({called[1]}): save its state_dict alone"
            ) from None
        raise ModelError(f"{file} is damaged, or was not written by torch.save") from None


def _lgt_net_name(weights: Mapping[str, Tensor], file: Path) -> str:
    depth = len({found[1] for name in weights if (found := re.match(r"transformer\.layers\.(\d+)\.", name))})
    if depth not in (DEPTH, SHALLOW_DEPTH):
        raise ModelError(f"{file} is an LGT-Net of depth {depth}, and panoplan has depths {SHALLOW_DEPTH} and {DEPTH}")
    return "lgt-net" if depth == DEPTH else f"lgt-net-{depth}"


def _horizonnet_name(content: Mapping[str, Any], weights: Mapping[str, Tensor], file: Path) -> str:
    settings = content["kwargs"] if isinstance(content.get("kwargs"), dict) else content
    backbone = settings.get("backbone")
    if not isinstance(backbone, str):
        backbone = _backbone_of(weights)
    if backbone not in BLOCKS:
        raise ModelError(f"{file} is a HorizonNet on {backbone}, and panoplan has only {', '.join(BLOCKS)}")
    return f"horizonnet-{backbone}{'' if 'bi_rnn.weight_ih_l0' in weights else '-no-lstm'}"


def _backbone_of(weights: Mapping[str, Tensor]) -> str:
    """The only one that could fit, for a file that does not say."""
    if "feature_extractor.encoder.layer1.0.conv3.weight" in weights:
        return "resnet50"
    return "resnet34" if "feature_extractor.encoder.layer1.2.bn1.weight" in weights else "resnet18"
