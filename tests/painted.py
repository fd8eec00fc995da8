"""Rooms so plain, and a network so small, that a few steps of training make it right or show that they cannot."""

import numpy as np
import torch
from PIL import Image
from torch import nn

import panoplan
from panoplan.formats.datasets.posed import read_scenes
from panoplan.geometry.lines import resampled
from panoplan.networks.network import Network, Prediction
from panoplan.training import context
from panoplan.training.config import TrainConfig
from panoplan.training.data import levelled

WIDTH = 256


def paint_rooms(folder, seed=3, **what):
    """Rendered rooms, whose photos become black walls between a white floor and ceiling."""
    panoplan.render_rooms(folder, width=WIDTH, seed=seed, **what)
    edges = np.linspace(np.pi / 2, -np.pi / 2, WIDTH // 2 + 1)[:, None]
    for frame in (frame for scene in read_scenes(folder, None).scenes for frame in scene.frames):
        ceiling, floor = resampled(frame.true_lines(), WIDTH)
        wall = -np.diff(edges.clip(floor, ceiling), axis=0) / (edges[0] - edges[1])
        Image.fromarray(np.rint(255 * (1 - wall)).astype(np.uint8)).convert("RGB").save(frame.photo, quality=95)
    return folder


class Reader(Network):
    """Reads painted walls, and takes their ranges to be `scale` times the truth, until it learns better."""

    name, width, columns = "reader", WIDTH, WIDTH

    def __init__(self, scale=0.8, gain=30.0):
        super().__init__()
        self.gain, self.unused = gain, nn.Identity()  # the gain multiplies a recipe's learning rate
        self.error = nn.Parameter(torch.tensor(scale).log() / gain)

    backbone = property(lambda self: self.unused)

    def forward(self, photo, tokens=None):
        wall = (1 - photo.float().mean(-1) / 255).unflatten(1, (2, -1))
        slopes = (wall.mean(2) * torch.pi / 2).clamp(0.02, 1.5).tan() / (self.gain * self.error).exp()
        return Prediction(slopes.atan() * torch.tensor([[1.0], [-1]]))


def use_reader(patch, **settings):
    """Runs start from a Reader, and take photos as level. A model's file holds only the scale that it reads."""

    def save(network, file, recipe):
        reader = getattr(network, "teacher", network)
        file.write_text(f"{(reader.gain * reader.error).exp():.4f}")
        return file

    patch.setattr(TrainConfig, "start", lambda self: Reader(**settings))
    patch.setattr(context, "save_network", save)
    patch.setattr(levelled, "_own_frame", lambda example: np.eye(3))
