"""A formula written for a reader: in symbols or with its numbers put in, as text or LaTeX."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from perceptron_lab.formulas.tree import COMPARISONS, Formula, Name, Number, Operation, names_in
from perceptron_lab.text import exact, number

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# How tightly each operator holds its operands.
CHOICE, OR, AND, NOT, COMPARISON, SUM, NEGATIVE, PRODUCT, POWER, WHOLE = range(10)
TIGHTNESS = {"or": OR, "and": AND, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT}
TIGHTNESS |= dict.fromkeys(COMPARISONS, COMPARISON)


class Notation(NamedTuple):
    names: Mapping[str, str]
    patterns: Mapping[str, str]  # for operators, with {0}, {1} and {2} for the operands
    function: str
    brackets: str


TEXT = Notation(
    {"alpha": "α", "delta": "δ", "beta": "β", "beta2": "β₂", "l1": "λ₁", "l2": "λ₂"},
    {
        "+": "{0} + {1}", "-": "{0} − {1}", "*": "{0}·{1}", "/": "{0}/{1}", "^": "{0}^{1}",
        "square": "{0}²", "negative": "−{0}", "<": "{0} < {1}", "<=": "{0} ≤ {1}",
        ">": "{0} > {1}", ">=": "{0} ≥ {1}", "==": "{0} = {1}", "!=": "{0} ≠ {1}",
        "and": "{0} and {1}", "or": "{0} or {1}", "not": "not {0}", "if": "{1} if {0} else {2}",
        "sigmoid": "σ({0})", "sqrt": "√({0})",
    },
    "{name}({operands})",
    "({})",
)  # fmt: skip
LATEX = Notation(
    {
        "alpha": r"\alpha", "delta": r"\delta", "beta": r"\beta", "beta2": r"\beta_2",
        "l1": r"\lambda_1", "l2": r"\lambda_2",
    },
    {
        "+": "{0} + {1}", "-": "{0} - {1}", "*": r"{0} \cdot {1}", "/": "{0} / {1}",
        "^": "{{{0}}}^{{{1}}}", "square": "{{{0}}}^2", "negative": "-{0}", "<": "{0} < {1}",
        "<=": r"{0} \leq {1}", ">": "{0} > {1}", ">=": r"{0} \geq {1}", "==": "{0} = {1}",
        "!=": r"{0} \neq {1}", "and": r"{0} \;\mathrm{{and}}\; {1}",
        "or": r"{0} \;\mathrm{{or}}\; {1}", "not": r"\mathrm{{not}}\; {0}",
        "if": r"{1} \;\mathrm{{if}}\; {0} \;\mathrm{{else}}\; {2}",
        "sigmoid": r"\sigma({0})", "sqrt": r"\sqrt{{{0}}}", "abs": "|{0}|",
    },
    r"\mathrm{{{name}}}({operands})",
    "({})",
)  # fmt: skip


def symbol(name: str, notation: Notation = TEXT) -> str:
    """α for alpha, and w₁ for w1."""
    if name in notation.names:
        return notation.names[name]
    if notation is TEXT:
        return name.translate(SUBSCRIPTS) if re.fullmatch("w[0-9]+", name) else name
    if re.fullmatch("w[0-9]+", name):
        return f"w_{{{name[1:]}}}"
    return name if len(name) == 1 else r"\mathrm{" + name.replace("_", r"\_") + "}"


def numeral(text: str, notation: Notation) -> str:
    if notation is LATEX:
        return re.sub(r"e(.*)", r"{\\times}10^{\1}", text.replace("−", "-"))
    return text


def written(
    formula: Formula,
    values: Mapping[str, float | str] | None = None,
    digits: int = 6,
    notation: Notation = TEXT,
) -> str:
    """The formula as text. A name in `values` is shown as the number or text given for it there.

    >>> from perceptron_lab.formulas.parsing import parse
    >>> change = parse("alpha*x*(f - h)", ["alpha", "x", "f", "h"])
    >>> written(change)
    'α·x·(f − h)'
    >>> written(change, {"alpha": 0.1, "x": -2, "f": 0, "h": 1})
    '0.1·(−2)·(0 − 1)'
    """
    names, values = names_of(formula), values or {}
    shown = [values[name] if name in values else symbol(name, notation) for name in names]
    texts = [v if isinstance(v, str) else numeral(number(v, digits), notation) for v in shown]
    negative = frozenset(name for name, text in zip(names, texts, strict=True) if text[0] in "−-")
    return pattern_of(formula, negative, notation is LATEX) % dict(zip(names, texts, strict=True))


@lru_cache(maxsize=1024)
def names_of(formula: Formula) -> tuple[str, ...]:
    return tuple(names_in(formula))


@lru_cache(maxsize=1024)
def pattern_of(formula: Formula, negative: frozenset[str], in_latex: bool) -> str:
    """The formula with a slot for each name. A negative value may need brackets."""
    notation = LATEX if in_latex else TEXT

    def held(part: Formula, tightness: int, follows_operator: bool = False) -> str:
        text, own = write(part)
        loose = own < tightness or (follows_operator and own == NEGATIVE)
        return notation.brackets.format(text) if loose else text

    def write(part: Formula) -> tuple[str, int]:
        """The text, and how tightly it holds together."""
        if isinstance(part, Number):
            text = exact(part.value)
            tightness = NEGATIVE if part.value < 0 else PRODUCT if "/" in text else WHOLE
            return numeral(text, notation), tightness
        if isinstance(part, Name):
            return f"%({part.name})s", NEGATIVE if part.name in negative else WHOLE
        operator, patterns = part.operator, notation.patterns
        match part:
            case Operation("if", (condition, then, otherwise)):
                texts = [held(condition, OR), held(then, OR), held(otherwise, CHOICE)]
                return patterns["if"].format(*texts), CHOICE
            case Operation("negative" | "not", (operand,)):
                own = NOT if operator == "not" else NEGATIVE
                return patterns[operator].format(held(operand, own + 1)), own
            case Operation("^", (base, exponent)):
                pattern = patterns["square" if exponent == Number(2.0) else "^"]
                return pattern.format(held(base, WHOLE), held(exponent, WHOLE)), POWER
            case Operation(_, (left, right)) if operator in TIGHTNESS:
                own = TIGHTNESS[operator]
                first = held(left, own + (own == COMPARISON))
                second = held(right, own + (operator != "*"), follows_operator=own >= SUM)
                return patterns[operator].format(first, second), own
        texts = [write(operand)[0] for operand in part.operands]
        if operator in patterns:
            return patterns[operator].format(*texts), WHOLE
        return notation.function.format(name=operator, operands=", ".join(texts)), WHOLE

    return write(formula)[0]
