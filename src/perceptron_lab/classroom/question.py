"""The next step, put to the class: three choices, and a count of who chose each."""

import math
from dataclasses import dataclass, field

import numpy as np

from perceptron_lab.explain.symbols import Line
from perceptron_lab.run.step import Step

BARS = 8  # cells, for a choice that everyone made


@dataclass(eq=False)
class Question:
    step: Step
    lead: str  # a sentence, which each choice completes
    choices: tuple[str, str, str]
    right: int
    answers: dict[object, int] = field(default_factory=dict)  # by student, so each counts once
    revealed: bool = False

    def count(self, choice: int) -> int:
        return list(self.answers.values()).count(choice)

    def tally(self, present: int) -> Line:
        """For the teacher."""
        line: Line = [(f"{self.lead} ", "strong")]
        for k, choice in enumerate(self.choices):
            right = self.revealed and k == self.right
            line += [("✓ " * right + choice, "right" if right else "text"), (": ", "dim")]
            bar = "█" * math.ceil(BARS * self.count(k) / max(present, 1))
            line += [(f"{bar} {self.count(k)}".lstrip(), "changed"), (" · ", "faint")]
        return [*line, (f"{len(self.answers)}/{present}", "dim")]

    def as_seen_by(self, student: object) -> Line:
        own = self.answers.get(student)
        if self.revealed:
            verdict: Line = [("✓ Right: ", "right") if own == self.right else ("✗ No: ", "wrong")]
            said = f" {self.count(self.right)} of {len(self.answers)} said so."
            answer = f"{self.lead} {self.choices[self.right]}."
            return [
                *verdict * (own is not None),
                (answer, "strong"),
                (said * bool(self.answers), "text"),
            ]
        line: Line = [(f"{self.lead}  ", "changed")]
        for k, choice in enumerate(self.choices):
            line += [(f"{k + 1} ", "key"), (f"{choice}  ", "strong" if k == own else "text")]
        return [*line, ("Press one." if own is None else f"You said {own + 1}.", "changed")]


def question_on(step: Step) -> Question:
    """Each is settled by a sign, which can be worked out from what the log shows."""
    learner, problem = step.setup.learner, step.setup.problem
    if learner.has_discrete_h and not problem.batched:
        lead, choices = "w", ("moves toward x", "stays", "moves away")
        sign = -step.delta * step.alpha * step.updated
    elif learner.gives_probability and step.setup.data.classes:  # where h never passes f
        lead, choices, sign = "h is", ("below 0.5", "exactly 0.5", "above 0.5"), step.z
    else:
        lead, choices = "h is", ("below f", "equal to f", "above f")
        sign = (step.h - step.f) * bool(step.delta)
    return Question(step, lead, choices, 1 + int(np.sign(sign)))
