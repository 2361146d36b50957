"""What a lesson can check about a run, such as `status = converged` or `error < 0.1`."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.experiment.options import OPTIONS
from perceptron_lab.lessons.answers import matches
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.run import Run
from perceptron_lab.views.names import VIEW_NAMES
from perceptron_lab.work import Background

ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
OTHER_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
CONDITION = re.compile(r"(?P<name>[\w-]+)\s*(?P<comparison><=|>=|!=|==|[<>=≤≥≠])\s*(?P<value>\S.*)")
Quantity = Callable[[Run], Any]  # it returns None where the run has no such thing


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


def next_w(run: Run) -> Floats | None:
    step = run.step(run.state.step + 1)
    return step.after.w if step else None


def of_step(name: str, ahead: int) -> Quantity:
    """A field of the step just taken or, with `ahead` = 1, of the step to come."""
    return lambda run: getattr(run.step(run.state.step + ahead), name, None)


class Analysed(NamedTuple):
    """A figure that comes from an analysis of the data, which may take a moment."""

    analysis: str
    field: str  # of its result


STEP_FIELDS = ("x", "z", "h", "f", "delta", "deltas")
QUANTITIES: dict[str, Quantity] = {
    "step": lambda run: run.state.step,
    "epoch": lambda run: run.state.epoch,
    "updates": lambda run: run.state.updates,
    "status": lambda run: run.ending.status if run.ending else "none",
    "rows": lambda run: len(run.setup.data),
    "edits": lambda run: run.applied,
    "alpha_now": alpha_now,
    "w": lambda run: run.state.w,
    "next_w": next_w,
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
    **{name: of_step(name, 0) for name in STEP_FIELDS},
    **{f"next_{name}": of_step(name, 1) for name in STEP_FIELDS},
}
NEED_ROWS = ("error", "best_error", "unseen_error", "wrong", "all_z", "all_h", "all_f")
ANALYSED = {
    "separable": Analysed("separability", "separable"),
    "margin": Analysed("separability", "margin"),
    "radius": Analysed("separability", "radius"),
    "bound": Analysed("separability", "mistake_bound"),
    "least_squares": Analysed("least_squares", "weights"),
    "least_error": Analysed("least_squares", "error"),
}
FROM_SCREEN = ("view", "pinned", "shows", "stage", "stages")
NAMES = (*QUANTITIES, *ANALYSED, *FROM_SCREEN)
ONE_WEIGHT = re.compile("w[0-9]{1,4}")
FORMAT_2_NAMES = ("wrong", "typed", "stage", "stages")
# The names whose value is a word, and the words that each can have.
WORDS = {
    "status": (
        "none", "converged", "classified", "cycle", "inseparable", "stalled", "diverged", "limit",
    ),
    "view": VIEW_NAMES,
    "separable": ("yes", "no"),
    "pinned": ("yes", "no"),
    "typed": ("yes", "no"),
    "stage": ("none", "z", "h", "loss", "delta", "update"),
}  # fmt: skip


def is_setting(name: str) -> bool:
    """Whether the name means a setting. A figure of the run comes first, if they share a name."""
    return name in OPTIONS and name not in NAMES


@dataclass(frozen=True)
class Condition:
    """A name, a comparison and a value, such as `error < 0.1`."""

    name: str
    comparison: str
    value: str

    def __str__(self) -> str:
        return f"{self.name} {self.comparison} {self.value}"

    def awaits(self, run: Run) -> Background[Any] | None:
        """The analysis that must be done before this can hold."""
        data = run.setup.data
        if self.name not in ANALYSED or not len(data):
            return None
        analysis = ANALYSED[self.name].analysis
        if analysis == "separability" and not data.classes:
            return None
        awaited: Background[Any] = getattr(run.segment.facts, analysis)
        return awaited

    def actual(self, run: Run, screen: Mapping[str, str]) -> str | None:
        """What the name stands for now, as it would be typed; or None if the run lacks it."""
        if self.name in FROM_SCREEN:
            return screen[self.name]
        if is_setting(self.name):
            setting = getattr(run.setup.settings, self.name, run.experiment.asked.get(self.name))
            return None if setting is None else OPTIONS[self.name].show(setting)
        figure = self.figure(run)
        return None if figure is None else values.typed(np.asarray(figure).tolist())

    def figure(self, run: Run) -> Any:
        if self.name in ANALYSED:
            analysis = self.awaits(run)
            result = analysis.peek() if analysis else None
            return getattr(result, ANALYSED[self.name].field, None)
        if ONE_WEIGHT.fullmatch(self.name):
            j = int(self.name[1:])
            return run.state.w[j] if j < len(run.state.w) else None
        if self.name in NEED_ROWS and not len(run.setup.data):
            return None
        return QUANTITIES[self.name](run)

    def holds(self, run: Run, screen: Mapping[str, str]) -> bool:
        if (actual := self.actual(run, screen)) is None:
            return False
        if self.comparison in ORDERINGS:
            try:
                return bool(ORDERINGS[self.comparison](float(actual), values.real(self.value)))
            except ValueError:  # it is a list, or a word
                return False
        is_equal = self.value in actual if self.name == "shows" else matches(self.value, actual)
        return is_equal if self.comparison == "=" else not is_equal


def read_condition(text: object) -> Condition:
    match = CONDITION.fullmatch(str(text).strip())
    if not match:
        raise InputError(f"{values.quoted(str(text))} is not a condition, such as “error < 0.1”.")
    name = match["name"].replace("-", "_")
    comparison = OTHER_SPELLINGS.get(match["comparison"], match["comparison"])
    if name not in (*NAMES, *OPTIONS) and not ONE_WEIGHT.fullmatch(name):
        close = get_close_matches(name.lower(), [*NAMES, *OPTIONS], 1)
        advice = f"Did you mean “{close[0]}”?" if close else "Try step, status, error or w."
        raise InputError(f"a condition cannot check {values.quoted(name)}. {advice}")
    return Condition(name, comparison, read_value(name, comparison, match["value"]))


def read_value(name: str, comparison: str, value: str) -> str:
    """Refuse a value that the name can never have, which would leave the student stuck."""
    words = WORDS.get(name, ())
    if is_setting(name) and not OPTIONS[name].is_open:
        words = tuple(OPTIONS[name].choices)
    if comparison in ORDERINGS:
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
