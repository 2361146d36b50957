"""A lesson's page that has only text, and the teacher's notes."""

import re

from perceptron_lab.explain.symbols import Line
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.lab import Lab

WIDEST = 90  # cells: longer lines are hard to read
ITEM = re.compile(r"( *)([-*•]|\d+[.)]) +(.*)")
FORMULA = re.compile(r"\$(?=\S)([^$]+)(?<=\S)\$(?!\d)")  # so that $5 and $6 stay prices
LETTERS = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "lambda": "λ", "sigma": "σ", "sum": "Σ",
}  # fmt: skip
SIGNS = {"<-": "←", "->": "→", "<=": "≤", ">=": "≥", "!=": "≠", "*": "·", "-": "−"}
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def typeset(formula: str) -> str:
    """Write a formula in symbols: `w_1 <- w_1 + alpha*x_1^2` becomes `w₁ ← w₁ + α·x₁²`."""
    formula = re.sub(r"[a-z]+", lambda word: LETTERS.get(word[0], word[0]), formula)
    formula = re.sub(r"_(\d+)", lambda index: index[1].translate(LOWERED), formula)
    formula = re.sub(r"\^([23])(?![\d.]?\d)", lambda power: "²³"[int(power[1]) - 2], formula)
    return re.sub("|".join(map(re.escape, SIGNS)), lambda sign: SIGNS[sign[0]], formula)


def inked(text: str, ink: str = "text") -> Line:
    """Return a line with its formulas typeset, and its keys picked out."""
    line: Line = []
    for k, part in enumerate(FORMULA.split(text)):
        line += [(typeset(part), "vector")] if k % 2 else with_keys(part, ink)
    return line


def text_lines(area: Canvas, text: str) -> list[Line]:
    """Lay out headings, lists, formulas on lines of their own, and paragraphs."""
    lines: list[Line] = []
    for line in text.splitlines():
        if heading := re.fullmatch(r"#+ +(.*)", line):
            lines += area.wrap(inked(heading[1], "key"))
            lines.append([("─" * area.width, "faint")])
        elif item := ITEM.fullmatch(line):
            indent, marker, words = item.groups()
            bullet = f"{indent[:8]}{marker if marker[0].isdigit() else '•'} "
            first, *rest = area.part(len(bullet), 0).wrap(inked(words))
            lines.append([(bullet, "heading"), *first])
            lines += [[(" " * len(bullet), "heading"), *part] for part in rest]
        else:
            margin = "    " if FORMULA.fullmatch(line.strip()) else ""
            parts = area.part(len(margin), 0).wrap(inked(line))
            lines += [[(margin, "text"), *part] for part in parts]
    return lines


def draw_text(area: Canvas, text: str) -> None:
    """Draw a page that has no panes. If it is too long, its blank lines go first."""
    area.spot("pane", "text")
    margins = 8 if area.width >= 76 else 2
    width = min(area.width - margins, WIDEST)
    column = area.part((area.width - width) // 2, 0, width)
    lines = text_lines(column, text)
    if len(lines) > column.height:
        lines = [line for line in lines if column.length(line)]
    if len(lines) > column.height:
        lines[column.height - 1 :] = [[("… Enlarge the window to read the rest.", "dim")]]
    column.write_lines(0, (column.height - len(lines)) // 3, lines)


def notes(lab: Lab) -> Line:
    """Return the page's notes, which only the teacher sees."""
    if not lab.tutor or not lab.tutor.page.notes:
        return []
    return [("Notes: ", "dim"), *with_keys(lab.tutor.page.notes, "dim")]
