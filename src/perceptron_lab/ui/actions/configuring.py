"""Other settings for the same data. The run starts again; edited points stay."""

from collections.abc import Callable
from typing import Any

from perceptron_lab.errors import InputError
from perceptron_lab.run.experiment import Experiment
from perceptron_lab.run.loading import Opened
from perceptron_lab.run.options import GENERATING, Asked
from perceptron_lab.run.revising import revise
from perceptron_lab.run.settings import ALL
from perceptron_lab.ui.actions.switching import QUICK, choosing_class, show
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import Work

LEARNERS: dict[str, Asked] = {
    "perceptron": {"rule": "perceptron"},
    "batch gradient descent": {"rule": "linear", "batch": ALL},
    "stochastic gradient descent": {"rule": "linear", "order": "shuffled"},
    "sigmoid unit": {"rule": "sigmoid"},
    "multilayer network": {"rule": "network"},
}
OF_THE_DATA = ("target", "features", "positive", "scale", "test", "seed", *GENERATING)
FOLLOW_THE_TARGET = ("features", "positive", "labels", "weights", "rule")


def changed(asked: Asked, name: str, value: Any) -> Asked:
    """None stands for the default."""
    dropped = (name, *FOLLOW_THE_TARGET * (name == "target"))
    kept = {key: old for key, old in asked.items() if key not in dropped}
    return kept if value is None else kept | {name: value}


def apply(lab: Lab, asked: Asked, then: Callable[[], None] = lambda: None) -> None:
    old = lab.run.experiment

    def make(wanted: Asked) -> Experiment:
        try:
            return revise(old, wanted)
        except InputError as error:
            stale = wanted.get("weights") == old.asked.get("weights")
            if not (stale and str(error).startswith("--weights")):
                raise
            return revise(old, changed(wanted, "weights", None))

    def finish(experiment: Experiment) -> Work[None]:
        yield from show(lab, Opened(experiment))
        then()

    cells = max(len(old.source.table), asked.get("size", 0)) * len(old.source.table.columns)
    choosing_class(lab, make, asked, finish, cells <= QUICK)


def set_option(lab: Lab, name: str, value: Any) -> None:
    apply(lab, changed(lab.run.experiment.asked, name, value))


def choose_learner(lab: Lab, name: str) -> None:
    def announce() -> None:
        lab.message = lab.message or [(f"Now learning by {name}, from the start.", "text")]

    asked = lab.run.experiment.asked
    kept = {key: value for key, value in asked.items() if key in OF_THE_DATA}
    apply(lab, {**kept, **LEARNERS[name]}, announce)
