"""The runs that a study is made of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

from panoplan.errors import UsageError
from panoplan.training.config import TrainConfig
from panoplan.training.data.splits import DataSplits

Arm: TypeAlias = Literal["supervised", "consistency", "mean-teacher", "pi"]  # consistency: on the labelled photos alone
Varied: TypeAlias = Literal["weight", "ramp_up", "decay", "anchor_weight"]
FIELDS = {"weight": "consistency_weight", "decay": "ema_decay"}  # their names in a TrainConfig


@dataclass(frozen=True)
class Trial:
    """One row of a study, which is run once for each seed."""

    labels: int
    arm: Arm
    varied: tuple[Varied, float] | None = None  # the one setting that differs from the recipe's

    @property
    def method(self) -> str:
        return f"{self.arm}, {self.varied[0].replace('_', ' ')} {self.varied[1]:g}" if self.varied else self.arm

    def settings(self, usual: TrainConfig, seed: int) -> TrainConfig:
        changes: dict = {FIELDS.get(self.varied[0], self.varied[0]): self.varied[1]} if self.varied else {}
        return replace(usual, method="mean-teacher" if self.arm == "consistency" else self.arm, seed=seed, **changes)

    def splits(self, labelled: DataSplits) -> DataSplits:
        return labelled.without_unlabelled() if self.arm == "consistency" else labelled


def trials_of(labels: Sequence[int], arms: Sequence[str], ablations: dict[Varied, Sequence[float]]) -> Iterator[Trial]:
    """Each ablation varies one setting of Mean Teacher and keeps the others, as the paper's do."""
    if unknown := set(arms) - set(get_args(Arm)):
        raise UsageError(f"there is no method {min(unknown)!r}: choose from {', '.join(get_args(Arm))}")
    for count in dict.fromkeys(labels):
        yield from (Trial(count, arm) for arm in get_args(Arm) if arm in arms and (count or arm == "mean-teacher"))
        yield from (
            Trial(count, "mean-teacher", (name, value)) for name, values in ablations.items() for value in values
        )
