"""A finding in words, with our working for the step beside the student's numbers."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

from perceptron_lab.checking.finding import Finding
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.explain.flags import as_flags
from perceptron_lab.explain.formats import Text
from perceptron_lab.explain.symbols import weight_name
from perceptron_lab.explain.trace import step_text
from perceptron_lab.rules.problem import Problem
from perceptron_lab.run.run import Run
from perceptron_lab.text import count, number
from perceptron_lab.work import complete

MOST_SHOWN = 12  # weights
NO_CAUSE = (
    "No slip or convention that we know explains all your lines. Check that your data, α and start "
    "weights are ours. Then print z, h and δ at this step, and compare them with our working."
)


def json_fields(finding: Finding) -> dict[str, Any]:
    """Return the finding's fields for JSON, which has no number for a weight that overflowed."""
    found: dict[str, Any] = {"agrees": finding.agrees}
    if not finding.agrees:
        found |= {"line": finding.line, "step": finding.step}
        for name, weights in ("expected", finding.expected), ("got", finding.got):
            found[name] = [w if isfinite(w) else None for w in weights or ()]
        options = as_flags(finding.options) or None
        found |= {"cause": finding.cause, "slip": finding.slip, "options": options}
    return found | {"lines": finding.lines, "printed": finding.printed}


def side_by_side(finding: Finding, problem: Problem, style: Text) -> str:
    """Write a table of our weights and theirs. Of many, it has those that differ most."""
    ours, theirs = finding.expected or [], finding.got or []
    by_difference = sorted(range(len(ours)), key=lambda k: -abs(ours[k] - theirs[k]))
    rows = [
        [
            weight_name(problem, problem.shown_weights[k]),
            number(ours[k], 10),
            number(theirs[k], 10),
            number(round(theirs[k] - ours[k], 12), 3),
        ]
        for k in sorted(by_difference[:MOST_SHOWN])
    ]
    return style.table(["weight", "ours", "yours", "yours − ours"], rows)


def report(finding: Finding, experiment: Experiment, style: Text) -> Iterator[str]:
    """Yield the parts of the report that `check` prints."""

    def paragraph(text: str) -> str:
        return style.prose([text])

    read = f"We read {count(finding.lines, 'line')} of weights, as printed {finding.printed}."
    if finding.agrees:
        yield paragraph(f"Your weights agree with ours, up to step {finding.step:,}. {read}")
        return
    when = f"after step {finding.step:,}" if finding.step else "at the start"
    if finding.has_ended:
        when = f"but our run makes no update after step {finding.step - 1:,}"
    yield paragraph(f"Line {finding.line:,} is the first that differs, {when}. {read}")
    yield side_by_side(finding, experiment.setup.problem, style)
    if step := run_to_show(finding, experiment).step(finding.step_to_show):
        earlier = ", where the two runs part" if step.number != finding.step else ""
        yield paragraph(f"Our working for step {step.number:,}{earlier}:")
        yield style.separate_lines(step_text(step).rstrip("\n"))
    yield paragraph(f"Cause: {finding.cause}" if finding.cause else NO_CAUSE)


def run_to_show(finding: Finding, experiment: Experiment) -> Run:
    """Return our run, at the step that the finding is about."""
    run = Run(experiment)
    complete(run.go(finding.step_to_show, judged=False))
    return run
