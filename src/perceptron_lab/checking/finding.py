"""Where a printout first differs from our run, and why."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.checking.causes import BIAS_LAST, Cause, bias_last_order, causes, in_words
from perceptron_lab.checking.printout import SUMMARY, Printout, printouts
from perceptron_lab.checking.replay import (
    Comparison,
    Replay,
    Schedule,
    compare,
    counts_epochs,
    same_lines,
    schedules,
)
from perceptron_lab.diagnosis.slips import FLOATING_TIE
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.rounding import number_on_paper
from perceptron_lab.run.run import Run
from perceptron_lab.run.segment import training_cost
from perceptron_lab.work import complete

MOST_WORK = 4e7  # for causes of several parts, in the units of training_cost: a few seconds
MOST_CAUSES = 3
USUAL_EPOCHS = (*range(2, 21), *range(25, 101, 5), *range(150, 1001, 50), 1500, 2000, 5000, 10_000)
CARRIED = (
    "Your rule seems right. Every line is within a few units of its last digit, as it is when "
    "rounded numbers are used for the next step. Keep more digits as you work."
)


@dataclass(frozen=True, eq=False)
class Finding:
    """What `check` found. If they agree, `line`, `expected`, `got` and `cause` are None."""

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
    lines_before: int = 0  # that agree
    parting: int | None = None  # the step at which the two runs part, if that is known
    has_ended: bool = False  # our run makes no more updates, but theirs does


Reading = tuple[Printout, Comparison]


def comparisons(replay: Replay, readings: list[Printout]) -> Iterator[Reading]:
    for printout in readings:
        for schedule in schedules(printout, replay.setup.problem):
            yield printout, compare(replay, printout, schedule, printout.precision.usual)


def with_more_slack(replay: Replay, found: list[Reading], kind: str) -> Iterator[Reading]:
    """Compare again, where this kind of precision would let the line that differs pass."""
    for printout, comparison in found:
        slack = getattr(printout.precision, kind)
        if same_lines(printout, comparison.same, comparison.expected[None], slack).all():
            yield printout, compare(replay, printout, comparison.schedule, slack)


def whole(found: Iterator[Reading]) -> Reading | None:
    """The first that agrees on every line."""
    return next(((p, c) for p, c in found if c.same == len(p)), None)


def at_the_end(experiment: Experiment, readings: list[Printout]) -> list[Reading]:
    """A single line may be the final weights: at our run's end, or after so many epochs."""
    run, problem = Run(experiment), experiment.setup.problem
    complete(run.finish())
    ends = {"the last step": (run.state.step, run.state.w)}
    longest = MOST_WORK / training_cost(problem)
    for epochs in (epochs for epochs in USUAL_EPOCHS if epochs * problem.m <= longest):
        complete(run.go(epochs * problem.m, judged=False))
        ends[f"epoch {epochs:,}"] = run.state.step, run.state.w
    found = []
    for (words, (step, w)), printout in product(ends.items(), readings):
        ours, schedule = w[problem.shown_weights], Schedule(words, False, np.array([step]))
        same = same_lines(printout, 0, ours[None], printout.precision.usual).all()
        found.append((printout, Comparison(schedule, int(same), step, ours)))
    return found


def explanations(setup: Setup, readings: list[Printout]) -> list[tuple[Cause, Reading]]:
    """The simplest causes that explain every line."""
    turned = [printout.reordered(bias_last_order(setup)) for printout in readings]
    found, work = dict[str, tuple[Cause, Reading]](), 0.0
    for rank, candidates in enumerate(causes(setup, readings[0])):
        for cause in (cause for cause in candidates if cause.name not in found):
            replay, theirs = Replay(cause.setup, cause.writer), readings
            if BIAS_LAST in cause.options:
                theirs = turned
            if reading := whole(comparisons(replay, theirs)):
                found[cause.name] = cause, (readings[theirs.index(reading[0])], reading[1])
            work += replay.work
            if work > MOST_WORK and (rank or found):
                return list(found.values())
        if found:
            break
    return sorted(found.values(), key=lambda each: FLOATING_TIE not in each[0].name)


