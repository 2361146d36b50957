"""A position on an experiment's time line, and the ways to move it.

The position is a step and a number of edits. Arriving at a step makes the edits that belong to
it; stepping back undoes them one at a time.
"""

from bisect import bisect_left, bisect_right
from copy import copy
from dataclasses import replace
from functools import lru_cache

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.edits import Edit
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules.state import OPEN, State
from perceptron_lab.run.goal import Ending
from perceptron_lab.run.judge import Judge
from perceptron_lab.run.segment import Segment, after_edit
from perceptron_lab.run.step import Step, take_step
from perceptron_lab.work import Work


class Run:
    """`state` is where it stands, after the first `applied` of the experiment's edits."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        first = Segment(experiment.setup, experiment.setup.start)
        self.judges = [Judge(first)]  # one for each segment reached so far
        self.applied, self.state = 0, first.start
        self.take_step = lru_cache(maxsize=256)(take_step)

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self.experiment.edits

    @property
    def judge(self) -> Judge:
        return self.judges[self.applied]

    @property
    def segment(self) -> Segment:
        return self.judge.segment

    @property
    def setup(self) -> Setup:
        return self.segment.setup

    @property
    def ending(self) -> Ending | None:
        """How the run ended, if that was at or before this step."""
        ending = self.judge.ending
        return ending if ending and ending.step <= self.state.step else None

    @property
    def last_edit(self) -> Edit | None:
        """The edit just made, if no step has followed it."""
        edit = self.edits[self.applied - 1] if self.applied else None
        return edit if edit and edit.step == self.state.step else None

    @property
    def next_edit(self) -> Edit | None:
        """The edit that was undone, and comes before the next step."""
        edit = self.edits[self.applied] if self.applied < len(self.edits) else None
        return edit if edit and edit.step == self.state.step else None

    def copy(self) -> Run:
        """A run at the same place, which later moves and edits of this one will not change."""
        twin = copy(self)
        twin.judges = list(self.judges)
        return twin

    def segment_of(self, number: int) -> Segment:
        """The segment in which this step is taken."""
        k = bisect_left(self.edits, number, key=lambda edit: edit.step)
        return self.judges[min(k, len(self.judges) - 1)].segment

    def step(self, number: int) -> Step | None:
        """Any step up to the next one. It is replayed, so ask `is_near` first if time matters."""
        return self.take_step(self.segment_of(number), number) if number > 0 else None

    def is_near(self, number: int) -> bool:
        return number < 1 or self.segment_of(number).is_near(number - 1)

    def go(
        self, step: int, applied: int | None = None, *, to_end: bool = False, judged: bool = True
    ) -> Work[None]:
        """Go to a step, or as near as can be, with so many edits made (by default, all so far).

        With `to_end`, stop if the run ends on the way. Unless it is `judged`, no ending is sought.
        """
        if applied is None:
            applied = bisect_right(self.edits, step, key=lambda edit: edit.step)
        started_at = self.state.step if self.applied == applied else -1
        while len(self.judges) <= applied:
            k = len(self.judges) - 1
            state = yield from self.travel(k, self.edits[k].step)
            if state.step < self.edits[k].step:  # it diverged first
                applied = k
                break
            self.judges.append(Judge(after_edit(self.judges[k].segment, state, self.edits[k])))

        judge = self.judges[applied]
        while judged and not judge.ending and judge.seen < step and judge.problem.m:
            checkpoint = min(step, judge.segment.next_checkpoint(judge.seen))
            state = yield from self.travel(applied, checkpoint, to_verdict=True)
            yield from judge.consider(state)
        if (
            to_end
            and judge.ending
            and applied == len(self.edits)
            and judge.ending.step > started_at
        ):
            step = min(step, judge.ending.step)
        state = yield from self.travel(applied, step)
        self.applied, self.state = applied, state

    def travel(self, k: int, step: int, to_verdict: bool = False) -> Work[State]:
        """Move along one segment. The position follows if that takes it forward."""
        for state in self.judges[k].segment.states_to(step):
            if (k, state.step) > (self.applied, self.state.step):
                self.applied, self.state = k, state
            if state.step == step or (to_verdict and state.verdict != OPEN):
                break
            yield
        return state

    def forward(self) -> Work[None]:
        if self.next_edit:
            return self.go(self.state.step, self.applied + 1)
        return self.go(self.state.step + 1)

    def back(self) -> Work[None]:
        if self.last_edit:
            return self.go(self.state.step, self.applied - 1)
        return self.go(max(self.state.step - 1, 0))

    def finish(self) -> Work[None]:
        return self.go(limits.STEPS, to_end=True)

    def to_epoch(self, epochs: int, *, judged: bool = True) -> Work[None]:
        """Go on to the end of this epoch."""
        while True:
            state = self.state
            left = (epochs - state.epochs_done) * self.setup.problem.m - state.place
            end, applied = min(state.step + max(left, 0), limits.STEPS), self.applied
            edit = self.edits[applied] if applied < len(self.edits) else None
            if edit is None or edit.step > end:
                return (yield from self.go(end, judged=judged))
            yield from self.go(edit.step, judged=judged)
            if self.applied == applied:
                return None

    def to_update(self) -> Work[bool]:
        """Go on to the next update or edit. If a whole epoch brings neither, stay and say so."""
        segment, start = self.segment, self.state
        furthest = start.step + 2 * segment.problem.m
        if upcoming := self.edits[self.applied : self.applied + 1]:
            furthest = upcoming[0].step
        # Double the span until it holds an update, and then halve it.
        quiet, span = start.step, 1  # there is no update up to this step
        moved = None  # there is one by this step
        while quiet < furthest and moved != quiet + 1:
            probe = min(quiet + span, furthest) if moved is None else (quiet + moved) // 2
            for _ in segment.states_to(probe):
                yield
            state = segment.nearest(probe)
            if state.updates > start.updates or state.step < probe:
                moved = probe
            else:
                quiet, span = probe, 2 * span
        if moved or upcoming:
            yield from self.go(moved or furthest)
        return bool(moved or upcoming)

    def edit(self, edit: Edit, *, amend: bool = False) -> None:
        """Make an edit here, and forget any later ones. With `amend`, it replaces the last."""
        kept = self.applied - 1 if amend else self.applied
        if kept >= limits.EDITS:
            raise InputError(f"A run can hold {limits.EDITS:,} edits. Change a setting to go on.")
        before = self.judges[kept].segment
        segment = after_edit(before, before.at(edit.step), edit)
        self.experiment = replace(self.experiment, edits=(*self.edits[:kept], edit))
        self.judges[kept + 1 :] = [Judge(segment)]
        self.applied, self.state = kept + 1, segment.start
