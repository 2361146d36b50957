"""Watch a learner learn, one update at a time."""

import os

# Read when numpy is imported. A pool of threads only slows sums this small, and is unsafe to fork.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
