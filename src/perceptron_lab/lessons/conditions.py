"""What a lesson can check about a run, such as `status = converged` or `error < 0.1`."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.experiment.options import OPTIONS
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.run import Run
from perceptron_lab.views.names import VIEW_NAMES
from perceptron_lab.work import Background

COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
Quantity = Callable[[Run], Any]  # None where the run has no such thing


def unseen_error(run: Run) -> float | None:
    if not run.experiment.unseen_kind:
        return None
    return float(hypothesis.errors(run.setup.problem, run.state.w, *run.experiment.unseen))


def rows_wrong(run: Run) -> int | None:
    problem = run.setup.problem
    if not run.setup.data.classes:
        return None
    return hypothesis.count_wrong(problem, run.state.w, problem.X, problem.F)


def all_z(run: Run) -> Floats:
    problem = run.setup.problem
    return np.asarray(hypothesis.sums(problem, run.state.w, problem.X)[-1])


def all_h(run: Run) -> Floats:
    return hypothesis.outputs(run.setup.problem, all_z(run), run.setup.problem.F[:, -1])


def alpha_now(run: Run) -> float:
    return run.setup.problem.alpha_after(run.state.updates)


def of_step(name: str, ahead: int) -> Quantity:
    return lambda run: getattr(run.step(run.state.step + ahead), name, None)


QUANTITIES: dict[str, Quantity] = {
    "step": lambda run: run.state.step,
    "epoch": lambda run: run.state.epoch,
    "updates": lambda run: run.state.updates,
    "status": lambda run: run.ending.status if run.ending else "none",
    "rows": lambda run: len(run.setup.data),
    "edits": lambda run: run.applied,
    "alpha_now": alpha_now,
    "w": lambda run: run.state.w,
    "next_w": lambda run: step.after.w if (step := run.step(run.state.step + 1)) else None,
    "best_w": lambda run: run.state.best if run.setup.settings.pocket else None,
    "sums": lambda run: run.state.total,
    "error": lambda run: hypothesis.error(run.setup.problem, run.state.w),
    "best_error": lambda run: run.state.best_error if run.setup.settings.pocket else None,
    "unseen_error": unseen_error,
    "wrong": rows_wrong,
    "typed": lambda run: run.setup.settings.is_typed or bool(run.setup.settings.kernel),
    "all_z": all_z,
    "all_h": all_h,
    "all_f": lambda run: run.setup.problem.F[:, -1],
    **{name: of_step(name, 0) for name in ("x", "z", "h", "f", "delta", "deltas")},
    **{f"next_{name}": of_step(name, 1) for name in ("x", "z", "h", "f", "delta", "deltas")},
}
# These come from an analysis, which may take a moment: its name, and the field of its result.
ANALYSED = {
    "separable": ("separability", "separable"),
    "margin": ("separability", "margin"),
    "radius": ("separability", "radius"),
    "bound": ("separability", "mistake_bound"),
    "least_squares": ("least_squares", "weights"),
    "least_error": ("least_squares", "error"),
}
SCREEN = ("view", "pinned", "shows", "stage", "stages")  # these the screen supplies
NAMES = (*QUANTITIES, *ANALYSED, *SCREEN)
ONE_WEIGHT = re.compile("w[0-9]{1,4}")
STATUSES = "none converged classified cycle inseparable stalled diverged limit"
NEW_NAMES = ("wrong", "typed", "stage", "stages")  # these and NEW_VIEWS need format 2
NEW_VIEWS = ("hidden-space", "weight-pictures")
WORDS = {
    "status": tuple(STATUSES.split()),
    "view": VIEW_NAMES,
    "separable": ("yes", "no"),
    "pinned": ("yes", "no"),
    "typed": ("yes", "no"),
    "stage": ("none", "z", "h", "loss", "delta", "update"),
}


def is_setting(name: str) -> bool:
    """Where a setting shares a name with one of the run's figures, the name means the figure."""
    return name in OPTIONS and name not in NAMES


@dataclass(frozen=True)
class Condition:
    name: str
    comparison: str
    value: str

    def __str__(self) -> str:
        return f"{self.name} {self.comparison} {self.value}"

    def awaits(self, run: Run) -> Background[Any] | None:
        """The analysis that must be done before this can hold."""
        analysis, _ = ANALYSED.get(self.name, ("", ""))
        data = run.setup.data
        if not analysis or not len(data) or (analysis == "separability" and not data.classes):
            return None
        awaited: Background[Any] = getattr(run.segment.facts, analysis)
        return awaited

    def actual(self, run: Run, screen: Mapping[str, str]) -> str | None:
        """What the name stands for now, as it would be typed."""
        if self.name in SCREEN:
            return screen[self.name]
        if is_setting(self.name):
            setting = getattr(run.setup.settings, self.name, run.experiment.asked.get(self.name))
            return None if setting is None else OPTIONS[self.name].show(setting)
        if self.name in ANALYSED:
            analysis = self.awaits(run)
            found = getattr(analysis and analysis.peek(), ANALYSED[self.name][1], None)
        elif ONE_WEIGHT.fullmatch(self.name):
            found = next(iter(run.state.w[int(self.name[1:]) :]), None)
        elif len(run.setup.data) or not re.search("error|all_|wrong", self.name):
            found = QUANTITIES[self.name](run)
        else:
            found = None
        return None if found is None else values.typed(np.asarray(found).tolist())

    def holds(self, run: Run, screen: Mapping[str, str]) -> bool:
        if (text := self.actual(run, screen)) is None:
            return False
        if self.comparison not in COMPARISONS:
            equal = self.value in text if self.name == "shows" else same(self.value, text)
            return equal == (self.comparison == "=")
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
    match = re.fullmatch(r"\s*([\w-]+)\s*(<=|>=|!=|==|[<>=≤≥≠])\s*(\S.*)", str(text).strip())
    if not match:
        raise InputError(f"{values.quoted(str(text))} is not a condition, such as “error < 0.1”.")
    name, value = match[1].replace("-", "_"), match[3]
    comparison = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}.get(match[2], match[2])
    if name not in (*NAMES, *OPTIONS) and not ONE_WEIGHT.fullmatch(name):
        close = get_close_matches(name.lower(), [*NAMES, *OPTIONS], 1)
        advice = f"Did you mean “{close[0]}”?" if close else "Try step, status, error or w."
        raise InputError(f"a condition cannot check {values.quoted(name)}. {advice}")
    return Condition(name, comparison, read_value(name, comparison, value))


def read_value(name: str, comparison: str, value: str) -> str:
    """A value that the name can never take would leave the student stuck."""
    words = WORDS.get(name) or (
        OPTIONS[name].choices if is_setting(name) and not OPTIONS[name].is_open else ()
    )
    if comparison in COMPARISONS:
        if name in WORDS or name == "shows":
            raise InputError(f"“{name}” is no number: compare it with = or !=.")
        values.real(value)
    elif words and value.lower().replace("−", "-") not in words:
        raise InputError(f"“{name}” is one of: {', '.join(words)}; not {values.quoted(value)}.")
    elif is_setting(name):
        setting = OPTIONS[name].read(value)
        return value if name == "alpha" else OPTIONS[name].show(setting)
    elif not words and name != "shows":
        values.reals(value)
    return value
