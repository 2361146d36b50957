"""The settings as users give them: one table for commands, dialogs, lessons and saved files."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.experiment.settings import ALL, NAMED_LOSSES, PERCEPTRONS
from perceptron_lab.rules.optimisers import OPTIMISERS
from perceptron_lab.rules.rules import ACTIVATIONS
from perceptron_lab.text import clean

Asked = Mapping[str, Any]  # the settings that were given; the rest are chosen for the user
DESCENTS = ("linear", "sigmoid", "network")
RULES = ("perceptron", *DESCENTS, *PERCEPTRONS[1:])
EVERY = (*RULES, "surface")  # the data set `surface` has a rule of its own
FORMULAS = ("h", "delta", "loss", "update")
SPELLINGS = {"optimizer": "optimiser"}
FLAG = "yes|no"


@dataclass(frozen=True)
class Option:
    """A setting as the user meets it: what to type, its help, and how to read it."""

    name: str
    form: str  # what to type; a|b|c for a choice
    help: str
    reader: Callable[[str], Any] = str
    rules: tuple[str, ...] = RULES  # the rules that it affects

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def choices(self) -> list[str]:
        """The words that it takes. If it is open, it takes other values too."""
        return [word for word in self.form.split("|") if word == word.lower()]

    @property
    def is_open(self) -> bool:
        """Whether it takes a value of the user's own, which its form shows in capitals."""
        return self.form != self.form.lower()

    def read(self, value: object) -> Any:
        """The setting, from text or from a value in a TOML file."""
        text = values.typed(value)
        try:
            if not self.is_open:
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


def order(text: str) -> str | tuple[int, ...]:
    if (word := text.strip().lower()) in ("given", "shuffled"):
        return word
    if not word.lstrip("([ ")[:1].isdigit():
        raise InputError(
            f"{values.quoted(text)} is not one of: given, shuffled, or rows like 2,3,1."
        )
    return tuple(map(values.whole(1, limits.ROWS), values.items(text)))


def loss(text: str) -> str:
    return word if (word := text.strip().lower()) in NAMED_LOSSES else formula(text)


def formula(text: str) -> str:
    """A formula as one line of text. It is parsed once the names that it may use are known."""
    if not (text := clean(text.replace("\n", ";")).strip("; ")):
        raise InputError("the formula is empty.")
    return text


def betas(text: str) -> tuple[float, ...]:
    found = values.reals(text)
    if len(found) > 2 or not all(0 <= beta < 1 for beta in found):
        raise InputError(f"{values.quoted(text)} will not do: give one or two, from 0 to below 1.")
    return found


alpha = values.real_where(lambda a: a != 0, "not be 0, or nothing is learnt")
tolerance = values.real_where(lambda t: 0 < t < 1, "lie between 0 and 1")
share = values.real_where(lambda s: 0 <= s < 1, "be a share below 1, such as 0.2")
noise = values.real_where(lambda s: 0 <= s <= 1000, "lie between 0 and 1000")
not_negative = values.real_where(lambda value: value >= 0, "be 0 or more")