def closest(replay: Replay, found: list[Reading]) -> Reading:
    """Of the readings that differ: the one that agrees for longest, and then on most lines."""

    def lines_alike(reading: Reading) -> int:
        printout, done, alike = reading[0], 0, 0
        count = min(len(printout), 50)
        for _, weights in replay.lines(reading[1].schedule, count):
            ours = weights[: count - done, replay.setup.problem.shown_weights]
            alike += int(same_lines(printout, done, ours, printout.precision.usual).sum())
            if (done := done + len(ours)) == count:
                break
        return alike

    by_epoch = [(p, c) for p, c in found if counts_epochs(p) and "epoch" in c.schedule.words]
    found = by_epoch if max((c.same for _, c in found), default=0) < 4 and by_epoch else found
    longest = max(comparison.same for _, comparison in found)
    if longest <= 1:  # one line can agree by chance, and the first line can be the only wrong one
        return max(found, key=lambda reading: (lines_alike(reading), reading[1].same))
    return max((reading for reading in found if reading[1].same == longest), key=lines_alike)


def parting_step(ours: Replay, cause: Cause, last: int) -> int | None:
    """The first step after which the cause gives other weights. A line may cover many steps."""
    steps = np.arange(1, min(last, 100_000) + 1)
    if not len(steps) or BIAS_LAST in cause.options:
        return None
    a, b = (
        np.vstack([weights for _, weights in replay.at_steps(steps)])
        for replay in (ours, Replay(cause.setup, cause.writer))
    )
    differs = ~np.isclose(a, b, rtol=1e-9, atol=1e-12).all(axis=1)
    return int(differs.argmax()) + 1 if differs.any() else None


def described(schedule: Schedule) -> str:
    return f"after {schedule.words}{', with the start' if schedule.has_start else ''}"


def on_paper(weights: Floats) -> list[float]:
    return [number_on_paper(w) if np.isfinite(w) else w for w in weights.tolist()]


def difference(reading: Reading, **why: Any) -> Finding:
    printout, (schedule, same, step, expected, has_ended) = reading
    return Finding(
        False,
        len(printout),
        described(schedule),
        step,
        int(printout.lines[same]),
        on_paper(expected),
        printout.weights[same].tolist(),
        lines_before=same,
        has_ended=has_ended,
        **why,
    )


def check(
    experiment: Experiment,
    text: str,
    name: str,
    bias_last: bool = False,
    decimal: str | None = None,
) -> Finding:
    """`text` is what the program printed. It is only read, and never run."""
    if experiment.edits:
        raise InputError("This experiment has edits. To check a program, start from its data.")
    setup = experiment.setup
    readings = printouts(text, setup.problem, name, decimal)
    if bias_last and setup.settings.x0:
        readings = [printout.reordered(bias_last_order(setup)) for printout in readings]
    ours, found = Replay(setup), list[Reading]()
    for reading in comparisons(ours, readings):
        found.append(reading)
        if agreed := whole(iter([reading])):
            break
    if not agreed and len(readings[0]) == 1:
        endings = at_the_end(experiment, readings)
        agreed = whole(iter(endings))
        if not agreed and SUMMARY.search(text.lower()):  # it says that they are final
            return difference(endings[0])
    explained = [] if agreed else explanations(setup, readings)
    if agreed := agreed or (None if explained else whole(with_more_slack(ours, found, "loose"))):
        return Finding(True, len(agreed[0]), described(agreed[1].schedule), agreed[1].step)
    if not explained:
        is_close = whole(with_more_slack(ours, found, "carried"))
        why = {"cause": CARRIED, "slip": "rounding carried on"} if is_close else {}
        return difference(closest(ours, found), **why)
    cause, (printout, theirs) = explained[0]
    comparison = compare(ours, printout, theirs.schedule, printout.precision.usual)
    return difference(
        (printout, comparison),
        cause=in_words([cause for cause, _ in explained[:MOST_CAUSES]]),
        slip=cause.name,
        options=cause.options,
        parting=parting_step(ours, cause, comparison.step),
    )
