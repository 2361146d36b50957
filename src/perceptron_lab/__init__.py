"""Watch a learner learn, one update at a time.

>>> import perceptron_lab as lab
>>> lab.start("and", alpha=0.1).finish().weights.tolist()
[-0.3, 0.2, 0.1]
"""

import os

lazy from perceptron_lab.errors import InputError
lazy from perceptron_lab.notebook import Check, Run, check, start

# Read when numpy is imported. A pool of threads only slows sums this small, and is unsafe to fork.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

__all__ = ["Check", "InputError", "Run", "check", "start"]


def __dir__() -> list[str]:
    """Offer only the public names when a notebook completes `lab.`."""
    return __all__
