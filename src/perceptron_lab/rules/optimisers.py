"""How a push changes a weight. The push is x·δ, or a batch's sum or mean of that.

A name other than w that is assigned to is a memory. Each weight has its own, which starts at 0.
"""

from typing import NamedTuple


class Optimiser(NamedTuple):
    """An update, as assignments that are made to each weight in turn, with its defaults."""

    update: str
    beta: tuple[float, ...] = ()  # the defaults of beta and beta2
    alpha: float | None = None  # the default α; with none, a stable one is chosen from the data


OPTIMISERS = {
    "plain": Optimiser("w = w + alpha*push"),
    "momentum": Optimiser("v = beta*v + alpha*push; w = w + v", beta=(0.9,)),
    "adagrad": Optimiser("s = s + push^2; w = w + alpha*push/(sqrt(s) + 1e-10)", alpha=0.01),
    "rmsprop": Optimiser(
        "s = beta*s + (1 - beta)*push^2; w = w + alpha*push/(sqrt(s) + 1e-8)",
        beta=(0.99,),
        alpha=0.01,
    ),
    "adam": Optimiser(
        "m = beta*m + (1 - beta)*push; "
        "s = beta2*s + (1 - beta2)*push^2; "
        "w = w + alpha*m/(1 - beta^t)/(sqrt(s/(1 - beta2^t)) + 1e-8)",
        beta=(0.9, 0.999),
        alpha=0.001,
    ),
}
