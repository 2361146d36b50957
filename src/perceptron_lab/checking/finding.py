"""Where a printout first differs from our run, and why."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.checking.causes import (
    Cause,
    bias_last_order,
    causes_by_rank,
    in_words,
    pairs_of_slips,
)
from perceptron_lab.checking.precision import Tolerances
from perceptron_lab.checking.printout import Printout, printouts
from perceptron_lab.checking.replay import (
    Comparison,
    Replay,
    ReplayInOwnUnits,
    compare,
    comparisons,
    same_lines,
)
from perceptron_lab.checking.schedules import Schedule, counts_epochs
from perceptron_lab.diagnosis.slips import FLOATING_TIE
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.rounding import number_on_paper
from perceptron_lab.run.cost import training_cost
from perceptron_lab.run.run import Run
from perceptron_lab.work import complete

MOST_WORK = 4e7  # for causes of several parts, in the units of training_cost: a few seconds
MOST_CAUSES = 3  # that are named, of those that give the same numbers
MOST_RETRACED = 100_000  # steps, to find where a cause first makes a difference
LINES_COUNTED = 50  # to choose among schedules that agree for equally long
FEW_LINES = 4  # fewer than this may agree by chance, so the program's own word “epoch” wins
USUAL_EPOCHS = (*range(2, 21), *range(25, 101, 5), *range(150, 1001, 50), 1500, 2000, 5000, 10_000)
ROUNDING_CARRIED = (
    "Your rule seems right. Every line is within a few units of its last digit, as it is when "
    "rounded numbers are used for the next step. Keep more digits as you work."
)


@dataclass(frozen=True, eq=False)
class Finding:
    """What `check` found. If the weights agree, `line`, `expected`, `got` and `cause` are None."""

    agrees: bool
    lines: int  # how many lines have weights
    printed: str  # when they were printed, such as "after each epoch, with the start"
    step: int  # of the first line that differs, or else of the last line
    line: int | None = None  # the first that differs, from 1
    expected: list[float] | None = None
    got: list[float] | None = None
    cause: str | None = None  # in words; None if nothing explains every line
    slip: str | None = None  # the cause's name, such as "sign reversed"
    options: dict[str, Any] = field(default_factory=dict)  # that match another convention
    parting_step: int | None = None  # at which the two runs part, if that is known
    has_ended: bool = False  # our run makes no more updates, but theirs does

    @property
    def step_to_show(self) -> int:
        return self.parting_step or self.step


def finding_of(comparison: Comparison) -> Finding:
    """Return what the comparison shows, without any cause."""
    printout = comparison.printout
    finding = Finding(comparison.agrees, len(printout), str(comparison.schedule), comparison.step)
    if comparison.agrees:
        return finding
    return replace(
        finding,
        line=int(printout.lines[comparison.same]),
        expected=[number_on_paper(w) for w in comparison.expected.tolist()],
        got=printout.weights[comparison.same].tolist(),
        has_ended=comparison.has_ended,
    )


def agreeing(found: Iterable[Comparison]) -> Comparison | None:
    """Return the first comparison that agrees on every line."""
    return next((comparison for comparison in found if comparison.agrees), None)


def agreeing_within(
    tolerance_of: Callable[[Tolerances], Floats], ours: Replay, found: list[Comparison]
) -> Comparison | None:
    """Compare again with a wider tolerance, wherever that lets the line that differs pass."""
    for printout, schedule, same, _, expected, _ in found:
        tolerance = tolerance_of(printout.tolerances)
        if same_lines(printout, same, expected[None], tolerance).all():
            comparison = compare(ours, printout, schedule, tolerance)
            if comparison.agrees:
                return comparison
    return None


def as_final_weights(experiment: Experiment, readings: list[Printout]) -> Iterator[Comparison]:
    """Compare a single line with our run's end, and then with the usual counts of epochs."""
    run, problem = Run(experiment), experiment.setup.problem

    def here(occasion: str) -> Iterator[Comparison]:
        step, ours = run.state.step, run.state.w[problem.shown_weights]
        for printout in readings:
            same = int(same_lines(printout, 0, ours[None], printout.tolerances.usual).all())
            yield Comparison(printout, Schedule(occasion, False, None), same, step, ours)

    complete(run.finish())
    yield from here("the last step")
    for epochs in USUAL_EPOCHS:
        if epochs * problem.m * training_cost(problem) <= MOST_WORK:
            complete(run.go(epochs * problem.m, judged=False))
            yield from here(f"epoch {epochs:,}")


class Explanation(NamedTuple):
    """A cause that gives every line of a printout, on this schedule."""

    cause: Cause
    printout: Printout
    schedule: Schedule


