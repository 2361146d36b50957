"""When a printout's lines may have been printed: after each step, update, batch or epoch."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Ints
from perceptron_lab.checking.printout import Numbering, Printout
from perceptron_lab.rules.problem import Problem

MOST_STEPS = 10**9  # that a printout's own numbering is believed to span


class Schedule(NamedTuple):
    """The steps after which a program printed its weights."""

    occasion: str  # such as "each epoch"
    has_start: bool  # the first line has the start weights
    steps: Ints | None  # for each line but the start; None for a line after each update

    @property
    def is_by_epoch(self) -> bool:
        return "epoch" in self.occasion

    def __str__(self) -> str:
        return f"after {self.occasion}{', with the start' if self.has_start else ''}"


def counts_epochs(printout: Printout) -> bool:
    """Whether each line says that it is of another epoch."""
    numbering = printout.numbering
    if not numbering or not ("epoch" in numbering.label or "pass" in numbering.label):
        return False
    return not (np.diff(numbering.numbers) <= 0).any()


def numbered_schedules(numbering: Numbering, problem: Problem) -> Iterator[Schedule]:
    """Yield the schedules of lines whose numbers skip, as in “epoch 100”, “epoch 200”."""
    has_start = bool(np.isnan(numbering.numbers[0]))
    numbers = numbering.numbers[1:] if has_start else numbering.numbers
    if not len(numbers) or not np.isfinite(numbers).all() or (numbers % 1).any():
        return
    gaps = np.diff(numbers)
    skips_nothing = numbers[0] <= 1 and (gaps == 1).all()
    if numbers[0] < 0 or (gaps <= 0).any() or skips_nothing:
        return
    units = [("step", 1), ("epoch", problem.m)]
    if problem.hyperparameters.batch >= problem.m:  # where only an epoch changes anything
        units.reverse()
    offsets = (1, 0) if numbers[0] == 0 else (0, 1)  # the program may count from 0 or from 1
    for noun, size in units:
        if numbers[-1] * size <= MOST_STEPS:
            for offset in offsets:
                steps = (numbers.astype(np.int64) + offset) * size
                yield Schedule(f"each {noun} that is numbered", has_start, steps)


def regular_schedules(lines: int, problem: Problem) -> Iterator[Schedule]:
    """Yield the schedules that skip nothing, each without the start weights and with them."""
    m, batch, line = problem.m, problem.hyperparameters.batch, np.arange(lines)
    occasions: dict[str, Ints | None] = {"each step": line + 1} if batch == 1 else {}
    occasions["each update"] = None
    if 1 < batch < m:
        epoch, batch_in_epoch = np.divmod(line, -(-m // batch))
        occasions["each batch"] = epoch * m + np.minimum((batch_in_epoch + 1) * batch, m)
    if m > 1:
        occasions["each epoch"] = (line + 1) * m
    if batch > 1:  # last, since few programs print in the middle of a batch
        occasions["each step"] = line + 1
    for occasion, steps in occasions.items():
        yield Schedule(occasion, False, steps)
        yield Schedule(occasion, True, steps)


def schedules(printout: Printout, problem: Problem) -> list[Schedule]:
    """List every schedule that the printout may have, the likeliest first."""
    found = list(numbered_schedules(printout.numbering, problem)) if printout.numbering else []
    found += regular_schedules(len(printout), problem)
    if counts_epochs(printout):
        found.sort(key=lambda schedule: not schedule.is_by_epoch)
    return found
