"""A formula worked out for many examples at once, for plots and verdicts."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.formulas.arithmetic import ROUNDING
from perceptron_lab.formulas.tree import COMPARISONS, CONDITIONS, Formula, Name, Number, Operation

UNITS = -2  # the axis along which argmax and softmax compare


def sigmoid(z: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * z)


def log_softmax(z: Floats) -> Floats:
    shifted = z - z.max(UNITS, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(UNITS, keepdims=True)))


def argmax(z: Floats) -> Floats:
    """1 for the unit with the greatest z, the first on a tie, and 0 for the others."""
    best = z.max(UNITS, keepdims=True)
    winner = (z >= best - ROUNDING * np.abs(best)).argmax(UNITS, keepdims=True)
    return np.asarray(winner == np.arange(z.shape[UNITS])[:, None], float)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "negative": np.negative,
    "^": lambda a, b: a**b, "<": np.less, "<=": np.less_equal, ">": np.greater,
    ">=": np.greater_equal, "==": np.equal, "!=": np.not_equal, "and": np.logical_and,
    "or": np.logical_or, "not": np.logical_not, "if": np.where, "abs": np.abs, "sign": np.sign,
    "sqrt": np.sqrt, "exp": np.exp, "log": np.log, "tanh": np.tanh, "min": np.minimum,
    "max": np.maximum, "sigmoid": sigmoid, "argmax": argmax,
    "softmax": lambda z: np.exp(log_softmax(z)),
}  # fmt: skip


@np.errstate(all="ignore")
def evaluate(formula: Formula, values: Mapping[str, Any]) -> Floats:
    """The formula's value, given a number or an array for each of its names.

    A threshold also needs the values `low` and `on_tie`.
    """

    def value(part: Formula) -> Any:
        match part:
            case Number(number):
                return np.float64(number)
            case Name(name):
                return np.asarray(values[name], float)
            case Operation("threshold", (inner,)):
                z = value(inner)
                return np.where(z == 0, values["on_tie"], np.where(z > 0, 1.0, values["low"]))
            # These logarithms stay finite where h has been rounded to 0 or 1.
            case Operation("log", (Operation("sigmoid", (z,)),)):
                return -np.logaddexp(0, -value(z))
            case Operation("log", (Operation("-", (Number(1), Operation("sigmoid", (z,)))),)):
                return -np.logaddexp(0, value(z))
            case Operation("log", (Operation("softmax", (z,)),)):
                return log_softmax(value(z))
        operands = list(map(value, part.operands))
        if part.operator in COMPARISONS:
            a, b = operands  # where they differ only by rounding, they are equal
            operands[0] = np.where(np.abs(a - b) < ROUNDING * np.abs(b), b, a)
        result = OPERATIONS[part.operator](*operands)
        return result.astype(float) if part.operator in CONDITIONS else result

    return np.asarray(value(formula))
