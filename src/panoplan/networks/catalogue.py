"""The networks, by name."""

from collections.abc import Callable
from functools import partial

from panoplan.errors import UsageError
from panoplan.networks.columns import PUBLISHED_WIDTH
from panoplan.networks.default import RoomNet
from panoplan.networks.horizonnet import HorizonNet
from panoplan.networks.lgt_net import LGTNet
from panoplan.networks.network import Network
from panoplan.networks.resnet import BLOCKS, ResNet
from panoplan.networks.storage import load_network

_BUILDERS: dict[str, Callable[[int], Network]] = {
    **{f"horizonnet-{backbone}": partial(HorizonNet, backbone) for backbone in BLOCKS},
    "lgt-net": LGTNet,
}
NETWORKS = RoomNet.name, *_BUILDERS


def new_network(name: str, width: int | None = None, pretrained: bool = True) -> Network:
    """A network in training mode, for photos `width` wide: by default, the width that it was published at.

    `pretrained` starts the default network from the shipped model, and the others' ResNet from ImageNet.
    """
    if name not in NETWORKS:
        raise UsageError(f"the network must be one of {', '.join(NETWORKS)}, not {name!r}")
    if name == RoomNet.name:
        if width not in (None, RoomNet.width):
            raise UsageError(f"the default network takes only the width {RoomNet.width}, not {width}")
        return load_network().train() if pretrained else RoomNet()
    network = _BUILDERS[name](PUBLISHED_WIDTH if width is None else width)
    if pretrained:
        next(module for module in network.modules() if isinstance(module, ResNet)).start_from_imagenet()
    return network
