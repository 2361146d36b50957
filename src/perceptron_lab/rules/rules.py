"""The rules. Every unit finds z = Σ w·x, gives an output h, and learns by w ← w + α·x·δ.

These formulas are what the screen shows, and what runs. Here one example has x = (1, 2) with its
bias input, and f = 0. From w = (0, 1), z is 2, so the perceptron's h is 1 and its δ is −1:

>>> import perceptron_lab as lab
>>> run = lab.start([[2]], [0], rule="perceptron", alpha=0.5, weights=[0, 1])
>>> run.step().weights.tolist()
[-0.5, 0.0]
"""

from typing import Literal, NamedTuple


class Rule(NamedTuple):
    """A rule's two formulas, and what is known about how it learns."""

    h: str
    delta: str
    goal: Literal["no mistakes", "margin", "one pass", "minimum"]
    loss: str = ""  # of one example; with none, the error is the share of rows that are wrong
    slope: float = 1  # δ is −∂loss/∂z divided by this: a square's 2 is taken into α
    gentleness: float = 1  # its loss curves this many times less than a line's, so α can be larger


SQUARED = "(f - h)^2"
LOG = "-(f*log(h) + (1 - f)*log(1 - h))"

# fmt: off
RULES = {
    "perceptron": Rule("threshold(z)", "f - h",                       "no mistakes"),
    "signed":     Rule("sign(z)",      "f if f*z <= margin else 0",   "no mistakes"),
    "hebb":       Rule("sign(z)",      "f",                           "one pass"),
    "passive-aggressive":
                  Rule("sign(z)",      "f*max(0, 1 - f*z)/xx if xx > 0 else 0", "margin"),

    "linear":     Rule("z",            "f - h",                       "minimum", SQUARED, slope=2),
    "sigmoid":    Rule("sigmoid(z)",   "(f - h)*(h*(1 - h))",         "minimum", SQUARED, slope=2,
                       gentleness=12),
    "logistic":   Rule("sigmoid(z)",   "f - h",                       "minimum", LOG, gentleness=4),
    "tanh":       Rule("tanh(z)",      "(f - h)*(1 - h^2)",           "minimum", SQUARED, slope=2),

    # With a unit for each class, f is 1 for the unit of the example's class, and 0 for the others.
    "argmax":     Rule("argmax(z)",    "f - h",                       "no mistakes"),
    "softmax":    Rule("softmax(z)",   "f - h",                       "minimum", "-f*log(h)",
                       gentleness=2),
}
# fmt: on

# A hidden unit's h. Its δ is the slope of this, times Σ w·δ over the layer above.
ACTIVATIONS = {"sigmoid": "sigmoid(z)", "tanh": "tanh(z)", "relu": "max(z, 0)"}

# These are taken from the push on every weight but a bias.
PENALTIES = {"l2": "l2*w", "l1": "l1*sign(w)"}
