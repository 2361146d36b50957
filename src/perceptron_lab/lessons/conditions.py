"""What a lesson can check about a run, such as `status = converged` or `error < 0.1`."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_lab.errors import InputError
from perceptron_lab.rules import hypothesis
from perceptron_lab.run import values
from perceptron_lab.run.options import OPTIONS
from perceptron_lab.run.run import Run
from perceptron_lab.text import listing

COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}


def unseen_error(run: Run) -> float | None:
    if not run.experiment.unseen_kind:
        return None
    return float(hypothesis.errors(run.setup.problem, run.state.w, *run.experiment.unseen))


def of_step(name: str, ahead: int) -> Callable[[Run], Any]:
    return lambda run: getattr(run.step(run.state.step + ahead), name, None)


def separable(run: Run) -> bool | None:
    found = run.stretch.facts.separability.peek() if run.setup.data.classes else None
    return found.separable if found else None


QUANTITIES: dict[str, Callable[[Run], Any]] = {
    "step": lambda run: run.state.step,
    "epoch": lambda run: run.state.epoch,
    "updates": lambda run: run.state.updates,
    "status": lambda run: run.ending.status if run.ending else "none",
    "rows": lambda run: len(run.setup.data),
    "edits": lambda run: run.applied,
    "w": lambda run: run.state.w,
    "error": lambda run: hypothesis.error(run.setup.problem, run.state.w),
    "best_error": lambda run: run.state.best_error,
    "unseen_error": unseen_error,
    "separable": separable,
    "least_squares": lambda run: getattr(run.stretch.facts.least_squares.peek(), "weights", None),
    "next_w": lambda run: step.after.w if (step := run.step(run.state.step + 1)) else None,
    **{name: of_step(name, 0) for name in ("z", "h", "f", "delta")},
    **{f"next_{name}": of_step(name, 1) for name in ("z", "h", "f", "delta")},
}
SCREEN = ("view", "pinned")  # these the screen supplies


@dataclass(frozen=True)
class Condition:
    name: str
    comparison: str
    value: str

    def holds(self, run: Run, screen: dict[str, str]) -> bool:
        if self.name in OPTIONS:
            actual = OPTIONS[self.name].show(getattr(run.setup.settings, self.name, None))
        else:
            actual = screen[self.name] if self.name in SCREEN else QUANTITIES[self.name](run)
        if actual is None:
            return False
        text = values.typed(np.asarray(actual).tolist())
        if self.comparison not in COMPARISONS:
            return same(self.value, text) == (self.comparison == "=")
        try:
            return bool(COMPARISONS[self.comparison](float(text), values.real(self.value)))
        except ValueError:
            return False


def same(written: str, exact: str) -> bool:
    """Words in any letter case, or numbers to as many decimals as are written, from two up."""
    try:
        given, wanted = values.items(written), values.reals(exact)
        return len(given) == len(wanted) and all(map(values.rounds_from, given, wanted))
    except InputError:
        return written.strip().casefold() == exact.strip().casefold()


def read_condition(text: object) -> Condition:
    match = re.fullmatch(r"\s*(\w+)\s*(<=|>=|!=|<|>|=)\s*(\S.*)", str(text))
    if not match:
        raise InputError(f"{values.quoted(str(text))} is not a condition, such as “error < 0.1”.")
    condition = Condition(*match.groups())
    if condition.name not in {*QUANTITIES, *SCREEN, *OPTIONS}:
        known = listing([*QUANTITIES, *SCREEN], 30)
        raise InputError(f"{values.quoted(condition.name)} is no setting, nor one of: {known}.")
    if condition.comparison in COMPARISONS:
        values.real(condition.value)
    return condition
