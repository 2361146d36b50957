"""When a run has ended, and why.

The judge looks only at a segment's marks, so its verdict does not depend on how it got there. Of a
rule that it does not know, it says only what it has observed.
"""

from dataclasses import dataclass, replace
from math import log
from statistics import median

import numpy as np

from perceptron_lab.analysis.facts import is_small
from perceptron_lab.analysis.newton import can_search, minimum, objective
from perceptron_lab.formulas.arithmetic import is_negligible
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.state import CLEAN, CYCLE, State
from perceptron_lab.run import reasons
from perceptron_lab.run.best import Best, best_seen
from perceptron_lab.run.segment import MARKS, Segment, pocket_cost, training_cost
from perceptron_lab.text import count, number
from perceptron_lab.work import Background, Work

BUDGET = 4e9  # of work, for a run that is not told how far to go
NEAR_CLASS = 0.1
CLOSE_FIT = 1e4  # so that by default descent ends within 1% of the least error
# Progress is the share of the error that is left after the run has doubled in length.
LEVELLED_OFF = 0.98  # where the least error is not known
SLOW = 0.9  # where it is; then the budget decides
FASTEST_GAIN = 2.8  # each further doubling may gain this many times as much as the last did


@dataclass(frozen=True)
class Ending:
    status: str
    step: int
    reason: str
    best: Best | None = None  # of a perceptron that did not converge


