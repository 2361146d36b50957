"""From typed text to a formula.

The text is cut into numbers, listed names and operators, and anything else is refused. Only then
does Python's `ast` arrange these into a tree. No part of the text is ever run.
"""

import ast
import math
import re
from collections.abc import Collection, Iterator
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.formulas.tree import Assignment, Formula, Name, Number, apply, depth
from perceptron_lab.text import clean, listing

LONGEST = 400  # characters
DEEPEST = 30  # levels of nesting
MOST_ASSIGNMENTS = 8
FUNCTIONS = ("abs", "sign", "sqrt", "exp", "log", "tanh", "sigmoid", "threshold", "min", "max")
WORDS = ("if", "else", "and", "or", "not")
SPELLINGS = {
    "α": "alpha", "δ": "delta", "β": "beta", "β₂": "beta2", "β₁": "beta", "λ₁": "l1", "λ₂": "l2",
    "σ": "sigmoid", "√": "sqrt", "ln": "log", "f(x)": "f", "h(x)": "h", "½": "0.5",
    "·": "*", "⋅": "*", "×": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "²": "2", "³": "3",
    "≤": "<=", "≥": ">=", "≠": "!=", "=": "==",
}  # fmt: skip
PLAIN_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
NAME = r"[fh]\(x\)|[βλ][₁₂]|[αδβσ√]|[A-Za-z][A-Za-z0-9_₀-₉]*ⱼ?"
TOKEN = re.compile(
    rf"\s*(?:(?P<number>½|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)|(?P<name>{NAME})"
    r"|(?P<sign>\*\*|[<>=!]=|[-+*/^<>=(),·⋅×÷−–²³≤≥≠])|(?P<other>\S))"
)
HEAD = re.compile(rf"\s*({NAME})\s*(←|<-|:=|[-+−*/]?=(?!=))")
OPERATORS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.USub: "negative",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.And: "and", ast.Or: "or", ast.Not: "not",
}  # fmt: skip


class FormulaError(InputError):
    """Its message points at the fault, and lists the names that the formula may use."""

    def __init__(self, fault: str, text: str, position: int, names: Collection[str]) -> None:
        before, after = clean(text[:position])[-24:], clean(text[position:])[:16]
        super().__init__(
            f"{fault}, at character {position + 1}: “{before} ▶{after}”. It may use "
            f"{listing(list(names), 24)}, and the functions {', '.join(FUNCTIONS)}."
        )
        self.position = position


class Token(NamedTuple):
    kind: str  # number, name, function, word or sign
    text: str
    position: int


def spelling(name: str) -> str:
    """The usual spelling of a name: alpha for α, w for w_j, and w1 for w₁ or w_1."""
    name = SPELLINGS.get(name, name).translate(PLAIN_DIGITS)
    return re.sub(r"_j$|ⱼ$|_(?=[0-9]+$)", "", name)


