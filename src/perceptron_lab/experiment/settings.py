"""Every choice that shapes a run."""

from dataclasses import dataclass

ALL = 0  # the batch that holds every example
NAMED_LOSSES = ("squared", "log")
SIGNED = ("signed", "hebb", "passive-aggressive")  # their labels are always −1 and 1
PERCEPTRONS = ("perceptron", *SIGNED)


@dataclass(frozen=True)
class Settings:
    """A value for every setting, given or chosen. options.py says what each means."""

    rule: str = "perceptron"
    alpha: float = 1.0
    decay: float = 0.0
    weights: tuple[float, ...] = ()
    batch: int = 1
    mean: bool = False
    order: str | tuple[int, ...] = "given"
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
    # A saved experiment that uses any of these has format 2.
    h: str | None = None
    delta: str | None = None
    update: str | None = None
    margin: float = 0.0
    kernel: str | None = None
    classes: tuple[str, ...] | None = None
    output: str | None = None
    optimiser: str = "plain"
    beta: tuple[float, ...] = ()
    l2: float = 0.0
    l1: float = 0.0
    average: bool = False
    scale_target: bool = False

    @property
    def has_typed_loss(self) -> bool:
        return self.loss not in NAMED_LOSSES

    @property
    def is_typed(self) -> bool:
        """Whether the user has typed a formula of the rule."""
        return bool(self.h or self.delta or self.update or self.has_typed_loss)

    @property
    def learner(self) -> str:
        """What a course would call this learner."""
        if self.rule == "surface":
            return "gradient descent"
        if self.is_typed:
            return "network with a typed rule" if self.rule == "network" else "typed rule"
        if self.rule == "linear":
            kind = {1: "stochastic", ALL: "batch"}.get(self.batch, "mini-batch")
            return f"{kind} gradient descent"
        if self.rule in ("perceptron", "signed"):
            if self.kernel:
                return "kernel perceptron"
            if self.classes:
                return "multi-class perceptron"
            return "signed perceptron" if self.rule == "signed" else "perceptron"
        if self.rule == "sigmoid":
            return "softmax" if self.classes and self.loss == "log" else "sigmoid unit"
        names = {"network": "multilayer network", "hebb": "Hebb unit"}
        return names.get(self.rule, f"{self.rule} unit")
