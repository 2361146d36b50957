"""Watch a learner learn, one update at a time.

>>> import perceptron_lab as lab
>>> lab.start("and", alpha=0.1).finish().weights.tolist()
[-0.3, 0.2, 0.1]
"""

import os
from typing import TYPE_CHECKING

# Read when numpy is imported. A pool of threads only slows sums this small, and is unsafe to fork.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

__all__ = ["Check", "InputError", "Run", "check", "start"]

if TYPE_CHECKING:
    from perceptron_lab.errors import InputError
    from perceptron_lab.notebook import Check, Run, check, start
else:

    def __getattr__(name: str) -> object:
        """These are imported at their first use, so that the commands start quickly."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from perceptron_lab import notebook

        return getattr(notebook, name)

    def __dir__() -> list[str]:
        return __all__
