"""What a trace or a report says about a run, before its steps or results."""

import numpy as np

from perceptron_lab.experiment.scaling import Scaling
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.rule import hypothesis_text, rule_formula
from perceptron_lab.explain.symbols import conventions, rate
from perceptron_lab.text import exact, vector

FEW_WEIGHTS = 6
MOST_WEIGHTS = 40  # that are listed in full: as many as anyone would work by hand
MOST_FEATURES = 8


def title(name: str, setup: Setup) -> str:
    """Return a line with the data's name, the learner and α."""
    return " · ".join([name, setup.settings.learner, rate(setup)])


def start_text(setup: Setup) -> str:
    weights = [setup.settings.weights[j] for j in setup.problem.shown_weights]
    if len(weights) > FEW_WEIGHTS and not any(weights):
        return f"{len(weights):,} weights that are all 0"
    if len(weights) > MOST_WEIGHTS:
        return f"{len(weights):,} weights, w = {vector(weights, most=FEW_WEIGHTS)}"
    return f"w = ({', '.join(map(exact, weights))})"


def scaling_text(symbol: str, scaling: Scaling) -> str:
    """Write x ← (x − centre) / spread."""
    # A centre that is far larger than its spread, as a timestamp's is, needs more digits.
    extra_digits = np.log10(np.abs(scaling.centre / scaling.spread).max() + 1)
    centre = vector(scaling.centre, int(min(6 + extra_digits, 15)), MOST_FEATURES)
    return f"{symbol} ← ({symbol} − {centre}) / {vector(scaling.spread, most=MOST_FEATURES)}"


def preamble(setup: Setup) -> list[str]:
    """List what a reader needs in order to check a trace by hand."""
    lines = [f"{rule_formula(setup)}, from {start_text(setup)}."]
    if setup.learner.kernel:
        lines.append("Each row has a weight, w_row. The bias w₀ changes with each, times x₀.")
    if setup.settings.classes:
        lines.append(f"The units are those of {', '.join(setup.settings.classes)}.")
    elif setup.data.classes and setup.data.classes.names[1] != "1":
        lines.append(f"f = 1 where {setup.data.targets[0]} is {setup.data.classes.names[1]}.")
    for symbol, scaling in ("x", setup.scaling), ("f", setup.target_scaling):
        if scaling:
            lines.append(f"Standardised: {scaling_text(symbol, scaling)}.")
    lines.append(f"Conventions: {'; '.join(conventions(setup))}.")
    if setup.settings.is_typed:
        lines.append(hypothesis_text(setup))
    return lines
