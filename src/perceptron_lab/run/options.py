"""The settings as users give them: one table for commands, dialogs, lessons and saved files."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.run import values
from perceptron_lab.run.settings import ACTIVATIONS, ALL, TIES
from perceptron_lab.text import clean

Asked = Mapping[str, Any]  # the settings that were given; the rest are chosen for the user
RULES = ("perceptron", "linear", "sigmoid", "network")
FLAG = "yes|no"


@dataclass(frozen=True)
class Option:
    name: str
    form: str  # what to type; a|b|c for a choice
    help: str
    reader: Callable[[str], Any] = str
    rules: tuple[str, ...] = RULES  # those that it bears on

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def choices(self) -> list[str]:
        return self.form.split("|") if "|" in self.form and self.name != "batch" else []

    def read(self, value: object) -> Any:
        """The setting, from text or from a value in a TOML file."""
        text = values.typed(value)
        try:
            if self.choices:
                text = text.strip().lower().replace("−", "-")
                if text not in self.choices:
                    choices = ", ".join(self.choices)
                    raise InputError(f"{values.quoted(text)} is not one of: {choices}.")
            return self.reader(text)
        except InputError as error:
            raise InputError(f"{self.flag}: {error}") from None

    def show(self, value: object) -> str:
        return "all" if self.name == "batch" and value == ALL else values.typed(value)


def flag(name: str, help: str, rules: tuple[str, ...] = RULES) -> Option:
    return Option(name, FLAG, help, values.yes_or_no, rules)


def batch(text: str) -> int:
    return ALL if text.strip().lower() == "all" else values.whole(1, limits.ROWS)(text)


def hidden(text: str) -> tuple[int, ...]:
    sizes = tuple(map(values.whole(1, limits.WEIGHTS), values.items(text)))
    if len(sizes) > limits.HIDDEN_LAYERS:
        raise InputError(f"{len(sizes)} layers is past the limit of {limits.HIDDEN_LAYERS}.")
    return sizes


def decay(text: str) -> float:
    if text.strip().lower() == "none":
        return 0.0
    return values.real_where(lambda c: c >= 0, "be above 0, or none")(text)


alpha = values.real_where(lambda a: a != 0, "not be 0, or nothing is learnt")
tolerance = values.real_where(lambda t: 0 < t < 1, "lie between 0 and 1")
share = values.real_where(lambda s: 0 <= s < 1, "be a share below 1, such as 0.2")
noise = values.real_where(lambda s: 0 <= s <= 1000, "lie between 0 and 1000")

# fmt: off
TABLE = (
    Option("rule", "|".join(RULES), "The learner. Default: perceptron for classes, else linear."),
    Option("alpha", "A", "The learning rate α. Default: 1 for the perceptron, else a stable one "
           "chosen from the data.", alpha),
    Option("decay", "C", "Let α fall as α·C/(C + t), after t updates. Default: none, unless α is "
           "chosen for you and needs it.", decay),
    Option("weights", "W,W,...", "Start weights, bias first; in a network, layer by layer and unit "
           "by unit. Default: zeros, or small seeded values in a network.", values.reals),
    Option("batch", "N|all", "Examples for each update. Default: 1.", batch),
    flag("mean", "Average a batch's terms, rather than sum them."),
    Option("order", "given|shuffled", "Shuffled is a new order for each pass. Default: given."),
    Option("seed", "N", "Seeds shuffling, generated data, held-out rows and a network's start "
           "weights. Default: 0.", values.whole(0, 2**32 - 1)),
    Option("labels", "01|pm1", "The two values of f and h: 0 and 1, or −1 and 1. Default: pm1 if "
           "the data have −1 and 1.", rules=("perceptron", "linear")),
    Option("tie", "|".join(TIES), "h when z = 0; mistake always updates. Default: positive.",
           rules=("perceptron",)),
    Option("x0", "1|-1|0", "The bias input; 0 for no bias. Default: 1.", int),
    flag("fixed_bias", "Keep every bias at its start value."),
    Option("loss", "squared|log", "The loss of a sigmoid output. Default: squared.",
           rules=("sigmoid", "network")),
    Option("hidden", "N,N,...", "The sizes of a network's hidden layers. Default: 4.", hidden,
           ("network",)),
    Option("activation", "|".join(ACTIVATIONS), "The hidden units. Default: sigmoid.",
           rules=("network",)),
    flag("pocket", "Also keep the best weights seen."),
    Option("tolerance", "T", "Descent has converged when its error is within T × the variance of f "
           "of the least. Default: 1e-6.", tolerance, RULES[1:]),
    Option("target", "COL[,COL]", "The column to learn, by name or number; several for a network. "
           "Default: the last.", values.names),
    Option("features", "COL,...", "The columns to learn from; x1*x2 and x1^2 work too. Default: "
           "the other numeric ones.", values.names),
    Option("positive", "CLASS", "The class with f = 1, against the rest. Default: the greater or "
           "later of two.", clean),
    flag("scale", "Standardise each feature to mean 0 and deviation 1."),
    Option("test", "SHARE", "Hold out this share of the rows, to test on.", share),
    Option("size", "N", "How many rows of generated data.", values.whole(2, limits.ROWS)),
    Option("noise", "S", "The deviation of the noise in generated data.", noise),
    flag("whole", "Generate whole numbers, for work on paper."),
)
# fmt: on
OPTIONS = {option.name: option for option in TABLE}
GENERATING = ("size", "noise", "whole")


def read_settings(given: Mapping[str, object]) -> dict[str, Any]:
    """Settings from a TOML table, or from text."""
    given = {name.replace("-", "_"): value for name, value in given.items()}
    for name in given.keys() - OPTIONS.keys():
        raise InputError(f"there is no setting {values.quoted(name)}.")
    return {name: OPTIONS[name].read(value) for name, value in given.items()}
