"""Every choice that shapes a run."""

from dataclasses import dataclass

from perceptron_lab.rules import rule

ALL = 0  # the batch that holds every example
TIES = {"positive": rule.TIE_POSITIVE, "negative": rule.TIE_NEGATIVE, "mistake": rule.TIE_MISTAKE}
ACTIVATIONS = {"sigmoid": rule.SIGMOID, "tanh": rule.TANH, "relu": rule.RELU}


@dataclass(frozen=True)
class Settings:
    """With nothing left to choose. options.py says what each means."""

    rule: str = "perceptron"
    alpha: float = 1.0
    decay: float = 0.0
    weights: tuple[float, ...] = ()
    batch: int = 1
    mean: bool = False
    order: str = "given"
    seed: int = 0
    labels: str | None = None  # None when the target is not classes
    tie: str = "positive"
    x0: int = 1
    fixed_bias: bool = False
    loss: str = "squared"
    hidden: tuple[int, ...] = ()
    activation: str = "sigmoid"
    pocket: bool = False
    tolerance: float = 1e-6
    target: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    positive: str | None = None
    scale: bool = False
    test: float = 0.0

    @property
    def learner(self) -> str:
        """The lecture's name for it."""
        if self.rule == "linear":
            kind = {1: "stochastic", ALL: "batch"}.get(self.batch, "mini-batch")
            return f"{kind} gradient descent"
        return {"sigmoid": "sigmoid unit", "network": "multilayer network"}.get(
            self.rule, self.rule
        )
