"""The Rule pane, shown where there is room to spare: the formulas that run."""

from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.rule import derivation, hypothesis_text, rule_formula
from perceptron_lab.explain.symbols import Line
from perceptron_lab.ui.cells.canvas import Box, Canvas
from perceptron_lab.ui.cells.lettering import with_keys, wrapped
from perceptron_lab.ui.lab import Lab
from perceptron_lab.views.memo import remembered


def derivation_lines(setup: Setup) -> list[Line]:
    return [[(f"{left} ", "dim"), (right, "text")] for left, right in derivation(setup)]


@remembered
def text(setup: Setup, width: int, ascii: bool) -> list[Line]:
    """Return the rule's formulas or, with a typed loss, how the rule follows from it."""
    update: list[Line] = [[(part, "heading")] for part in rule_formula(setup).split("; ")]
    derived = derivation_lines(setup)
    if not derived:
        sentences = hypothesis_text(setup).removesuffix(".").split(". ")
        lines = [*([(sentence, "text")] for sentence in sentences), *update]
    elif setup.learner.is_surface:
        lines = derived[1:] + update
    elif setup.learner.is_plain:  # the derivation ends in the update
        lines = derived
    else:
        lines = derived + update
    return [part for line in lines for part in wrapped(line, width, ascii)]


def lines_wanted(lab: Lab, width: int) -> int:
    return len(text(lab.run.setup, width - 4, lab.style.ascii)) + 2


def draw(area: Canvas, lab: Lab) -> None:
    box = Box(area, "Rule")
    box.inner.write_lines(1, 0, text(lab.run.setup, area.width - 4, area.ascii))
    box.label(box.bottom, with_keys("`F` edits it", "dim"))