# fmt: off
TABLE = (
    Option("rule", "|".join(RULES), "The learner. Default: perceptron for classes, else linear."),
    Option("alpha", "A", "The learning rate α. Default: 1 for the perceptron, else a stable one "
           "chosen from the data.", alpha, EVERY),
    Option("decay", "C", "Let α fall as α·C/(C + t), after t updates. Default: none, unless α is "
           "chosen for you and needs it.", decay, EVERY),
    Option("weights", "W,W,...", "Start weights, bias first; with several units, layer by layer "
           "and unit by unit. Default: zeros, or small seeded values in a network.", values.reals,
           EVERY),
    Option("batch", "N|all", "Examples for each update. Default: 1.", batch),
    flag("mean", "Average a batch's terms, rather than sum them."),
    Option("order", "given|shuffled|ROWS", "Shuffled is a new order for each pass; 2,3,1 is that "
           "order in every pass. Default: given.", order),
    Option("seed", "N", "Seeds shuffling, generated data, held-out rows and a network's start "
           "weights. Default: 0.", values.whole(0, 2**32 - 1)),
    Option("labels", "01|pm1", "The two values of f and h: 0 and 1, or −1 and 1. Default: pm1 if "
           "the data have −1 and 1.", rules=("perceptron", "linear")),
    Option("tie", "positive|negative|mistake", "h when z = 0; mistake always updates. Default: "
           "positive.", rules=("perceptron",)),
    Option("margin", "M", "The signed rule updates if f·z ≤ M. Default: 0.", values.real,
           ("signed",)),
    Option("x0", "1|-1|0", "The bias input; 0 for no bias. Default: 1.", int),
    flag("fixed_bias", "Keep every bias at its start value."),
    Option("loss", "squared|log|FORMULA", "The loss of a sigmoid output; or a formula of f, h and "
           "z, from which δ is derived. Default: squared.", loss,
           ("sigmoid", "network", "surface")),
    Option("hidden", "N,N,...", "The sizes of a network's hidden layers. Default: 4.", hidden,
           ("network",)),
    Option("activation", "|".join(ACTIVATIONS), "The hidden units. Default: sigmoid.",
           rules=("network",)),
    Option("output", "sigmoid|linear|tanh|softmax", "A network's output units. Default: sigmoid "
           "for two classes, softmax for more, and linear for a number.", rules=("network",)),
    flag("pocket", "Also keep the best weights seen.", EVERY),
    flag("average", "Also keep the mean of the weights after every step.", EVERY),
    Option("optimiser", "|".join(OPTIMISERS), "How a push changes a weight. Default: plain.",
           rules=EVERY),
    Option("beta", "B[,B]", "How much of an optimiser's memory lasts from one update to the next. "
           "Default: as in PyTorch, and 0.9 for momentum.", betas, EVERY),
    Option("l2", "L", "Take L·w from the push on each weight but a bias.", not_negative, EVERY),
    Option("l1", "L", "Take L·sign(w) from the push on each weight but a bias.", not_negative,
           EVERY),
    Option("kernel", "FORMULA", "The dual perceptron, with a formula of two rows' dot and "
           "distance, such as (1+dot)^2.", formula, PERCEPTRONS),
    Option("h", "FORMULA", "Your own output, as a formula of z.", formula),
    Option("delta", "FORMULA", "Your own δ, as a formula of f, h, z and xx.", formula),
    Option("update", "FORMULA", "Your own update, such as: w = w + alpha*push. Any other name "
           "that is assigned to is a memory.", formula, EVERY),
    Option("tolerance", "T", "Descent has converged when its error is within T × the variance of f "
           "of the least. Default: 1e-6.", tolerance, (*DESCENTS, "passive-aggressive", "surface")),
    Option("target", "COL[,COL]", "The column to learn, by name or number; several for a network. "
           "Default: one named y, label, class or the like, or else the last.", values.names),
    Option("features", "COL,...", "The columns to learn from; x1*x2 and x1^2 work too. Default: "
           "the other numeric ones, without identifiers.", values.names),
    Option("positive", "CLASS", "The class with f = 1, against the rest. Default: the greater or "
           "later of two.", clean),
    Option("classes", "all|A,B,...", "One unit for each class, in sorted order or as listed. "
           "Default: all, for three or more named classes.", values.names),
    flag("scale", "Standardise each feature to mean 0 and deviation 1. Default: where descent "
         "would crawl, unless you give α or weights."),
    flag("scale_target", "Standardise a network's numeric target. Default: yes, unless you give α "
         "or weights.", ("network",)),
    Option("test", "SHARE", "Hold out this share of the rows, to test on.", share),
    Option("size", "N", "How many rows of generated data.", values.whole(2, limits.ROWS)),
    Option("noise", "S", "The deviation of the noise in generated data.", noise),
    flag("whole", "Generate whole numbers, for work on paper."),
)
# fmt: on
OPTIONS = {option.name: option for option in TABLE}
GENERATING = ("size", "noise", "whole")


def is_typed(given: Asked, name: str) -> bool:
    """Whether this setting holds a formula that the user typed."""
    return given.get(name) not in (None, *(NAMED_LOSSES if name == "loss" else ()))


def bears_on(name: str, given: Asked) -> bool:
    """Whether a setting has any effect beside these, which include the rule."""
    typed = any(is_typed(given, formula) for formula in FORMULAS)
    if name == "beta":
        return typed or bool(OPTIMISERS[given.get("optimiser", "plain")].beta)
    if name == "tolerance" and (given.get("l1") or given.get("l2")):
        return True
    if typed and given["rule"] != "surface" and name in ("labels", "tie", "margin", "tolerance"):
        return True
    return given["rule"] in OPTIONS[name].rules or (name == "loss" and is_typed(given, name))


def read_settings(given: Mapping[str, object]) -> dict[str, Any]:
    """Settings from a TOML table, or from text."""
    given = {SPELLINGS.get(name, name).replace("-", "_"): value for name, value in given.items()}
    for name in given.keys() - OPTIONS.keys():
        raise InputError(f"there is no setting {values.quoted(name)}.")
    return {name: OPTIONS[name].read(value) for name, value in given.items()}
