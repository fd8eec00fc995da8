"""SSLayout360's test-time average of a student and its teacher."""

from collections.abc import Callable

from torch import Tensor, nn

from panoplan.errors import UsageError
from panoplan.networks.network import Network, Prediction

TINY = 1e-6  # keeps the logarithm of a probability finite


def _plain(first: Tensor, second: Tensor) -> Tensor:
    return (first + second) / 2


def _after_sigmoid(first: Tensor, second: Tensor) -> Tensor:
    return _plain(first.float().sigmoid(), second.float().sigmoid()).logit(TINY)


def _after_softmax(first: Tensor, second: Tensor) -> Tensor:
    return _plain(first.softmax(-1), second.softmax(-1)).clamp(min=TINY).log()


def _after_exp(first: Tensor, second: Tensor) -> Tensor:
    return _plain(first.exp(), second.exp()).clamp(min=TINY).log()


AS_PROBABILITIES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "corner": _after_sigmoid,
    "room": _after_sigmoid,
    "surfaces": _after_softmax,
    "rows": _after_exp,
}


class Averaged(Network):
    """Averages latitudes in radians, and logits as probabilities. It holds the two networks themselves, not copies."""

    def __init__(self, student: Network, teacher: Network) -> None:
        super().__init__()
        if isinstance(student, Averaged) or isinstance(teacher, Averaged):
            raise UsageError("an average cannot be averaged again: take its teacher")
        if (student.name, student.width) != (teacher.name, teacher.width):
            raise UsageError(
                f"cannot average {student.name} at width {student.width} with {teacher.name} at width {teacher.width}"
            )
        self.student, self.teacher = student, teacher
        self.name, self.width, self.columns, self.outputs = (
            teacher.name,
            teacher.width,
            teacher.columns,
            teacher.outputs,
        )

    @property
    def backbone(self) -> nn.Module:
        return nn.ModuleList([self.student.backbone, self.teacher.backbone])

    def forward(self, photo: Tensor, tokens: Tensor | None = None) -> Prediction:
        student, teacher = self.student(photo, tokens).given(), self.teacher(photo, tokens).given()
        return Prediction(
            **{name: AS_PROBABILITIES.get(name, _plain)(student[name], teacher[name]) for name in teacher}
        )
