"""The numbers on each line of a printout, with the word that each stands under or after."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

NUMBER = (
    r"(?<![\w.])[-+]?(?:"
    r"\d+/[1-9]\d*(?![.\d])"  # a fraction
    r"|(?:\d+{point}?\d*|{point}\d+)(?:[eE][-+]?\d+)?"
    r"|(?i:nan|inf(?:inity)?)\b)"
)
NUMBER_WITH_POINT = re.compile(f"({NUMBER.format(point=r'[.]')})")
NUMBER_WITH_COMMA = re.compile(f"({NUMBER.format(point='[.,]')})")
IN_ASCII = str.maketrans("₀₁₂₃₄₅₆₇₈₉−–\xa0", "0123456789-- ")
# What libraries print around their numbers: colours, np.float64(…), tensor(…, dtype=…).
DECORATION = re.compile(
    r"\x1b\[[0-9;]*m|(?:np|numpy)\.(?:float|int)\d+|\b(?:array|tensor|matrix)(?=\()"
    r"|, (?:dtype|grad_fn|requires_grad|device)=[^)]*"
)
# The 1 of w[1], w(1) or w_{1}, which is part of a name and no value.
INDEX = re.compile(r"(?<=[^\W\d])(?:_?\[(\d+)\]|_?\((\d+)\)|_\{(\d+)\})(?= *[=:,;|\t ])")
WORD = re.compile(r"[^\W\d][\w.']*")
# Words that make a weight's name mean something else, as in “change in w” or “best w”.
QUALIFIER = re.compile(
    r"(?i)(?:\b(?:delta|change(?: in)?|grad\w*|old|mean|average|best|Δ)[ _]+|[∂∇])(?=w|b)"
)
QUALIFIED = "other_"  # stands for those words in a label
ARITHMETIC = re.compile(r"[/*·^+] *$")  # a number after this is part of a formula
ENCLOSED = r'"[^"]*+"|\[[^][]*+\]|\([^()]*+\)'
CELL_BREAK = re.compile(r"[,;|\t&]")
# A whole cell, written (0.5) or 0.5-, as a spreadsheet may show −0.5.
ACCOUNTANTS_MINUS = re.compile(
    r'(?<![^,;|\t"])(?:\((\d+(?:\.\d+)?)\)|(\d+(?:\.\d+)?)-)(?![^,;|\t"])'
)
# Numbers such as 0,1;0,2, which something other than a comma separates.
DECIMAL_COMMAS = re.compile(r'\d,\d+"?(?:[;\t|]| +|,") *[-+]?\d|\d[;\t] *-?\d+,\d|"-?\d+,\d+"')
NO_DECIMAL_COMMAS = re.compile(r"\d\.\d|\d,-?\d+,-?\d")
BIAS = re.compile(r"(self\.|new_?)?(b|bias(es)?|intercept|threshold)(\d*|[ho]|_\w*)")
WEIGHT = re.compile(r"(\w+\.|new_?)?(w|weights?|theta|θ|coef\w*)(\d*|[ihoxy]{1,2}|_\w*)'?")

LONGEST_ARRAY = 20_000  # lines, for one that numpy has wrapped
SAMPLE = 20_000  # characters from which the decimal mark is guessed
PLACEHOLDER = "\0"  # for a number, in a line whose cells are being counted

Header = tuple[str, ...]  # a table's headings, as labels


class Shape(NamedTuple):
    """What lines have in common if they differ only in their numbers."""

    labels: tuple[str, ...]  # of each number
    brackets: tuple[int, ...]  # which pair of outermost brackets holds it, from 1; or 0
    words: str


class PrintedLine(NamedTuple):
    """A line that has numbers."""

    line: int  # in the file, from 1
    shape: Shape
    numbers: list[str]


def is_bias_name(label: str) -> bool:
    return bool(BIAS.fullmatch(label))


def is_weight_name(label: str) -> bool:
    """Whether the label names a weight. A bias is one too."""
    return bool(WEIGHT.fullmatch(label)) or is_bias_name(label)


def label_in(text: str) -> str:
    """Return the last word, if any. “Change in w” is one word, so that it is not taken for w."""
    words = WORD.findall(QUALIFIER.sub(QUALIFIED, text))
    return words[-1].lower().rstrip(".") if words else ""


@lru_cache(maxsize=4096)
def shape_of(gaps: tuple[str, ...], header: Header) -> Shape:
    """Find a line's shape from the text before, between and after its numbers."""
    labels: list[str] = []
    brackets: list[int] = []
    label = ""  # which holds for the next numbers too, as in w = [1 2 3]
    depth = pairs = 0
    for gap in gaps[:-1]:
        for bracket in re.findall(r"[][(){}]", gap):
            if bracket in "[({":
                depth += 1
                if depth == 1:
                    pairs += 1
            elif depth > 1:
                depth -= 1
            else:
                depth, label = 0, ""
        label = "" if ARITHMETIC.search(gap) else label_in(gap) or label
        labels.append(label)
        brackets.append(pairs if depth else 0)
    if header and not any(map(is_weight_name, labels)):
        labels = under_header(gaps, header) or labels
    return Shape(tuple(labels), tuple(brackets), " ".join(WORD.findall(" ".join(gaps))).lower())