class Reader:
    """Reads the part of a text from `start` to `end`."""

    def __init__(self, text: str, names: Collection[str], start: int, end: int) -> None:
        self.text, self.names, self.start, self.end = text, names, start, end
        self.operands: dict[str, Token] = {}  # by the stand-in names that Python is shown
        self.positions: list[int] = []  # in the text, for each character that Python is shown

    def fault(self, what: str, position: int) -> FormulaError:
        return FormulaError(what, self.text, position, self.names)

    def tokens(self) -> Iterator[Token]:
        for match in TOKEN.finditer(self.text, self.start, self.end):
            kind = match.lastgroup or "other"
            typed, position = match[kind], match.start(kind)
            text = spelling(typed).replace("−", "-")
            if kind == "name" and text not in self.names and text != "e":
                kind = "function" if text in FUNCTIONS else "word" if text in WORDS else "unknown"
            if kind == "unknown":
                raise self.fault(f"“{typed[:20]}” is not known here", position)
            if kind == "other":
                raise self.fault(f"“{clean(typed)}” has no meaning in a formula", position)
            if kind == "number" and float(text) > limits.MAGNITUDE:
                raise self.fault(f"a number is past the limit of {limits.MAGNITUDE:g}", position)
            if typed in ("²", "³"):
                yield Token("sign", "**", position)
                kind = "number"
            yield Token(kind, text, position)

    def with_products(self, tokens: list[Token]) -> Iterator[Token]:
        """The tokens, with a * wherever one was left out, as in 2x and α(f − h)."""
        for k, token in enumerate(tokens):
            last = tokens[k - 1]
            follows_value = k > 0 and (last.kind in ("number", "name") or last.text == ")")
            if follows_value and (token.kind in ("name", "function") or token.text == "("):
                if k > 1 and tokens[k - 2].text == "/":
                    raise self.fault("this can be read two ways, so add brackets", token.position)
                yield Token("sign", "*", token.position)
            yield token

    def formula(self) -> Formula:
        tokens = list(self.with_products(list(self.tokens())))
        if not tokens:
            raise self.fault("a formula is missing", self.end)
        # Python is shown n0, n1, … in place of the names and numbers.
        self.operands = {f"n{k}": t for k, t in enumerate(tokens) if t.kind not in ("sign", "word")}
        source = ""
        for k, token in enumerate(tokens):
            source += f"n{k} " if f"n{k}" in self.operands else f"{token.text} "
            self.positions += [token.position] * (len(source) - len(self.positions))
        try:
            formula = self.tree(ast.parse(source, mode="eval").body)
        except SyntaxError as error:
            column = min(error.offset or len(source), len(source)) - 1
            unmatched = source.count("(") != source.count(")")
            what = "a bracket has no partner" if unmatched else "something is missing"
            raise self.fault(what, self.positions[column]) from None
        except RecursionError, MemoryError:
            formula = None
        if formula is None or depth(formula) > DEEPEST:
            raise self.fault(f"it is nested past the limit of {DEEPEST} levels", self.start)
        return formula

    def tree(self, node: ast.expr) -> Formula:
        position = self.positions[node.col_offset]
        match node:
            case ast.Name(key):
                return self.operand(self.operands[key])
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.tree(operand)
            case ast.UnaryOp(operator, operand):
                return apply(OPERATORS[type(operator)], self.tree(operand))
            case ast.BinOp(ast.Name(key), ast.Pow(), exponent) if self.is_euler(key):
                return apply("exp", self.tree(exponent))
            case ast.BinOp(left, operator, right):
                return apply(OPERATORS[type(operator)], self.tree(left), self.tree(right))
            case ast.BoolOp(operator, values):
                return joined(OPERATORS[type(operator)], list(map(self.tree, values)))
            case ast.Compare(left, operators, others) if len(operators) <= 2:
                sides = pairwise(map(self.tree, [left, *others]))
                signs = (OPERATORS[type(operator)] for operator in operators)
                return joined("and", [apply(s, *p) for s, p in zip(signs, sides, strict=True)])
            case ast.IfExp(condition, then, otherwise):
                return apply("if", *map(self.tree, (condition, then, otherwise)))
            case ast.Call(ast.Name(key), arguments, []) if self.operands[key].kind == "function":
                return self.call(self.operands[key], list(map(self.tree, arguments)))
        raise self.fault("this is not arithmetic", position)

    def is_euler(self, key: str) -> bool:
        return self.operands[key].text == "e" and "e" not in self.names

    def operand(self, token: Token) -> Formula:
        if token.kind == "function":
            raise self.fault(f"{token.text} needs brackets after it", token.position)
        if token.kind == "number":
            return Number(float(token.text))
        return Name(token.text) if token.text in self.names else Number(math.e)

    def call(self, function: Token, arguments: list[Formula]) -> Formula:
        if function.text in ("min", "max"):
            if len(arguments) < 2:
                raise self.fault(f"{function.text} takes two numbers or more", function.position)
            return joined(function.text, arguments)
        if len(arguments) != 1:
            raise self.fault(f"{function.text} takes one number", function.position)
        return apply(function.text, *arguments)


def joined(operator: str, operands: list[Formula]) -> Formula:
    return reduce(lambda left, right: apply(operator, left, right), operands)


def check_length(text: str) -> None:
    if len(text) > LONGEST:
        raise InputError(f"a formula may have {LONGEST} characters, and this has {len(text):,}.")


def parse(text: str, names: Collection[str], gives: str = "") -> Formula:
    """A formula of these names. It may begin with the name of what it `gives`, as in h = z."""
    check_length(text)
    head = HEAD.match(text)
    named = head and spelling(head[1]).lower() == gives and head[2] in ("=", "←", ":=")
    return Reader(text, names, head.end() if head and named else 0, len(text)).formula()


def parse_update(text: str, names: Collection[str], reserved: Collection[str]) -> list[Assignment]:
    """Assignments between semicolons. One must be to w; any other name is a memory."""
    check_length(text)
    heads = []
    for statement in re.finditer(r"[^;\s][^;]*", text):
        if not (head := HEAD.match(text, *statement.span())):
            raise FormulaError("it must begin like “w =”", text, statement.start(), names)
        name = spelling(head[1])
        if name != "w" and name in (*names, *reserved, *FUNCTIONS, *WORDS):
            fault = f"{name} cannot be changed, so give the memory another name"
            raise FormulaError(fault, text, head.start(1), names)
        heads.append((name, head, statement.end()))
    if len(heads) > MOST_ASSIGNMENTS:
        raise InputError(f"an update may have {MOST_ASSIGNMENTS} assignments at most.")
    known = dict.fromkeys([*names, *(name for name, _, _ in heads)])
    update = []
    for name, head, end in heads:
        value = Reader(text, known, head.end(), end).formula()
        if (operator := spelling(head[2][0])) in "+-*/":  # as in w += …
            value = apply(operator, Name(name), value)
        update.append(Assignment(name, value))
    if not any(name == "w" for name, _ in update):
        raise FormulaError("it never sets w, as “w = w + alpha*push” does", text, len(text), names)
    return update
