"""The views' names, for help and for lessons, which need not load the views themselves."""

VIEW_NAMES = (
    "plot", "weights", "error", "neuron", "network", "hidden-space", "weight-pictures",
    "separability", "least-squares",
)  # fmt: skip
