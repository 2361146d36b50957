"""The numbers in a diagram. All belong to one moment: z, h and δ come from the weights shown."""

from dataclasses import dataclass

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.stages import Kind, Moment, Stage
from perceptron_lab.rules.layout import Unit
from perceptron_lab.run.step import Step
from perceptron_lab.text import number
from perceptron_lab.views.fitting import within
from perceptron_lab.views.subject import Subject


@dataclass(frozen=True, eq=False)
class Signals:
    """The weights that a step began with, and as much of that step as is known."""

    w: Floats
    moment: Moment | None  # None when no example is at the inputs
    is_next: bool = False  # the step has not been taken, so only its forward pass is shown

    @classmethod
    def of(cls, subject: Subject) -> Signals:
        """Return the step on show. At the start or after an edit, return the next one."""
        if subject.moment:
            return cls(subject.moment.step.before.w, subject.moment)
        step = subject.next_step
        return cls(subject.w, Moment(step) if step else None, is_next=True)

    @property
    def step(self) -> Step | None:
        return self.moment.step if self.moment else None

    @property
    def stage(self) -> Stage | None:
        return self.moment.stage if self.moment else None

    @property
    def caption(self) -> str:
        if not (step := self.step):
            return ""
        row = f"row {step.row + 1}"
        if self.is_next:
            return f"next: {row}"
        has_moved = step.updated and self.knows("update", step.setup.layout.units[0])
        return f"{row}, before updating" if has_moved else row

    def knows(self, kind: Kind, unit: Unit) -> bool:
        """Whether this stage of this unit has been worked out."""
        if not self.moment or (self.is_next and kind not in ("z", "h")):
            return False
        return self.moment.knows(kind, unit)

    def value(self, kind: Kind, unit: Unit) -> float | None:
        """Return a unit's z, h or δ, or None until it has been worked out."""
        if not (step := self.step) or not self.knows(kind, unit):
            return None
        return float({"z": step.zs, "h": step.hs, "delta": step.deltas}[kind][unit.index])

    def new_weight(self, unit: Unit, j: int) -> float | None:
        """Return what the update makes of weight j, if that is known and is a change."""
        if not (step := self.step) or not self.knows("update", unit):
            return None
        return None if step.after.w[j] == self.w[j] else float(step.after.w[j])


def fitted(value: float | None, digits: int, width: int) -> str:
    """Write a number to fit a diagram, even if that rounds it to 0. An unknown one is blank."""
    if value is None:
        return ""
    text = within(value, width, digits)
    if len(text) <= width:
        return text
    rounded = number(round(value, max(width - len("−0."), 0)), 3)
    return rounded if len(rounded) <= width else text


def ink_of(weight: float) -> str:
    return "negative" if weight < 0 else "positive"