class Search:
    """A search for the causes of one printout, which gives up after a few seconds' work."""

    def __init__(self, setup: Setup, readings: list[Printout]) -> None:
        self.readings = readings
        self.with_bias_last = [printout.reordered(bias_last_order(setup)) for printout in readings]
        self.work = 0.0

    def explanation_by(self, cause: Cause) -> Explanation | None:
        replay = Replay(cause.setup, cause.writer)
        readings = self.with_bias_last if cause.has_bias_last else self.readings
        comparison = agreeing(comparisons(replay, readings))
        self.work += replay.work
        if comparison is None:
            return None
        as_printed = self.readings[readings.index(comparison.printout)]
        return Explanation(cause, as_printed, comparison.schedule)

    def explanations(self, causes: Iterable[Cause], may_give_up: bool) -> list[Explanation]:
        """Return those of the causes that explain every line."""
        found: dict[frozenset[str], Explanation] = {}  # by the names of the cause's parts
        for cause in causes:
            if self.work > MOST_WORK and (found or may_give_up):
                break
            names = frozenset(part.name for part in cause.parts)
            if names not in found and (explanation := self.explanation_by(cause)):
                found[names] = explanation
        # Rounding at a tie can look like another rule for ties, but it is the likelier.
        return sorted(found.values(), key=lambda each: FLOATING_TIE not in each.cause.name)


def parting_step(ours: Replay, cause: Cause, last: int) -> int | None:
    """Find the first step after which the cause gives other weights. A line may cover many."""
    steps = np.arange(1, min(last, MOST_RETRACED) + 1)
    if not len(steps) or cause.has_bias_last:
        return None
    right, wrong = (
        np.vstack([snapshots.weights for snapshots in replay.at_steps(steps)])
        for replay in (ours, Replay(cause.setup, cause.writer))
    )
    differs = ~np.isclose(right, wrong, rtol=1e-9, atol=1e-12).all(axis=1)
    return int(differs.argmax()) + 1 if differs.any() else None


def explained_finding(ours: Replay, found: list[Explanation]) -> Finding:
    cause, printout, schedule = found[0]
    comparison = compare(ours, printout, schedule)
    return replace(
        finding_of(comparison),
        cause=in_words([each.cause for each in found[:MOST_CAUSES]]),
        slip=cause.name,
        options=cause.options,
        parting_step=parting_step(ours, cause, comparison.step),
    )


def lines_alike(ours: Replay, comparison: Comparison) -> int:
    """Count the lines that agree among the first few, even after one has differed."""
    printout, shown = comparison.printout, ours.setup.problem.shown_weights
    count = min(len(printout), LINES_COUNTED)
    done = alike = 0
    for _, weights in ours.lines(comparison.schedule, count):
        lines = weights[: count - done, shown]
        alike += int(same_lines(printout, done, lines, printout.tolerances.usual).sum())
        done += len(lines)
        if done == count:
            break
    return alike


def closest(ours: Replay, found: list[Comparison]) -> Comparison:
    """Choose the comparison that agrees for longest, and then on most lines."""
    if max(each.same for each in found) < FEW_LINES:
        found = [c for c in found if counts_epochs(c.printout) and c.schedule.is_by_epoch] or found
    longest = max(each.same for each in found)
    if longest <= 1:  # one line can agree by chance, and the first line can be the only wrong one
        return max(found, key=lambda each: (lines_alike(ours, each), each.same))
    return max((c for c in found if c.same == longest), key=lambda each: lines_alike(ours, each))


def diagnosis(ours: Replay, readings: list[Printout], found: list[Comparison]) -> Finding:
    """Find out why none of the comparisons agrees. The simplest reason is tried first."""
    search = Search(ours.setup, readings)
    for rank, causes in enumerate(causes_by_rank(ours.setup, readings[0])):
        if explained := search.explanations(causes, may_give_up=rank > 0):
            return explained_finding(ours, explained)
    if agreed := agreeing_within(lambda tolerances: tolerances.loose, ours, found):
        return finding_of(agreed)
    unexplained = finding_of(closest(ours, found))
    if agreeing_within(lambda tolerances: tolerances.carried, ours, found):
        return replace(unexplained, cause=ROUNDING_CARRIED, slip="rounding carried on")
    if explained := search.explanations(pairs_of_slips(ours.setup, readings[0]), may_give_up=True):
        return explained_finding(ours, explained)
    return unexplained


def readings_of(
    experiment: Experiment, text: str, name: str, bias_last: bool, decimal: str | None = None
) -> list[Printout]:
    """Read what a program printed, in each way that it may be meant. The text is never run."""
    if experiment.edits:
        raise InputError("This experiment has edits. To check a program, start from its data.")
    setup = experiment.setup
    readings = printouts(text, setup.problem, name, decimal)
    if bias_last and setup.settings.x0:
        return [printout.reordered(bias_last_order(setup)) for printout in readings]
    return readings


def agreement_in_own_units(experiment: Experiment, readings: list[Printout]) -> Finding | None:
    """Return a finding if the weights are those of a standardised run, in the data's own units."""
    agreed = agreeing(comparisons(ReplayInOwnUnits(experiment.setup), readings))
    return finding_of(agreed) if agreed else None


def examine(experiment: Experiment, readings: list[Printout]) -> Finding:
    """Compare a printout with the experiment's run."""
    ours = Replay(experiment.setup)
    found = list(comparisons(ours, readings))
    if found[-1].agrees:
        return finding_of(found[-1])
    if len(readings[0]) == 1:
        endings = as_final_weights(experiment, readings)
        at_last_step = next(endings)
        if agreed := agreeing(chain([at_last_step], endings)):
            return finding_of(agreed)
        if readings[0].says_final:
            return finding_of(at_last_step)
    return diagnosis(ours, readings, found)