class Judge:
    def __init__(self, segment: Segment) -> None:
        self.segment, self.problem, self.facts = segment, segment.problem, segment.facts
        self.learner = self.problem.learner
        self.seen = segment.start.step
        self.ending: Ending | None = None
        self.gaps: list[float] = []  # the error above the least, at each mark that ends an epoch
        self.budget = max(int(BUDGET / training_cost(self.problem)), self.problem.m)
        self.inseparable_asked = False
        self.goal = "minimum" if self.learner.penalties else self.learner.goal
        like_perceptron = self.learner.takes_fixed_steps or self.learner.counts_mistakes
        self.seeks_no_mistakes = like_perceptron and not self.learner.penalties

    def consider(self, state: State) -> Work[None]:
        """`state` must not lie beyond the next mark."""
        segment, settled, ending = self.segment, self.segment.settled, None
        if settled and settled.step <= state.step:
            ending = yield from self.verdict(settled)
        elif state.step == segment.next_mark(self.seen):
            over_budget = self.spent(state) >= self.budget
            if state.place == 0 or (over_budget and self.goal == "no mistakes"):
                ending = yield from self.at_epoch_end(state)
            if not ending and over_budget:
                reason = yield from reasons.over_budget(
                    segment, state, (yield from self.distance(state))
                )
                ending = Ending("limit", state.step, reason)
        self.ending = ending and (yield from self.with_best(ending))
        self.seen = state.step

    def at_epoch_end(self, state: State) -> Work[Ending | None]:
        if self.goal == "no mistakes":
            return (yield from self.inseparable(state))
        if ending := (yield from self.success(state)):
            return ending
        if self.goal == "one pass":
            return Ending("limit", state.step, reasons.one_pass(self.segment, state))
        if self.goal == "margin":
            return (yield from self.inseparable(state))
        least, error = (yield from self.least()), (yield from self.error(state))
        self.gaps.append(error - least if error > least else error)
        if self.has_stalled(state):
            reason = yield from reasons.stalled(
                self.segment, state, (yield from self.distance(state))
            )
            return Ending("stalled", state.step, reason)
        return None

    def as_asked(self, state: State) -> Work[Ending]:
        """The ending of a run that was told how far to go, with what is known by then."""
        segment, settled = self.segment, self.segment.settled
        if not self.problem.m:
            return Ending("limit", state.step, "There are no rows left to learn from.")
        if settled and state.step == segment.last:
            return (yield from self.verdict(settled))
        if ending := (yield from self.success(state)):
            return ending
        said, hopeless = [reasons.DONE, reasons.open_batch(segment, state)], False
        if settled and settled.verdict == CYCLE and settled.step <= state.step:
            said, hopeless = [*said, reasons.cycle(segment, settled)], True
        elif (
            self.goal in ("no mistakes", "margin") and state.epochs_done and is_small(self.problem)
        ):
            found = yield from self.facts.separability.wait()
            hopeless = found.separable is False
            said.append(reasons.inseparable(found) if hopeless else "")
        elif self.goal == "minimum" and state.step:
            said.append(
                (yield from reasons.unfinished(segment, state, (yield from self.distance(state))))
            )
        ending = Ending("limit", state.step, " ".join(filter(None, said)))
        return (yield from self.with_best(ending)) if hopeless else ending

    def with_best(self, ending: Ending) -> Work[Ending]:
        failed = ending.status in ("cycle", "inseparable", "limit") and self.goal != "one pass"
        if not (failed and self.learner.counts_mistakes):
            return ending
        best = yield from best_seen(self.segment, ending.step)
        return replace(ending, best=best)

    def spent(self, state: State) -> float:
        """Steps taken; or the pocket's passes over the data, as steps, if they cost more."""
        start, pocket = self.segment.start, self.segment.setup.settings.pocket
        each_update = pocket_cost(self.problem) / training_cost(self.problem) if pocket else 0
        return max(state.step - start.step, (state.updates - start.updates) * each_update)

    def verdict(self, state: State) -> Work[Ending]:
        """For a state at which the loop itself stopped."""
        segment = self.segment
        if state.step == segment.last:
            return Ending("diverged", state.step, (yield from reasons.diverged(segment)))
        if state.verdict == CLEAN:
            proven = self.goal == "no mistakes" and self.problem.hyperparameters.margin >= 0
            if wrong := 0 if proven else self.wrong(state):
                reason = f"Epoch {state.epoch:,} changed nothing, with {count(wrong, 'row')} wrong."
                return Ending("stalled", state.step, reason)
            return Ending("converged", state.step, reasons.clean_epoch(segment, state))
        if self.goal != "no mistakes" and (ending := (yield from self.success(state))):
            return ending
        longest = self.problem.hyperparameters.alpha * self.problem.examples.reach.max()
        if self.goal and is_negligible(longest / 10, abs(state.w).max()):
            return Ending("stalled", state.step, reasons.IMPERCEPTIBLE)
        return Ending("cycle", state.step, reasons.cycle(segment, state))

    def wrong(self, state: State) -> int:
        if not self.segment.setup.data.classes:
            return 0
        return hypothesis.count_wrong(self.problem, state.w, self.problem.X, self.problem.F)

    def inseparable(self, state: State) -> Work[Ending | None]:
        m, given = self.problem.m, self.problem.hyperparameters
        fair = min(max(100_000 // m, 20), 1000) * m * (10 if given.decay else 1)
        if self.inseparable_asked or self.spent(state) < min(fair, self.budget):
            return None
        found = yield from self.facts.separability.wait()
        self.inseparable_asked = True
        if found.separable is False:
            return Ending("inseparable", state.step, reasons.inseparable(found))
        if given.alpha < 0:
            return Ending("stalled", state.step, reasons.NEGATIVE)
        return None

    def error(self, state: State) -> Work[float]:
        quick = self.problem.m * len(state.w) < 500_000
        return Background(lambda: objective(self.problem, state.w), quick).wait()

    def near_enough(self, least: float = 0.0) -> float:
        """To the least error. Where a fit is very close, that error itself sets the scale."""
        F = self.problem.F
        size = F.var(axis=0).sum() if np.ptp(F, axis=0).any() else (F**2).mean() or 1
        size = min(size, CLOSE_FIT * least) if least > 1e-12 * size else size
        return float(self.segment.setup.settings.tolerance * size)

    def least(self) -> Work[float]:
        """The least error that there is, or 0 if that is not known."""
        learner = self.learner
        if learner.is_least_squares and not learner.penalties:
            # A typed loss may be a multiple of the squared error.
            return (
                (yield from self.facts.least_squares.wait()).error * (learner.loss_slope or 2) / 2
            )
        found = (yield from self.facts.minimum.wait()) if can_search(self.problem) else None
        return found.error if found else 0.0

    def distance(self, state: State) -> Work[str]:
        """How far a descent is from its minimum, where that is known."""
        if self.seeks_no_mistakes:
            return ""
        if not (least := (yield from self.least())):
            return ""
        error = yield from self.error(state)
        name = "With its penalty the loss" if self.learner.penalties else "The error"
        return (
            f" {name} is {number(error, 4)}, which is {number(error - least, 2)} above the least."
        )

    def success(self, state: State) -> Work[Ending | None]:
        problem, learner = self.problem, self.learner
        if learner.is_surface:
            return self.on_level_ground(state)
        if self.seeks_no_mistakes:
            return self.all_right(state)
        error, labels = (yield from self.error(state)), (problem.hyperparameters.low, 1)
        nears_labels = learner.is_bounded and bool(np.isin(problem.F, labels).all())
        if nears_labels and not learner.penalties and error < 1.1 * NEAR_CLASS * problem.F.shape[1]:
            h = hypothesis.outputs(problem, hypothesis.sums(problem, state.w, problem.X))
            if np.abs(h - problem.F.T).max() <= NEAR_CLASS:
                return Ending("classified", state.step, "Every h is within 0.1 of its class.")
        least = yield from self.least()
        if self.is_other_minimum_likely(error, least):
            found = yield from Background(
                lambda: minimum(problem, state.w), is_small(problem)
            ).wait()
            least = found.error if found else -np.inf
        # With no minimum known, an error near 0 is the goal, unless it could fall further.
        may_fall = nears_labels or learner.counts_mistakes or error < 0
        if (least or not may_fall) and error - least - self.entropy() <= self.near_enough(least):
            return Ending("converged", state.step, reasons.at_minimum(self.segment, bool(least)))
        return None

    def all_right(self, state: State) -> Ending | None:
        """For a perceptron, and its like."""
        problem = self.problem
        if not self.segment.setup.data.classes or self.wrong(state):
            return None
        if self.goal is None:
            return Ending("classified", state.step, "Every example is right.")
        if self.goal == "one pass":
            return Ending("converged", state.step, "Every example is right.")
        z = hypothesis.sums(problem, state.w, problem.X)
        if self.goal == "margin":
            reached = (z * problem.F.T).min() >= 1 - self.segment.setup.settings.tolerance
            return Ending("converged", state.step, reasons.MARGIN_MET) if reached else None
        if hypothesis.of_examples(problem, self.learner.delta, z, problem.F.T).any():
            return None  # some are within the margin
        return Ending("converged", state.step, "Every example is right.")

    def on_level_ground(self, state: State) -> Ending | None:
        """A surface's gradient has all but vanished, beside that at the start."""
        now, first = (
            hypothesis.surface_push(self.problem, s.w) for s in (state, self.segment.start)
        )
        tolerance = self.segment.setup.settings.tolerance
        if np.abs(now).max() <= tolerance * min(np.abs(first).max(), 1):
            return Ending("converged", state.step, "The gradient is within tolerance of 0.")
        return None

    def is_other_minimum_likely(self, error: float, least: float) -> bool:
        """Some losses have several minima. Look for another if it rests, or is below ours."""
        learner = self.learner
        convex = learner.rule and (learner.has_plain_delta or learner.takes_fixed_steps)
        if convex or not can_search(self.problem):
            return False
        resting = len(self.gaps) % MARKS == 0 and len(self.gaps) > 4 * MARKS
        return resting or error < least

    def entropy(self) -> float:
        """A network's log loss cannot fall below this, when targets lie between 0 and 1."""
        learner = self.learner
        if not (
            learner.layout.is_network and learner.gives_probability and learner.has_plain_delta
        ):
            return 0.0
        p = np.clip([self.problem.F, 1 - self.problem.F], 1e-300, 1)
        return float(-(p * np.log(p)).sum() / self.problem.m)

    def has_stalled(self, state: State) -> bool:
        """Whether the last doubling of the run did so little that the budget cannot suffice."""
        learner, given = self.learner, self.problem.hyperparameters
        steps, is_network = state.step - self.segment.start.step, learner.layout.is_network
        patience = self.budget // 3 if is_network else 20_000
        patience = max(patience, self.budget // 16 if given.decay else 0)
        decay_to_come = state.updates < 8 * given.decay < self.budget / given.batch
        if len(self.gaps) < 3 * MARKS or steps < patience or decay_to_come:
            return False
        now, then = median(self.gaps[-MARKS:]), median(self.gaps[-2 * MARKS : -MARKS])
        if not now or not then:
            return True
        ratio = now / then
        if ratio > 1 and not learner.is_bounded and not is_network:
            lately = np.abs(self.gaps[-2 * MARKS :])
            rising = all(np.diff(lately) > 1e-9 * lately[1:])
            if ratio > 100 or (rising and (ratio > 1.001 or now > self.gaps[0])):
                return False  # it is diverging, however slowly
        if is_network or learner.is_surface or now < 0 or ratio <= 0:
            return LEVELLED_OFF < ratio < 2
        doublings = log(self.near_enough() / now or 1e-300) / log(ratio) if ratio < 1 else np.inf
        return ratio > SLOW and steps * (1 + doublings / FASTEST_GAIN) > self.budget
