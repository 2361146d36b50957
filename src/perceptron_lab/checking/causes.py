"""What may explain a printout: one slip, some conventions, or both. The simplest come first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from perceptron_lab.checking.printout import Printout, weights_per_unit
from perceptron_lab.diagnosis import slips
from perceptron_lab.diagnosis.slips import Slip, convention
from perceptron_lab.experiment.settings import ALL
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.flags import as_flags
from perceptron_lab.rules.paper import denominator_of
from perceptron_lab.rules.step_source import StepSource
from perceptron_lab.text import number

BIAS_LAST = "bias_last"  # an option of `check`, and no setting
USUAL_ALPHAS = (0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.3, 0.5)


@dataclass(frozen=True, eq=False)
class Cause:
    setup: Setup
    parts: tuple[Slip, ...] = ()

    def plus(self, part: Slip) -> "Cause":
        return Cause(part.setup, (*self.parts, part))

    @property
    def writer(self) -> type[StepSource]:
        return self.parts[-1].writer if self.parts else StepSource

    @property
    def name(self) -> str:
        return " and ".join(part.name for part in self.parts)

    @property
    def is_convention(self) -> bool:
        return all(part.is_convention for part in self.parts)

    @property
    def options(self) -> dict[str, Any]:
        """Those that match its conventions."""
        settings = (part.options for part in self.parts if part.is_convention)
        return {name: value for each in settings for name, value in each.items()}

    @property
    def words(self) -> str:
        conventions = " ".join(part.words for part in self.parts if part.is_convention)
        if self.is_convention:
            return (
                f"This is no slip, but another convention. {conventions} "
                f"To match yours, add {as_flags(self.options)}."
            )
        slip = self.parts[-1]
        same = f" (If you mean to, add {as_flags(slip.options)}.)" if slip.options else ""
        also = f" You also follow another convention, {as_flags(self.options)}. {conventions}"
        return slip.words + same + (also if conventions else "")


def in_words(causes: list[Cause]) -> str:
    """Several causes, that all give the same numbers."""
    first, *others = causes
    return first.words + "".join(
        f" The same numbers come from {as_flags(cause.options)} ({cause.name})."
        if cause.is_convention
        else f" Or: {cause.words}"
        for cause in others
    )


def bias_last_order(setup: Setup) -> list[int]:
    """For each of our weights, its place where each unit's bias comes last."""
    return [j for unit in weights_per_unit(setup.problem) for j in (unit[-1], *unit[:-1])]


def from_start(setup: Setup, weights: list[float]) -> Setup:
    on_grid = denominator_of(set(weights)) if setup.learner.has_whole_delta else 0
    return replace(setup, start_denominator=on_grid).tuned(weights=tuple(weights))


def with_start(slip: Slip, weights: list[float]) -> Iterator[Slip]:
    """The slip, and the same with the start weights written in its way."""
    yield slip
    if tuple(weights) != slip.setup.settings.weights:
        options = {**slip.options, "weights": tuple(weights)}
        yield replace(slip, setup=from_start(slip.setup, weights), options=options)


def bias_last(setup: Setup) -> Iterator[Slip]:
    if setup.settings.x0 and setup.layout.has_bias:
        words = "You print the bias last, and we print it first."
        slip = Slip("bias last", words, setup, options={BIAS_LAST: True}, is_convention=True)
        yield from with_start(slip, [setup.settings.weights[j] for j in bias_last_order(setup)])


def thresholds(setup: Setup) -> Iterator[Slip]:
    biases = set(setup.layout.biases)
    negated = [-w + 0.0 if j in biases else w for j, w in enumerate(setup.settings.weights)]
    for slip in slips.bias_conventions(setup):
        yield from with_start(slip, negated)


def other_rules(setup: Setup) -> Iterator[Slip]:
    """What books also call the perceptron rule, or gradient descent."""
    if (
        setup.settings.rule == "perceptron"
        and setup.has_two_classes
        and not setup.settings.is_typed
    ):
        signed = setup.tuned(labels="pm1", h="sign(z)")
        words = "Your h is sign(z), with labels ±1, so that at a tie h is 0."
        options = {"labels": "pm1", "h": "sign(z)"}
        changed = Setup.of(signed.data, signed.settings, signed.scaling)
        yield Slip("sign for threshold", words, changed, options=options, is_convention=True)
    if setup.problem.batched:
        words = "You update after every example, and this run after a batch."
        yield convention("no batch", words, setup, batch=1)
    elif setup.problem.m > 1 and not setup.settings.update:
        words = "You update once for all the examples, and this run after each one."
        yield convention("batch", words, setup, batch=ALL)
        yield convention("batch", words, setup, batch=ALL, mean=True)


CONVENTIONS: tuple[Callable[[Setup], Iterator[Slip]], ...] = (
    bias_last,
    thresholds,
    slips.label_conventions,
    slips.tie_conventions,
    slips.step_size_conventions,
    other_rules,
)


def with_conventions(cause: Cause, count: int, first: int = 0) -> Iterator[Cause]:
    """With so many more, each of another kind."""
    if not count:
        yield cause
        return
    for kind in range(first, len(CONVENTIONS)):
        for part in CONVENTIONS[kind](cause.setup):
            yield from with_conventions(cause.plus(part), count - 1, kind + 1)


def with_a_slip(causes: Iterator[Cause]) -> Iterator[Cause]:
    return (cause.plus(slip) for cause in causes for slip in slips.program_slips(cause.setup))


def other_starts(setup: Setup, printout: Printout) -> Iterator[Cause]:
    """An option that was not given to us."""
    for alpha in USUAL_ALPHAS:
        words = f"Your α is {number(alpha)}, and this run's is {number(setup.settings.alpha)}."
        yield Cause(setup).plus(convention("another α", words, setup, alpha=alpha))
    weights = np.array(setup.settings.weights)
    weights[setup.problem.shown_weights] = printout.weights[0]
    if (np.abs(weights) < 1e30).all():
        options = {"weights": tuple(weights.tolist())}
        words, begun = "You start from other weights.", from_start(setup, weights.tolist())
        yield Cause(setup).plus(Slip("another start", words, begun, StepSource, options, True))


def causes(setup: Setup, printout: Printout) -> Iterator[Iterator[Cause]]:
    """In ranks. A few lines could fit a long story by chance, so it needs more of them."""
    none, evidence = Cause(setup), printout.different_lines
    yield (
        cause for each in (with_conventions(none, 1), with_a_slip(iter([none]))) for cause in each
    )
    if evidence >= 2:
        yield with_conventions(none, 2)
    if evidence >= 3:
        yield other_starts(setup, printout)
        yield with_conventions(none, 3)
        yield with_a_slip(with_conventions(none, 1))
    if evidence >= 5:
        yield with_conventions(none, 4)
