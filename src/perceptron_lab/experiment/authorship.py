"""Whose α and weights a run has: the user's, which are kept, or the program's, which may change."""

from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_lab.experiment.defaults import usual_alpha
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.experiment.options import Asked
from perceptron_lab.experiment.revising import final_setup
from perceptron_lab.experiment.setup import Setup


def safe_alpha(setup: Setup) -> float:
    """The α that the program would choose."""
    return usual_alpha(setup.problem, np.array(setup.settings.weights))


def alpha_is_chosen(experiment: Experiment, applied: int) -> bool:
    """Whether, after so many edits, α is the program's choice, which must follow the data."""
    made = experiment.edits[:applied]
    changes = [k for k, edit in enumerate(made) if edit.kind == "alpha"]
    if not changes:
        return "alpha" not in experiment.asked
    # The program changes α only straight after an edit of the data, and only to a safe value.
    k = changes[-1]
    if not (k > 0 and made[k - 1].touches_data and made[k - 1].step == made[k].step):
        return False
    return made[k].values == (safe_alpha(final_setup(replace(experiment, edits=made[:k]))),)


def typed_at_start(experiment: Experiment) -> Asked:
    """Any α and weights that the user typed before the first step. They count as settings."""
    first = [edit for edit in experiment.edits if edit.step == 0]
    last = {edit.kind: edit.values for edit in first}
    typed: dict[str, Any] = {"weights": last["weights"]} if "weights" in last else {}
    if "alpha" in last and not alpha_is_chosen(experiment, len(first)):
        typed["alpha"] = last["alpha"][0]
    return typed


def as_begun(experiment: Experiment) -> Experiment:
    """The experiment, with any α and weights that were typed at step 0 among its settings."""
    typed, settings = dict(typed_at_start(experiment)), experiment.setup.settings
    if typed:  # they were typed for the scaling that was in force
        typed |= {name: True for name in ("scale", "scale_target") if getattr(settings, name)}
    return replace(experiment, asked={**experiment.asked, **typed})
