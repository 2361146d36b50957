"""The numbers on each line of a printout, with the word that each stands under or after."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

NUMBER = (
    r"(?<![\w.])[-+]?(?:\d+/[1-9]\d*(?![.\d])|(?:\d+{point}?\d*|{point}\d+)(?:[eE][-+]?\d+)?"
    r"|(?i:nan|inf(?:inity)?)\b)"
)
WITH_POINT = re.compile(f"({NUMBER.format(point=r'[.]')})")
WITH_COMMA = re.compile(f"({NUMBER.format(point='[.,]')})")
PLAIN = str.maketrans("₀₁₂₃₄₅₆₇₈₉−–\xa0", "0123456789-- ")
NOISE = re.compile(
    r"\x1b\[[0-9;]*m|(?:np|numpy)\.(?:float|int)\d+|\b(?:array|tensor|matrix)(?=\()"
    r"|, (?:dtype|grad_fn|requires_grad|device)=[^)]*"
)
INDEX = re.compile(r"(?<=[^\W\d])(?:_?\[(\d+)\]|_?\((\d+)\)|_\{(\d+)\})(?= *[=:,;|\t ])")
WORD = re.compile(r"[^\W\d][\w.']*")
CHANGE = re.compile(
    r"(?i)(?:\b(?:delta|change(?: in)?|grad\w*|old|mean|average|best|Δ)[ _]+|[∂∇])(?=w|b)"
)
ARITHMETIC = re.compile(r"[/*·^+] *$")  # a number after this is part of a formula
ENCLOSED = r'"[^"]*+"|\[[^][]*+\]|\([^()]*+\)'
CELL_BREAK = re.compile(r"[,;|\t&]")
# A whole cell, written (0.5) or 0.5-, as a spreadsheet may show −0.5.
ACCOUNTANTS_MINUS = re.compile(
    r'(?<![^,;|\t"])(?:\((\d+(?:\.\d+)?)\)|(\d+(?:\.\d+)?)-)(?![^,;|\t"])'
)
BIAS = re.compile(r"(self\.|new_?)?(b|bias(es)?|intercept|threshold)(\d*|[ho]|_\w*)")
WEIGHT = re.compile(r"(\w+\.|new_?)?(w|weights?|theta|θ|coef\w*)(\d*|[ihoxy]{1,2}|_\w*)'?")
LONGEST_ARRAY = 20_000  # lines, for one that numpy has wrapped


class Shape(NamedTuple):
    """What lines have in common if they differ only in their numbers."""

    labels: tuple[str, ...]  # of each number
    brackets: tuple[int, ...]  # which pair of outermost brackets holds it, from 1; or 0
    words: str


class Fields(NamedTuple):
    line: int
    shape: Shape
    numbers: list[str]


def label_in(gap: str) -> str | None:
    """The last word; but “change in w” is one word, so that it is not taken for w."""
    words = WORD.findall(CHANGE.sub("other_", gap))
    return words[-1].lower().rstrip(".") if words else None


@lru_cache(maxsize=4096)
def shape_of(gaps: str, header: tuple[str, ...]) -> Shape:
    """`gaps` is a line with a newline in place of each number."""
    labels, brackets = list[str](), list[int]()
    label, depth, pair = "", 0, 0
    for gap in gaps.split("\n")[:-1]:
        for mark in re.findall(r"[][(){}]", gap):
            depth = depth + 1 if mark in "[({" else max(depth - 1, 0)
            pair += depth == 1 and mark in "[({"
            label = label if depth else ""
        label = "" if ARITHMETIC.search(gap) else label_in(gap) or label
        labels.append(label)
        brackets.append(pair if depth else 0)
    if header and not any(map(is_weight_name, labels)):
        labels = under_header(gaps, header) or labels
    return Shape(tuple(labels), tuple(brackets), " ".join(WORD.findall(gaps)).lower())


def cells_of(line: str) -> list[str]:
    """Whatever is in brackets or quotes stays in one cell."""
    breaks = r",;|\t&" if CELL_BREAK.search(re.sub(ENCLOSED, "", line)) else " "
    cells = re.findall(rf"((?:{ENCLOSED}|[^{breaks}])*+)(?:[{breaks}]|$)", line)
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell for cell in cells if cell] if breaks == " " else cells


def under_header(gaps: str, header: tuple[str, ...]) -> list[str] | None:
    """The heading over each number, if the line is a row of that table."""
    cells = cells_of(gaps.replace("\n", "\0"))
    if len(cells) == len(header) + 1 and "" not in header:  # pandas names no index column
        header = ("", *header)
    wordy = [k for k, cell in enumerate(cells) if k and "\0" in cell and WORD.search(cell)]
    if len(wordy) > 1 or (wordy and len(cells) != len(header)):  # it is a sentence
        return None
    header = tuple("" if k in wordy else name for k, name in enumerate(header))  # as in #DIV/0!
    is_cut_short = len(cells) < len(header) and CELL_BREAK.search(gaps)
    if len(cells) != len(header) and not is_cut_short:
        return None
    return [
        name for name, cell in zip(header, cells, strict=False) for _ in range(cell.count("\0"))
    ]


def whole_lines(text: str) -> Iterator[tuple[int, str]]:
    """An array that runs on over several lines counts as one, at its first."""
    waiting, depth = list[str](), 0
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if waiting and (WORD.match(line) and not WITH_POINT.match(line)):  # it was never closed
            yield number - len(waiting), " ".join(waiting)
            waiting, depth = [], 0
        waiting.append(line)
        depth += line.count("[") - line.count("]")
        if depth <= 0 or len(waiting) > LONGEST_ARRAY or number == len(lines):
            yield number + 1 - len(waiting), " ".join(waiting)
            waiting, depth = [], 0


def has_decimal_commas(text: str) -> bool:
    """As in 0,1;0,2. Something else must then separate the numbers."""
    top = text[:20_000]
    separated = re.search(
        r"\d,\d+\"?(?:[;\t|]| +|,\") *[-+]?\d|\d[;\t] *-?\d+,\d|\"-?\d+,\d+\"", top
    )
    return bool(separated) and not re.search(r"\d\.\d|\d,-?\d+,-?\d", top)


def fields_of(text: str, decimal: str | None = None) -> Iterator[Fields]:
    """For each line that has a number."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = NOISE.sub("", text if text.isascii() else text.translate(PLAIN))
    text = INDEX.sub(lambda match: match[match.lastindex or 0], text)
    commas = decimal == "comma" if decimal else has_decimal_commas(text)
    split, header = (WITH_COMMA if commas else WITH_POINT).split, tuple[str, ...]()
    label = ""  # on a line of its own, as from print("W:\n", W)
    for number, line in whole_lines(text):
        line, label = f"{label} {line}" if label and line.lstrip().startswith("[") else line, ""
        parts = split(ACCOUNTANTS_MINUS.sub(r"-\1\2", line) if header else line)
        if len(parts) > 1:
            numbers = [part.replace(",", ".") for part in parts[1::2]] if commas else parts[1::2]
            yield Fields(number, shape_of("\n".join(parts[::2]), header), numbers)
        elif line.rstrip().endswith((":", "=")):
            label = line
        elif len(names := [label_in(cell) or "" for cell in cells_of(line.lstrip("# "))]) > 1:
            header = tuple(names) if any(map(is_weight_name, names)) else header


def is_bias_name(label: str) -> bool:
    return bool(BIAS.fullmatch(label))


def is_weight_name(label: str) -> bool:
    return bool(WEIGHT.fullmatch(label)) or is_bias_name(label)
