"""When a run has ended, and why.

The judge looks only at a stretch's marks, so its verdict does not depend on how it got there.
"""

from dataclasses import dataclass
from math import log
from statistics import median

import numpy as np

from perceptron_lab.analysis.facts import is_small
from perceptron_lab.analysis.newton import minimum
from perceptron_lab.rules import hypothesis, loop, rule
from perceptron_lab.rules.problem import State
from perceptron_lab.run import reasons
from perceptron_lab.run.stretch import MARKS, Stretch, pocket_cost, step_cost
from perceptron_lab.work import Later, Work

BUDGET = 4e9  # of work, for a run that is not told how far to go
NEAR_CLASS = 0.1


@dataclass(frozen=True)
class Ending:
    status: str
    step: int
    reason: str


class Judge:
    def __init__(self, stretch: Stretch) -> None:
        self.stretch, self.problem, self.facts = stretch, stretch.problem, stretch.facts
        self.seen = stretch.start.step
        self.ending: Ending | None = None
        self.gaps: list[float] = []  # the error above the least, at each mark that ends an epoch
        self.budget = max(int(BUDGET / step_cost(self.problem)), self.problem.m)
        self.inseparable_asked = False

    def consider(self, state: State) -> Work[None]:
        """`state` must not lie beyond the next mark."""
        stretch, settled = self.stretch, self.stretch.settled
        if settled and settled.step <= state.step:
            self.ending = yield from self.verdict(settled)
        elif state.step == stretch.next_mark(self.seen):
            over_budget = self.spent(state) >= self.budget
            if self.problem.unit == rule.THRESHOLD and (state.place == 0 or over_budget):
                self.ending = yield from self.inseparable(state)
            elif state.place == 0:
                self.ending = yield from self.descent(state)
            if not self.ending and over_budget:
                reason = yield from reasons.over_budget(stretch, state)
                self.ending = Ending("limit", state.step, reason)
        self.seen = state.step

    def as_asked(self, state: State) -> Work[Ending]:
        """The ending of a run that was told how far to go."""
        if not self.problem.m:
            return Ending("limit", state.step, "There are no rows left to learn from.")
        if self.stretch.settled and state.step == self.stretch.last:
            return (yield from self.verdict(self.stretch.settled))
        ending = yield from self.success(state, (yield from self.error(state)))
        return ending or Ending("limit", state.step, "The steps that were asked for are done.")

    def spent(self, state: State) -> float:
        """Steps taken; or the pocket's passes over the data, as steps, if they cost more."""
        start, pocket = self.stretch.start, self.stretch.setup.settings.pocket
        each_update = pocket_cost(self.problem) / step_cost(self.problem) if pocket else 0
        return max(state.step - start.step, (state.updates - start.updates) * each_update)

    def verdict(self, state: State) -> Work[Ending]:
        if state.step == self.stretch.last:
            return Ending("diverged", state.step, (yield from reasons.diverged(self.stretch)))
        if state.verdict == loop.CLEAN:
            return Ending("converged", state.step, reasons.clean_epoch(state))
        if rule.negligible(
            self.problem.task.alpha * self.problem.task.reach.max() / 10, abs(state.w).max()
        ):
            return Ending("stalled", state.step, reasons.IMPERCEPTIBLE)
        return Ending("cycle", state.step, reasons.cycle(self.stretch, state))

    def inseparable(self, state: State) -> Work[Ending | None]:
        m, task = self.problem.m, self.problem.task
        fair = min(max(100_000 // m, 20), 1000) * m * (10 if task.decay else 1)
        if self.inseparable_asked or self.spent(state) < min(fair, self.budget):
            return None
        found = yield from self.facts.separability.wait()
        self.inseparable_asked = True
        if found.separable is False:
            return Ending("inseparable", state.step, reasons.inseparable(self.stretch, found))
        if task.alpha < 0:
            return Ending("stalled", state.step, reasons.NEGATIVE)
        return None

    def error(self, state: State) -> Work[float]:
        quick = self.problem.m * len(state.w) < 500_000
        return Later(lambda: hypothesis.error(self.problem, state.w), quick).wait()

    def goal(self) -> float:
        """How near to the least error is near enough."""
        F = self.problem.F
        size = F.var(axis=0).sum() if np.ptp(F, axis=0).any() else (F**2).mean() or 1
        return float(self.stretch.setup.settings.tolerance * size)

    def least(self) -> Work[float]:
        """The least error that there is, as far as is known."""
        if self.problem.layers is None and self.problem.unit == rule.LINEAR:
            return (yield from self.facts.least_squares.wait()).error
        if self.problem.layers is None and (found := (yield from self.facts.minimum.wait())):
            return found.error
        return 0.0

    def success(self, state: State, error: float) -> Work[Ending | None]:
        problem = self.problem
        if problem.unit == rule.THRESHOLD:
            return None if error else Ending("converged", state.step, "Every example is right.")
        classes = problem.unit == rule.SIGMOID and bool(((problem.F == 0) | (problem.F == 1)).all())
        if classes and error < 1.1 * NEAR_CLASS * problem.F.shape[1]:
            h = hypothesis.activate(rule.SIGMOID, hypothesis.sums(problem, state.w, problem.X))
            if np.abs(h - problem.F.T).max() <= NEAR_CLASS:
                return Ending("classified", state.step, "Every h is within 0.1 of its class.")
        least = yield from self.least()
        if self.is_other_minimum_likely(error, least):
            found = yield from Later(lambda: minimum(problem, state.w), is_small(problem)).wait()
            least = found.error if found else -np.inf
        # With classes, an error near 0 is no minimum: it can still fall.
        if (least or not classes) and error - least - self.entropy() <= self.goal():
            return Ending("converged", state.step, reasons.at_minimum(self.stretch))
        return None

    def is_other_minimum_likely(self, error: float, least: float) -> bool:
        """A sigmoid's squared error can have several minima. Look if it rests, or is below ours."""
        problem = self.problem
        if problem.layers or problem.unit != rule.SIGMOID or problem.task.log_loss:
            return False
        resting = len(self.gaps) % MARKS == 0 and len(self.gaps) > 4 * MARKS
        return resting or error < least

    def entropy(self) -> float:
        """A network's log loss cannot fall below this, when targets lie between 0 and 1."""
        if not (self.problem.layers and self.problem.task.log_loss):
            return 0.0
        p = np.clip([self.problem.F, 1 - self.problem.F], 1e-300, 1)
        return float(-(p * np.log(p)).sum() / self.problem.m)

    def descent(self, state: State) -> Work[Ending | None]:
        error = yield from self.error(state)
        if ending := (yield from self.success(state, error)):
            return ending
        least = yield from self.least()
        self.gaps.append(error - least if error > least else error)
        if self.has_stalled(state):
            return Ending("stalled", state.step, (yield from reasons.stalled(self.stretch, state)))
        return None

    def has_stalled(self, state: State) -> bool:
        """Whether the last doubling of the run did so little that the budget cannot suffice."""
        task, steps = self.problem.task, state.step - self.stretch.start.step
        patience = self.budget // 3 if self.problem.layers else 20_000
        patience = max(patience, self.budget // 16 if task.decay else 0)
        decay_to_come = state.updates < 8 * task.decay < self.budget / task.batch
        if len(self.gaps) < 3 * MARKS or steps < patience or decay_to_come:
            return False
        now, then = median(self.gaps[-MARKS:]), median(self.gaps[-2 * MARKS : -MARKS])
        if not now or not then:
            return True
        ratio = now / then
        if ratio > 1 and self.problem.unit == rule.LINEAR and not self.problem.layers:
            lately = np.array(self.gaps[-2 * MARKS :])
            rising = all(np.diff(lately) > 1e-9 * lately[1:])
            if ratio > 100 or (rising and (ratio > 1.001 or now > self.gaps[0])):
                return False  # it is diverging, however slowly
        if self.problem.layers:
            return 0.98 < ratio < 2
        doublings_needed = log(self.goal() / now or 1e-300) / log(ratio) if ratio < 1 else np.inf
        return ratio > 0.9 and steps * (1 + doublings_needed / 2.8) > self.budget
