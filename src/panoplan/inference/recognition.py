"""What the recogniser says of one level photo."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from panoplan.geometry.arrays import Floats


@dataclass(frozen=True, eq=False)
class Recognition:
    """Probabilities, but for `uphill`. The maps are float16, and formats/recogniser.py names their channels."""

    things: Floats  # (40, 80, len(Thing))
    beyond: Floats  # (40, 80): that the thing is in another room, or outside
    shell: Floats  # (40, 160, len(Shell)), as if the room were empty
    mechanism: Floats  # (40, 80, len(MECHANISMS)), where there is a door
    leads_to: Floats  # (40, 80, len(DESTINATIONS)), where there is a door or an opening
    uphill: Floats  # (40, 80, 2): the gradient of a ceiling or of stairs, away from the camera and to the right
    kind: Floats  # (len(ROOM_KINDS),)
    ceiling: Floats  # (len(CeilingForm),)

    @classmethod
    def of(cls, outputs: Mapping[str, Floats], index: int) -> Self:
        """Of photo `index` of the batch."""
        maps = {name: softmax(outputs[name][index]) for name in ("things", "shell", "mechanism", "leads_to")}
        maps |= {"beyond": sigmoid(outputs["beyond"][index]), "uphill": outputs["uphill"][index]}
        whole = {name: softmax(outputs[name][index].astype(float)) for name in ("kind", "ceiling")}
        return cls(**{name: values.astype(np.float16) for name, values in maps.items()}, **whole)

    @classmethod
    def mean(cls, several: Sequence[Self]) -> Self:
        return cls(**{name: np.mean([getattr(each, name) for each in several], 0) for name in vars(several[0])})


def softmax(logits: Floats) -> Floats:
    """Along the last axis, which NumPy reduces slowly when it is short: so one maximum serves, and a product sums."""
    odds = np.exp(np.maximum(logits - logits.max(), -80))
    return odds / (odds @ np.ones((odds.shape[-1], 1), odds.dtype))


def sigmoid(logit: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logit.astype(float) / 2)
