"""What a run is heading for, and whether it has got there."""

from dataclasses import dataclass

import numpy as np

from perceptron_lab.analysis.facts import is_small
from perceptron_lab.analysis.newton import can_search, minimum, objective
from perceptron_lab.formulas.arithmetic import ROUNDING
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.state import State
from perceptron_lab.run import reasons
from perceptron_lab.run.best import Best
from perceptron_lab.run.segment import Segment
from perceptron_lab.text import number
from perceptron_lab.work import Background, Work

NEAR_CLASS = 0.1  # a sigmoid never reaches its labels, so an h this near to one counts
CLOSE_FIT = 1e4  # so that by default descent ends within 1% of the least error


@dataclass(frozen=True)
class Ending:
    """How and when a run ended, with a sentence or two for the user."""

    status: str
    step: int
    reason: str
    best: Best | None = None  # of a perceptron that did not converge


class Goal:
    """Measures a state against what its rule is meant to reach."""

    def __init__(self, segment: Segment) -> None:
        self.segment, self.problem, self.facts = segment, segment.problem, segment.facts
        self.learner = learner = self.problem.learner
        self.kind = "minimum" if learner.penalties else learner.goal  # None for an unknown rule
        like_perceptron = learner.takes_fixed_steps or learner.counts_mistakes
        self.seeks_no_mistakes = like_perceptron and not learner.penalties

    def reached(self, state: State, look_nearby: bool = False) -> Work[Ending | None]:
        """The ending, if the goal is reached. `look_nearby` also seeks a local minimum."""
        problem, learner = self.problem, self.learner
        if learner.is_surface:
            return self.on_level_ground(state)
        if self.seeks_no_mistakes:
            return self.all_right(state)
        error = yield from self.error(state)
        labels = (problem.hyperparameters.low, 1)
        nears_labels = learner.is_bounded and bool(np.isin(problem.F, labels).all())
        may_be_near = error < 1.1 * NEAR_CLASS * problem.F.shape[1]  # −log(0.9) is 0.105
        if nears_labels and may_be_near and not learner.penalties:
            h = hypothesis.outputs(problem, hypothesis.sums(problem, state.w, problem.X))
            if np.abs(h - problem.F.T).max() <= NEAR_CLASS:
                return Ending("classified", state.step, "Every h is within 0.1 of its class.")
        least = yield from self.least()
        if self.may_have_other_minima and (look_nearby or error < least):
            search = Background(lambda: minimum(problem, state.w), is_small(problem))
            found = yield from search.wait()
            least = found.error if found else -np.inf
        # With no minimum known, an error near 0 is the goal, unless it could fall further.
        may_fall = nears_labels or learner.counts_mistakes or error < 0
        if (least or not may_fall) and error - least - self.entropy() <= self.near_enough(least):
            return Ending("converged", state.step, reasons.at_minimum(self.segment, bool(least)))
        return None

    def all_right(self, state: State) -> Ending | None:
        """The ending of a perceptron or its like, if no example would change its weights."""
        problem = self.problem
        if not self.segment.setup.data.classes or self.wrong(state):
            return None
        if self.kind is None:
            return Ending("classified", state.step, "Every example is right.")
        if self.kind == "one pass":
            return Ending("converged", state.step, "Every example is right.")
        z = hypothesis.sums(problem, state.w, problem.X)
        if self.kind == "margin":
            reached = (z * problem.F.T).min() >= 1 - self.segment.setup.settings.tolerance
            return Ending("converged", state.step, reasons.MARGIN_MET) if reached else None
        if hypothesis.of_examples(problem, self.learner.delta, z, problem.F.T).any():
            return None  # some are within the margin
        return Ending("converged", state.step, "Every example is right.")

    def on_level_ground(self, state: State) -> Ending | None:
        """The ending on a surface, if its gradient is tiny beside that at the start."""
        now = hypothesis.surface_push(self.problem, state.w)
        first = hypothesis.surface_push(self.problem, self.segment.start.w)
        tolerance = self.segment.setup.settings.tolerance
        if np.abs(now).max() <= tolerance * min(np.abs(first).max(), 1):
            return Ending("converged", state.step, "The gradient is within tolerance of 0.")
        return None

    def wrong(self, state: State) -> int:
        if not self.segment.setup.data.classes:
            return 0
        return hypothesis.count_wrong(self.problem, state.w, self.problem.X, self.problem.F)

    def error(self, state: State) -> Work[float]:
        """The error that descent brings down, with any penalty."""
        quick = self.problem.m * len(state.w) < 500_000
        return Background(lambda: objective(self.problem, state.w), quick).wait()

    def least(self) -> Work[float]:
        """The least error that there is, or 0 if that is not known."""
        learner = self.learner
        if learner.is_least_squares and not learner.penalties:
            fit = yield from self.facts.least_squares.wait()
            return fit.error * (learner.loss_slope or 2) / 2  # a typed loss may be a multiple
        found = (yield from self.facts.minimum.wait()) if can_search(self.problem) else None
        return found.error if found else 0.0

    def near_enough(self, least: float = 0.0) -> float:
        """How far above the least error a run may end. In a close fit, that error is the scale."""
        F = self.problem.F
        size = float(F.var(axis=0).sum() if np.ptp(F, axis=0).any() else (F**2).mean() or 1)
        if least > ROUNDING * size:
            size = min(size, CLOSE_FIT * least)
        return self.segment.setup.settings.tolerance * size

    def distance(self, state: State) -> Work[str]:
        """How far a descent is from its minimum, where that is known."""
        least = 0.0 if self.seeks_no_mistakes else (yield from self.least())
        if not least:
            return ""
        error = yield from self.error(state)
        name = "With its penalty the loss" if self.learner.penalties else "The error"
        return (
            f" {name} is {number(error, 4)}, which is {number(error - least, 2)} above the least."
        )

    def entropy(self) -> float:
        """A network's log loss cannot fall below this, when targets lie between 0 and 1."""
        learner = self.learner
        if not (learner.layout.is_network and learner.has_log_loss):
            return 0.0
        p = np.clip([self.problem.F, 1 - self.problem.F], 1e-300, 1)
        return float(-(p * np.log(p)).sum() / self.problem.m)

    @property
    def may_have_other_minima(self) -> bool:
        learner = self.learner
        convex = learner.rule and (learner.has_plain_delta or learner.takes_fixed_steps)
        return not convex and can_search(self.problem)
