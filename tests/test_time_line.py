"""The state at a step does not depend on how it was reached."""

import pytest
from command_line import start
from random_runs import random_run, whole_state

from perceptron_lab.errors import InputError
from perceptron_lab.experiment.edits import Edit
from perceptron_lab.run.run import Run
from perceptron_lab.run.segment import PER_DOUBLING, RECENT
from perceptron_lab.work import complete


@pytest.mark.parametrize("seed", range(60))
def test_going_stepping_and_stepping_back_agree(seed):
    made = random_run(seed)
    walker = Run(made.experiment)
    seen = {(0, 0): whole_state(walker)}
    for _ in range(made.state.step + made.applied):
        if whole_state(walker) != whole_state(made):
            complete(walker.forward())
            seen[walker.state.step, walker.applied] = whole_state(walker)
    assert whole_state(walker) == whole_state(made)

    while made.state.step or made.applied:
        complete(made.back())
        position, jumper = (made.state.step, made.applied), Run(made.experiment)
        complete(jumper.go(*position))
        assert whole_state(made) == whole_state(jumper)
        if not made.next_edit:  # going forward, a step and its edits are taken together
            assert whole_state(made) == seen[position]


def test_an_edit_takes_effect_and_stepping_back_undoes_it():
    run = start("and")
    complete(run.go(3))
    run.edit(Edit(3, "alpha", (0.5,)))
    complete(run.forward())
    assert run.state.w.tolist() == [-0.5, 0.5, 0.5]  # (−1, 0, 0) + 0.5·(1, 1, 1)
    complete(run.back())
    assert (run.state.step, run.setup.settings.alpha) == (3, 0.5)
    complete(run.back())
    assert (run.state.step, run.setup.settings.alpha) == (3, 1)


def test_an_edit_in_the_past_discards_later_ones():
    run = start("and")
    complete(run.go(6))
    run.edit(Edit(6, "delete", row=0))
    complete(run.go(2))
    run.edit(Edit(2, "alpha", (2.0,)))
    complete(run.go(9))
    assert ([edit.step for edit in run.edits], len(run.setup.data)) == ([2], 4)


def test_an_edit_to_the_data_begins_an_epoch_and_reopens_the_run():
    run = start("and")
    complete(run.finish())
    run.edit(Edit(24, "change", (0.0, 0.0, 1.0), 0))
    assert run.ending is None
    complete(run.forward())
    assert (run.step(25).row, run.state.epoch) == (0, 7)
    complete(run.finish())
    assert run.ending.status == "cycle"


def test_weights_typed_in_mid_epoch_are_not_called_converged_too_soon():
    run = start("and", weights="-3,2,1")
    complete(run.go(3))
    run.edit(Edit(3, "weights", (1.0, 1.0, 1.0)))  # right on the last row alone
    complete(run.go(4))
    assert run.ending is None


@pytest.mark.parametrize(
    "edit",
    [
        Edit(0, "alpha", (0.0,)),
        Edit(0, "alpha", (float("nan"),)),
        Edit(0, "weights", (1.0,)),
        Edit(0, "add", (1.0, 1e99, 0.0)),
        Edit(0, "delete", row=4),
    ],
)
def test_a_bad_edit_changes_nothing(edit):
    run = start("and")
    with pytest.raises(InputError):
        run.edit(edit)
    assert run.edits == ()


def test_on_to_each_update_and_epoch():
    run, stops = start("and"), []
    while complete(run.to_update()):
        stops.append(run.state.step)
    assert stops == [1, 4, 5, 6, 8, 10, 11, 12, 15, 16, 18]
    complete(run.to_epoch(run.state.epoch))
    assert run.state.step == 20


def test_checkpoints_stay_bounded_and_the_past_stays_near():
    run = start("sonar")
    complete(run.go(5_000_000))
    there = whole_state(run)
    for step in range(0, 5_000_000, 50_021):
        complete(run.go(step))
    complete(run.go(5_000_000))
    assert whole_state(run) == there
    assert len(run.segment.states) <= RECENT + PER_DOUBLING * (5_000_000).bit_length()
    assert run.is_near(4_999_999)
