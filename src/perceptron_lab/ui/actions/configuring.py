"""Changing the settings for the same data. The run starts again, and edited points stay."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from perceptron_lab.errors import InputError
from perceptron_lab.experiment.changing import (
    change_settings,
    displaced_by,
    replace_settings,
    with_typed_start,
)
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.experiment.options import GENERATING, Asked
from perceptron_lab.experiment.settings import ALL
from perceptron_lab.run.run import Run
from perceptron_lab.saved.loading import Opened
from perceptron_lab.ui.actions.switching import QUICK, prepare_then, show
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import Work

LEARNERS: dict[str, Asked] = {
    "perceptron": {"rule": "perceptron"},
    "batch gradient descent": {"rule": "linear", "batch": ALL},
    "stochastic gradient descent": {"rule": "linear", "batch": 1, "order": "shuffled"},
    "sigmoid unit": {"rule": "sigmoid"},
    "multilayer network": {"rule": "network"},
}
# The settings that stay when the learner changes. An α that suits one may not suit another.
KEPT = (
    "target", "features", "positive", "classes", "scale", "test", "seed", *GENERATING, "weights",
    "x0",
)  # fmt: skip
# The settings that go back to their defaults when the target changes.
FOLLOW_THE_TARGET = ("features", "positive", "classes", "labels", "weights", "rule")


def with_setting(asked: Asked, name: str, value: Any) -> Asked:
    """Return the settings with one changed, and without those that it displaces.

    None stands for its default.
    """
    dropped = (name, *(FOLLOW_THE_TARGET if name == "target" else displaced_by(name, value)))
    kept = {key: old for key, old in asked.items() if key not in dropped}
    return kept if value is None else kept | {name: value}


def present_experiment(run: Run) -> Experiment:
    """Return the experiment without edits that have just been undone. Those at later steps stay."""
    are_undone = all(edit.step == run.state.step for edit in run.edits[run.applied :])
    edits = run.edits[: run.applied] if are_undone else run.edits
    return with_typed_start(replace(run.experiment, edits=edits))


def is_quick(old: Experiment, asked: Asked) -> bool:
    """Whether it can be set up afresh between two frames."""
    table = old.source.table
    return bool(max(len(table), asked.get("size", 0)) * len(table.columns) <= QUICK)


def start_again(
    lab: Lab, change: Callable[[Experiment, Asked], Experiment], asked: Asked, said: str = ""
) -> None:
    """Start the run again on the experiment that `change` makes from these settings, and say so."""
    old = present_experiment(lab.run)
    if any(edit.touches_data for edit in old.edits[lab.run.applied :]):
        said += " Your later edits to the data are included."
    if any(edit.step and not edit.touches_data for edit in old.edits):
        said += " Changes made to α or the weights in mid-run are not repeated."

    def finish(experiment: Experiment) -> Work[None]:
        yield from show(lab, Opened(experiment))
        if said and not lab.message:  # the experiment's own notes come first
            lab.message = [(said.strip(), "text")]

    prepare_then(lab, partial(change, old), asked, finish, is_quick(old, asked))


def set_option(lab: Lab, name: str, value: Any) -> None:
    """Change one setting, and start again. None stands for its default."""
    if name == "rule" and value:
        start_again(lab, change_settings, {name: value})
    else:
        start_again(
            lab, replace_settings, with_setting(present_experiment(lab.run).asked, name, value)
        )


def choose_learner(lab: Lab, name: str) -> None:
    if lab.run.setup.learner.is_surface:
        raise InputError(
            "A surface has no data to learn. Choose its optimiser with s, or data with d."
        )
    kept = {key: value for key, value in present_experiment(lab.run).asked.items() if key in KEPT}
    said = f"{name.capitalize()}, from the start, with its own α."
    start_again(lab, replace_settings, {**kept, **LEARNERS[name]}, said)
