"""From a network's name and width to its layers, with random weights."""

from collections.abc import Callable
from functools import partial

from panoplan.errors import UsageError
from panoplan.networks.columns import PUBLISHED_WIDTH
from panoplan.networks.default import RoomNet, TunedRoomNet
from panoplan.networks.horizonnet import HorizonNet
from panoplan.networks.lgt_net import SHALLOW_DEPTH, LGTNet
from panoplan.networks.network import Network
from panoplan.networks.resnet import BLOCKS

MAIN: dict[str, Callable[[int], Network]] = {
    **{f"horizonnet-{backbone}": partial(HorizonNet, backbone) for backbone in BLOCKS},
    "lgt-net": LGTNet,
}
VARIANTS: dict[str, Callable[[int], Network]] = {  # which users' checkpoints may hold
    **{f"horizonnet-{backbone}-no-lstm": partial(HorizonNet, backbone, lstm=False) for backbone in BLOCKS},
    f"lgt-net-{SHALLOW_DEPTH}": partial(LGTNet, depth=SHALLOW_DEPTH),
}


def untrained(name: str, width: int | None = None) -> Network:
    if name in (RoomNet.name, TunedRoomNet.name):
        if width not in (None, RoomNet.width):
            raise UsageError(f"the default network takes only the width {RoomNet.width}, not {width}")
        return RoomNet() if name == RoomNet.name else TunedRoomNet()
    if (build := (MAIN | VARIANTS).get(name)) is None:
        raise UsageError(f"the network must be one of {', '.join([RoomNet.name, *MAIN])}, not {name!r}")
    return build(PUBLISHED_WIDTH if width is None else width)
