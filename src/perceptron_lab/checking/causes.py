"""What may explain a printout: slips, conventions, or both. The simplest come first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from perceptron_lab.checking.printout import Printout
from perceptron_lab.diagnosis import slips
from perceptron_lab.diagnosis.slips import Slip, convention
from perceptron_lab.experiment.settings import ALL
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.flags import as_flags
from perceptron_lab.rules.paper import denominator_of
from perceptron_lab.text import number
from perceptron_lab.training.step_source import StepSource

BIAS_LAST = "bias_last"  # an option of `check`, and no setting
USUAL_ALPHAS = (0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.3, 0.5)
LARGEST_START = 1e30  # a first line past this has blown up, and is no start
FEWEST_LINES_FOR_TWO_SLIPS = 3


@dataclass(frozen=True, eq=False)
class Cause:
    """Some slips and conventions, each made on top of those before it."""

    setup: Setup  # with all of them
    parts: tuple[Slip, ...] = ()

    def plus(self, part: Slip) -> Cause:
        return Cause(part.setup, (*self.parts, part))

    @property
    def writer(self) -> type[StepSource]:
        """The shape of the loop, which only the last part may change."""
        return self.parts[-1].writer if self.parts else StepSource

    @property
    def name(self) -> str:
        return " and ".join(part.name for part in self.parts)

    @property
    def is_convention(self) -> bool:
        return all(part.is_convention for part in self.parts)

    @property
    def options(self) -> dict[str, Any]:
        """The options that match its conventions."""
        conventions = (part.options for part in self.parts if part.is_convention)
        return {name: value for options in conventions for name, value in options.items()}

    @property
    def has_bias_last(self) -> bool:
        return BIAS_LAST in self.options

    @property
    def words(self) -> str:
        """What to tell the student."""
        conventions = " ".join(part.words for part in self.parts if part.is_convention)
        flags = as_flags(self.options)
        if self.is_convention:
            return (
                f"This is no slip, but another convention. {conventions} "
                f"To match yours, add {flags}."
            )
        mistakes = [slip_in_words(part) for part in self.parts if not part.is_convention]
        if len(mistakes) == 2:
            return f"There are two slips. (1) {mistakes[0]} (2) {mistakes[1]}"
        if conventions:
            return f"{mistakes[0]} You also follow another convention, {flags}. {conventions}"
        return mistakes[0]


def slip_in_words(slip: Slip) -> str:
    if not slip.options:
        return slip.words
    return f"{slip.words} (If you mean to, add {as_flags(slip.options)}.)"


def in_words(causes: list[Cause]) -> str:
    """Describe several causes that all give the same numbers."""
    first, *others = causes
    sentences = [first.words]
    for cause in others:
        if cause.is_convention:
            sentences.append(
                f"The same numbers come from {as_flags(cause.options)} ({cause.name})."
            )
        else:
            sentences.append(f"Or: {cause.words}")
    return " ".join(sentences)


def bias_last_order(setup: Setup) -> list[int]:
    """For each weight that is shown, return its place in a list with each unit's bias last."""
    place_of = {j: k for k, j in enumerate(setup.problem.shown_weights)}
    order = []
    for unit in setup.layout.units:
        weights = range(unit.weights.start, unit.weights.stop)
        *others, last = (place_of[j] for j in weights if j in place_of)
        order += [last, *others]
    return order


def from_start(setup: Setup, weights: list[float]) -> Setup:
    """Return the setup with other start weights."""
    denominator = denominator_of(set(weights)) if setup.learner.has_whole_delta else 0
    return replace(setup, start_denominator=denominator).with_settings(weights=tuple(weights))


def with_start(slip: Slip, weights: list[float]) -> Iterator[Slip]:
    """Yield the convention, and the same with the start weights written in its way."""
    yield slip
    if tuple(weights) != slip.setup.settings.weights:
        options = {**slip.options, "weights": tuple(weights)}
        yield replace(slip, setup=from_start(slip.setup, weights), options=options)


