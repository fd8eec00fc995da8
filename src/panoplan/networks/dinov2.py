"""Start an encoder from DINOv2-small's published weights, or from a file of them."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F

from panoplan.errors import ModelError
from panoplan.formats.patches import PatchGrid
from panoplan.networks.encoder import DEPTH, Encoder
from panoplan.networks.storage import load_strictly

PUBLISHED = "facebook/dinov2-small"  # Apache-2.0
TIMM_NAMES = {  # for the parts of the names that the published file uses
    "embeddings.position_embeddings": "pos_embed",
    "embeddings.patch_embeddings.projection": "patch_embed.proj",
    "embeddings.": "",
    "encoder.layer": "blocks",
    "attention.output.dense": "attn.proj",
    "layer_scale": "ls",
    "lambda1": "gamma",
    "layernorm": "norm",
}


def load_encoder(encoder: Encoder, file: Path | None) -> None:
    """`file` is safetensors under timm's names, for 336 x 672 photos. Without one, download the published weights."""
    source = file or Path(hf_hub_download(PUBLISHED, "model.safetensors"))
    try:
        weights = load_file(source)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"cannot read an encoder from {source}: {error}") from None
    load_strictly(encoder, weights if file else _from_published(weights, encoder.grid), source)


def _from_published(published: dict[str, Tensor], grid: PatchGrid) -> dict[str, Tensor]:
    weights = {}
    for name, value in published.items():
        for old, new in TIMM_NAMES.items():
            name = name.replace(old, new)
        weights[name] = value
    del weights["mask_token"]
    for block in range(DEPTH):
        for kind in ("weight", "bias"):
            parts = [weights.pop(f"blocks.{block}.attention.attention.{p}.{kind}") for p in ("query", "key", "value")]
            weights[f"blocks.{block}.attn.qkv.{kind}"] = torch.cat(parts)
    first, square = weights["pos_embed"][:, :1], weights["pos_embed"][:, 1:].mT
    side = round(square.shape[-1] ** 0.5)
    resized = F.interpolate(
        square.unflatten(-1, (side, side)), (grid.rows, grid.columns), mode="bicubic", antialias=True
    )
    weights["pos_embed"] = torch.cat([first, resized.flatten(2).mT], 1)
    return weights
