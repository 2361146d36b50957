"""When a run has ended, and why.

The judge looks only at a segment's marks, so its verdict does not depend on how it got there. Of a
rule that it does not know, it says only what it has observed.
"""

from dataclasses import replace
from math import log
from statistics import median

import numpy as np

from perceptron_lab.analysis.facts import is_small
from perceptron_lab.formulas.arithmetic import is_negligible
from perceptron_lab.rules.state import CLEAN, CYCLE, State
from perceptron_lab.run import advice, reasons
from perceptron_lab.run.best import best_seen
from perceptron_lab.run.goal import Ending, Goal
from perceptron_lab.run.segment import MARKS, Segment, pocket_cost, training_cost
from perceptron_lab.text import count
from perceptron_lab.work import Work

BUDGET = 4e9  # of work, for a run that is not told how far to go
# Progress is the share of the error that is left after the run has doubled in length.
LEVELLED_OFF = 0.98  # where the least error is not known
SLOW = 0.9  # where it is; then the budget decides
FASTEST_GAIN = 2.8  # each further doubling may gain this many times as much as the last did


class Judge:
    def __init__(self, segment: Segment) -> None:
        self.segment, self.problem, self.facts = segment, segment.problem, segment.facts
        self.learner = self.problem.learner
        self.seen = segment.start.step
        self.ending: Ending | None = None
        self.gaps: list[float] = []  # the error above the least, at each mark that ends an epoch
        self.budget = max(int(BUDGET / training_cost(self.problem)), self.problem.m)
        self.inseparable_asked = False
        self.goal = Goal(segment)

    def consider(self, state: State) -> Work[None]:
        """`state` must not lie beyond the next mark."""
        segment, settled, ending = self.segment, self.segment.settled, None
        if settled and settled.step <= state.step:
            ending = yield from self.verdict(settled)
        elif state.step == segment.next_mark(self.seen):
            over_budget = self.spent(state) >= self.budget
            if state.place == 0 or (over_budget and self.goal.kind == "no mistakes"):
                ending = yield from self.at_epoch_end(state)
            if not ending and over_budget:
                distance = yield from self.goal.distance(state)
                reason = yield from advice.over_budget(segment, state, distance)
                ending = Ending("limit", state.step, reason)
        self.ending = ending and (yield from self.with_best(ending))
        self.seen = state.step

    def at_epoch_end(self, state: State) -> Work[Ending | None]:
        if self.goal.kind == "no mistakes":
            return (yield from self.inseparable(state))
        now_and_then = len(self.gaps) % MARKS == 0 and len(self.gaps) > 4 * MARKS
        if ending := (yield from self.goal.reached(state, look_nearby=now_and_then)):
            return ending
        if self.goal.kind == "one pass":
            return Ending("limit", state.step, reasons.one_pass(self.segment, state))
        if self.goal.kind == "margin":
            return (yield from self.inseparable(state))
        least, error = (yield from self.goal.least()), (yield from self.goal.error(state))
        self.gaps.append(error - least if error > least else error)
        if self.has_stalled(state):
            distance = yield from self.goal.distance(state)
            reason = yield from advice.stalled(self.segment, state, distance)
            return Ending("stalled", state.step, reason)
        return None

    def as_asked(self, state: State) -> Work[Ending]:
        """The ending of a run that was told how far to go, with what is known by then."""
        segment, settled = self.segment, self.segment.settled
        if not self.problem.m:
            return Ending("limit", state.step, "There are no rows left to learn from.")
        if settled and state.step == segment.last:
            return (yield from self.verdict(settled))
        if ending := (yield from self.goal.reached(state)):
            return ending
        said, hopeless = [reasons.DONE, reasons.open_batch(segment, state)], False
        if settled and settled.verdict == CYCLE and settled.step <= state.step:
            said, hopeless = [*said, reasons.cycle(segment, settled)], True
        elif (
            self.goal.kind in ("no mistakes", "margin")
            and state.epochs_done
            and is_small(self.problem)
        ):
            found = yield from self.facts.separability.wait()
            hopeless = found.separable is False
            said.append(reasons.inseparable(found) if hopeless else "")
        elif self.goal.kind == "minimum" and state.step:
            distance = yield from self.goal.distance(state)
            said.append((yield from advice.unfinished(segment, state, distance)))
        ending = Ending("limit", state.step, " ".join(filter(None, said)))
        return (yield from self.with_best(ending)) if hopeless else ending

    def with_best(self, ending: Ending) -> Work[Ending]:
        failed = ending.status in ("cycle", "inseparable", "limit") and self.goal.kind != "one pass"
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
            return Ending("diverged", state.step, (yield from advice.diverged(segment)))
        if state.verdict == CLEAN:
            proven = self.goal.kind == "no mistakes" and self.problem.hyperparameters.margin >= 0
            if wrong := 0 if proven else self.goal.wrong(state):
                reason = f"Epoch {state.epoch:,} changed nothing, with {count(wrong, 'row')} wrong."
                return Ending("stalled", state.step, reason)
            return Ending("converged", state.step, reasons.clean_epoch(segment, state))
        if self.goal.kind != "no mistakes" and (ending := (yield from self.goal.reached(state))):
            return ending
        longest = self.problem.hyperparameters.alpha * self.problem.examples.reach.max()
        if self.goal.kind and is_negligible(longest / 10, abs(state.w).max()):
            return Ending("stalled", state.step, reasons.IMPERCEPTIBLE)
        return Ending("cycle", state.step, reasons.cycle(segment, state))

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
            return Ending("stalled", state.step, advice.NEGATIVE)
        return None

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
        doublings = (
            log(self.goal.near_enough() / now or 1e-300) / log(ratio) if ratio < 1 else np.inf
        )
        return ratio > SLOW and steps * (1 + doublings / FASTEST_GAIN) > self.budget