def bias_last(setup: Setup) -> Iterator[Slip]:
    if setup.settings.x0 and setup.layout.has_bias:
        words = "You print the bias last, and we print it first."
        slip = Slip("bias last", words, setup, options={BIAS_LAST: True}, is_convention=True)
        yield from with_start(slip, [setup.settings.weights[j] for j in bias_last_order(setup)])


def bias_as_threshold(setup: Setup) -> Iterator[Slip]:
    biases = set(setup.layout.biases)
    negated = [0.0 - w if j in biases else w for j, w in enumerate(setup.settings.weights)]
    for slip in slips.bias_conventions(setup):
        yield from with_start(slip, negated)


def other_rules(setup: Setup) -> Iterator[Slip]:
    """Yield what books also call the perceptron rule, or gradient descent."""
    is_perceptron = setup.settings.rule == "perceptron" and not setup.settings.is_typed
    if is_perceptron and setup.has_two_classes:
        words = "Your h is sign(z), with labels ±1, so that at a tie h is 0."
        options = {"labels": "pm1", "h": "sign(z)"}
        changed = Setup.of(setup.data, setup.with_settings(**options).settings, setup.scaling)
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
    bias_as_threshold,
    slips.label_conventions,
    slips.tie_conventions,
    slips.step_size_conventions,
    other_rules,
)


def with_conventions(cause: Cause, count: int, first: int = 0) -> Iterator[Cause]:
    """Yield the cause with `count` more conventions, each of another kind from `first` on."""
    if not count:
        yield cause
        return
    for kind in range(first, len(CONVENTIONS)):
        for part in CONVENTIONS[kind](cause.setup):
            yield from with_conventions(cause.plus(part), count - 1, kind + 1)


def with_a_slip(cause: Cause) -> Iterator[Cause]:
    return map(cause.plus, slips.program_slips(cause.setup))


def other_starts(setup: Setup, printout: Printout) -> Iterator[Cause]:
    """Yield the causes in which the program has an α or start weights that we were not told of."""
    for alpha in USUAL_ALPHAS:
        words = f"Your α is {number(alpha)}, and this run's is {number(setup.settings.alpha)}."
        yield Cause(setup).plus(convention("another α", words, setup, alpha=alpha))
    weights = np.array(setup.settings.weights)
    weights[setup.problem.shown_weights] = printout.weights[0]
    if (np.abs(weights) < LARGEST_START).all():
        slip = Slip(
            "another start",
            "You start from other weights.",
            from_start(setup, weights.tolist()),
            options={"weights": tuple(weights.tolist())},
            is_convention=True,
        )
        yield Cause(setup).plus(slip)


def causes_by_rank(setup: Setup, printout: Printout) -> Iterator[Iterator[Cause]]:
    """Yield the causes that have one slip at most, in groups that grow less likely.

    A few lines could fit a cause of many parts by chance, so such a cause needs more lines.
    """
    nothing, lines = Cause(setup), printout.different_lines
    yield chain(with_conventions(nothing, 1), with_a_slip(nothing))
    if lines >= 2:
        yield with_conventions(nothing, 2)
    if lines >= 3:
        yield other_starts(setup, printout)
        yield with_conventions(nothing, 3)
        yield chain.from_iterable(map(with_a_slip, with_conventions(nothing, 1)))
    if lines >= 5:
        yield with_conventions(nothing, 4)


def pairs_of_slips(setup: Setup, printout: Printout) -> Iterator[Cause]:
    """Yield each pair of common slips, of which at most one changes the shape of the loop."""
    if printout.different_lines < FEWEST_LINES_FOR_TWO_SLIPS:
        return
    singles = list(slips.common_slips(setup))
    for first in singles:
        if first.writer is not StepSource:
            continue
        for second in slips.common_slips(first.setup):
            # Made on top of the first slip, the second would speak of that slip's δ or α as ours.
            alone = [s for s in singles if (s.name, s.writer) == (second.name, second.writer)]
            same_words = [s for s in alone if s.words == second.words]
            if alone and second.name != first.name:
                words = (same_words or alone)[0].words
                yield Cause(setup).plus(first).plus(replace(second, words=words))