def cells_of(line: str) -> list[str]:
    """Split a table's row. Whatever is in brackets or quotes stays in one cell."""
    breaks = r",;|\t&" if CELL_BREAK.search(re.sub(ENCLOSED, "", line)) else " "
    cells = re.findall(rf"((?:{ENCLOSED}|[^{breaks}])*+)(?:[{breaks}]|$)", line)
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell for cell in cells if cell] if breaks == " " else cells


def under_header(gaps: tuple[str, ...], header: Header) -> list[str] | None:
    """Return the heading over each number, or None if the line is no row of that table."""
    line = PLACEHOLDER.join(gaps)
    cells = cells_of(line)
    if len(cells) == len(header) + 1 and "" not in header:  # pandas names no index column
        header = ("", *header)
    # A number among words, as in #DIV/0!, is no value. A line with several is a sentence.
    wordy = [k for k, cell in enumerate(cells) if k and PLACEHOLDER in cell and WORD.search(cell)]
    if len(wordy) > 1:
        return None
    is_cut_short = len(cells) < len(header) and CELL_BREAK.search(line) and not wordy
    if len(cells) != len(header) and not is_cut_short:
        return None
    labels = []
    for k, cell in enumerate(cells):
        labels += ["" if k in wordy else header[k]] * cell.count(PLACEHOLDER)
    return labels


def whole_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number. An array that runs over several lines counts as one."""
    lines = text.split("\n")
    unclosed: list[str] = []
    depth = 0
    for number, line in enumerate(lines, 1):
        if unclosed and WORD.match(line) and not NUMBER_WITH_POINT.match(line):  # it never closes
            yield number - len(unclosed), " ".join(unclosed)
            unclosed, depth = [], 0
        unclosed.append(line)
        depth += line.count("[") - line.count("]")
        if depth <= 0 or len(unclosed) > LONGEST_ARRAY or number == len(lines):
            yield number + 1 - len(unclosed), " ".join(unclosed)
            unclosed, depth = [], 0


def has_decimal_commas(text: str) -> bool:
    sample = text[:SAMPLE]
    return bool(DECIMAL_COMMAS.search(sample)) and not NO_DECIMAL_COMMAS.search(sample)


def undecorated(text: str) -> str:
    """Take out whatever would be mistaken for a number, or would hide one."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = DECORATION.sub("", text if text.isascii() else text.translate(IN_ASCII))
    return INDEX.sub(lambda match: match[match.lastindex or 0], text)


def header_in(line: str) -> Header:
    """Return the headings of a table that has weights, or none if the line is something else."""
    names = tuple(label_in(cell) for cell in cells_of(line.lstrip("# ")))
    return names if len(names) > 1 and any(map(is_weight_name, names)) else ()


def printed_lines(text: str, decimal: str | None = None) -> Iterator[PrintedLine]:
    """Yield each line that has a number. `decimal` is the decimal mark, if the user named it."""
    text = undecorated(text)
    has_commas = decimal == "comma" if decimal else has_decimal_commas(text)
    number_pattern = NUMBER_WITH_COMMA if has_commas else NUMBER_WITH_POINT
    header: Header = ()
    label_above = ""  # on a line of its own, as from print("W:\n", W)
    for number, line in whole_lines(text):
        if label_above and line.lstrip().startswith("["):
            line = f"{label_above} {line}"
        label_above = ""
        parts = number_pattern.split(ACCOUNTANTS_MINUS.sub(r"-\1\2", line) if header else line)
        gaps, numbers = tuple(parts[::2]), parts[1::2]
        if has_commas:
            numbers = [each.replace(",", ".") for each in numbers]
        if numbers:
            yield PrintedLine(number, shape_of(gaps, header), numbers)
        elif line.rstrip().endswith((":", "=")):
            label_above = line
        else:
            header = header_in(line) or header
