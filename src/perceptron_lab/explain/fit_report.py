"""What `fit` finds: the weights, the error, and which rows are wrong."""

import numpy as np

from perceptron_lab.analysis.newton import objective
from perceptron_lab.arrays import Floats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.formats import right_aligned
from perceptron_lab.explain.preamble import title
from perceptron_lab.explain.reports import Report, add_classes, add_columns, add_scaling
from perceptron_lab.explain.symbols import conventions, weight_name
from perceptron_lab.formulas.tree import operators_in
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.best import Best
from perceptron_lab.run.goal import Ending
from perceptron_lab.run.run import Run
from perceptron_lab.text import count, listing, number, vector

MOST_LISTED = 12  # wrong rows, or weights of one class
MOST_COUNTS = 20  # of a kernel's weights, before those that are 0 are left out


def error_text(setup: Setup, error: float, rows: int) -> str:
    """Write an error on so many rows, and say what kind it is."""
    settings, learner = setup.settings, setup.learner
    if abs(error) >= hypothesis.LARGEST:
        return "not a finite number"
    if learner.counts_mistakes:
        return f"{number(error, 4)} ({round(error * rows):,} of {rows:,} wrong)"
    if settings.has_typed_loss:
        return number(error) if learner.is_surface else f"{number(error)} (mean of your loss)"
    loss = "log" if learner.loss and "log" in operators_in(learner.loss) else "squared"
    return f"{number(error)} (mean {loss} loss)"


def own_error(setup: Setup, error: float) -> float:
    """Return the error in the file's own units."""
    return min(error * setup.error_unit, hypothesis.LARGEST)


def weight_lines(setup: Setup, w: Floats) -> list[str]:
    """Write weights, with a line for each class's unit, and no bias whose input is 0."""
    classes, shown = setup.settings.classes, w[setup.problem.shown_weights]
    if setup.learner.kernel and len(w) > MOST_COUNTS:
        places = np.flatnonzero(w).tolist()
        used = ", ".join(f"{weight_name(setup.problem, j)} = {number(w[j])}" for j in places)
        return [f"{used}; any other is 0" if used else "all 0"]
    if not classes or setup.layout.is_network:
        return [vector(shown)]
    width = max(map(len, classes))
    units = zip(classes, shown.reshape(len(classes), -1), strict=True)
    return [f"{name:<{width}}  {vector(unit, most=MOST_LISTED)}" for name, unit in units]


def add_vector(report: Report, setup: Setup, label: str, field: str, w: Floats) -> None:
    report.fields[field] = w.tolist()
    report.add_lines(label, weight_lines(setup, w))


def add_weights(report: Report, run: Run) -> None:
    setup, w = run.setup, run.state.w
    add_vector(report, setup, "weights", "weights", as_reported(run, w))
    if setup.scaling or setup.target_scaling:
        own = setup.unscaled(w)
        report.fields["scaled_weights"] = w.tolist()
        report.fields["unscaled_weights"] = None if own is None else own.tolist()
        if own is not None and run.experiment.scales_unasked:
            report.add_lines("scaled weights", weight_lines(setup, w))
        elif own is not None:
            report.add_lines("in own units", weight_lines(setup, own))
    if setup.learner.averaged:
        average = as_reported(run, run.state.average)
        add_vector(report, setup, "average weights", "average_weights", average)


def as_reported(run: Run, w: Floats) -> Floats:
    """Return the weights in the file's own units, unless the user asked for scaling."""
    own = run.setup.unscaled(w) if run.experiment.scales_unasked else None
    return w if own is None else own


def add_confusion(report: Report, setup: Setup, w: Floats) -> None:
    """Add which rows are wrong, and the table of each true class against each given one."""
    problem, classes, true = setup.problem, setup.data.classes, setup.data.class_numbers
    assert classes
    z = hypothesis.sums(problem, w, problem.X)
    is_wrong = hypothesis.mistakes(problem, z, problem.F.T)
    rows = (np.flatnonzero(is_wrong) + 1).tolist()
    text = f"{len(rows):,} of {problem.m:,}"
    if 0 < len(rows) <= MOST_LISTED:
        text += f": {'rows' if len(rows) > 1 else 'row'} {', '.join(map(str, rows))}"
    report.add("wrong", text, wrong=len(rows))

    given = hypothesis.classes(z) if classes.unit_each else np.where(is_wrong, 1 - true, true)
    size = len(classes.names)
    table = np.bincount(true * size + given, minlength=size * size).reshape(size, size).tolist()
    report.fields |= {"classes": list(classes.names), "confusion": table}
    names = [listing([name]) for name in classes.names]  # which cuts a long one short
    cells = [["called:", *names]]
    cells += [[f"is {name}", *map(str, row)] for name, row in zip(names, table, strict=True)]
    report.add_lines("confusion", ["  ".join(row) for row in right_aligned(cells)])


def add_best(report: Report, run: Run, ending: Ending) -> None:
    """Add the best weights on the way, if the pocket or the run's ending has them."""
    setup, state = run.setup, run.state
    best = Best(tuple(state.best), state.best_error, True) if setup.settings.pocket else ending.best
    if not best:
        return
    weights, error = as_reported(run, np.array(best.weights)), own_error(setup, best.error)
    add_vector(report, setup, "best weights", "best_weights", weights)
    text = error_text(setup, error, setup.problem.m)
    if not best.is_complete:
        text += ", among a sample of the updates; --pocket tries them all"
    report.add("best error", text, best_error=error)


def add_unseen_error(report: Report, run: Run) -> None:
    """Add the error on held-out rows, or on a fresh sample of generated data."""
    kind = run.experiment.unseen_kind
    if not kind:
        return
    X, F = run.experiment.unseen
    error = own_error(run.setup, float(hypothesis.errors(run.setup.problem, run.state.w, X, F)))
    rows = "held-out rows" if kind == "test" else "a fresh sample"
    text = f"{error_text(run.setup, error, len(X))}, on {rows}"
    report.add(f"{kind} error", text, **{f"{kind}_error": error})


def fit_report(run: Run, ending: Ending) -> Report:
    state, setup, problem = run.state, run.setup, run.setup.problem
    report = Report(title(run.experiment.name, setup))
    report.add("status", f"{ending.status}. {ending.reason}", status=ending.status)
    if not setup.learner.is_surface:
        add_columns(report, setup)
    made = f"in {count(state.epoch, 'epoch')}, with {count(state.updates, 'update')}"
    counts = {"steps": state.step, "epochs": state.epoch, "updates": state.updates}
    report.add("steps", f"{state.step:,}, {made}", **counts)
    add_weights(report, run)
    error = own_error(setup, hypothesis.error(problem, state.w))
    report.add("error", error_text(setup, error, problem.m), error=error)
    if setup.learner.penalties:
        total = float(hypothesis.finite(np.array(objective(problem, state.w))))
        report.add("with penalty", number(total), penalised_error=total)
    if setup.data.classes:
        add_confusion(report, setup, state.w)
    add_best(report, run, ending)
    add_unseen_error(report, run)
    add_scaling(report, setup)
    add_classes(report, setup)
    report.add("conventions", "; ".join(conventions(setup)))
    report.fields |= {"reason": ending.reason, "rule": setup.settings.rule}
    report.fields |= {"alpha": setup.settings.alpha, "decay": setup.settings.decay or None}
    return report
