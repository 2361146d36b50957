"""What to call a pinned run."""

from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.symbols import rate


def pinned_name(pinned: Setup, own: Setup) -> str:
    """With the first thing in which it differs from the present run."""
    for describe in (
        lambda setup: setup.settings.optimiser,
        lambda setup: setup.settings.learner,
        rate,
    ):
        if describe(pinned) != describe(own):
            return f"pinned: {describe(pinned)}"
    return "pinned"
