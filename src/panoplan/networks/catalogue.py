"""The networks that training can start from, by name."""

from panoplan.networks.architectures import MAIN, untrained
from panoplan.networks.default import RoomNet
from panoplan.networks.network import Network
from panoplan.networks.resnet import ResNet
from panoplan.networks.storage import load_network

NETWORKS = RoomNet.name, *MAIN


def new_network(name: str, width: int | None = None, pretrained: bool = True) -> Network:
    """A network in training mode, for photos `width` wide: by default, the width that it was published at.

    `pretrained` starts the default network from the shipped model, and the others' ResNet from ImageNet.
    """
    network = untrained(name, width)
    if pretrained and isinstance(network, RoomNet):
        return load_network().train()
    if pretrained:
        next(module for module in network.modules() if isinstance(module, ResNet)).start_from_imagenet()
    return network
