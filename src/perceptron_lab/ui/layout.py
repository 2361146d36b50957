"""Where each pane goes. Those on the left take what they need, and the others share the rest."""

from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes import data, question, rule, weights

LOG_BESIDE = 170  # columns from which the log stands beside the plot, which is then nearly square
LEAST_LOG, TALLEST_LOG = 6, 16  # lines, under the plot
LOG_SHARE = 0.36  # of the height
LEAST_PLOT = 7  # lines
WIDEST_LEFT = 64  # columns
TALL = 30  # lines from which the weights may take half of the left column


def areas(body: Canvas, lab: Lab, usual_height: int) -> dict[str, Canvas]:
    """Return each pane's area, by its name.

    A long message makes the body shorter than usual. The lower panes give up their room first, so
    that the plot holds still.
    """
    if lab.viewing.zoomed and not lab.quiz.question:
        return zoomed_areas(body, lab)
    left = left_width(body, lab)
    log_height = min(max(round(usual_height * LOG_SHARE), LEAST_LOG), TALLEST_LOG)
    question_height = len(question.lines(lab, body.width - left - 4, body.ascii)) + 2
    top = min(usual_height - log_height, body.height - max(question_height, LEAST_LOG))
    top = max(top, min(LEAST_PLOT, body.height - 3))
    found = left_column(body.part(0, 0, left), lab, top)
    if body.width < LOG_BESIDE:
        return found | {"plot": body.part(left, 0, height=top), "log": body.part(left, top)}
    log_width = min(max((body.width - left) * 2 // 5, 60), 100)
    plot_width = body.width - left - log_width
    return found | {"plot": body.part(left, 0, plot_width), "log": body.part(left + plot_width, 0)}


def zoomed_areas(body: Canvas, lab: Lab) -> dict[str, Canvas]:
    """Give the body to one pane. Inside a step, the plot keeps the stage's working beneath it."""
    if lab.viewing.focus or not lab.viewing.stage:
        return {lab.viewing.focus or "plot": body}
    log_height = min(max(update_lines(lab) + 3, LEAST_LOG), body.height * 2 // 3)
    top = body.height - log_height
    return {"plot": body.part(0, 0, height=top), "log": body.part(0, top)}


def left_width(body: Canvas, lab: Lab) -> int:
    """Return the width that the data and weights want, up to a share of the screen."""
    least = 29 if body.width >= 76 else 24
    tenths = 3 if lab.viewing.digits <= 6 else 4
    most = min(max(least, body.width * tenths // 10), WIDEST_LEFT)
    return min(max(least, data.width_wanted(lab, most), weights.width_wanted(lab)), most)


def update_lines(lab: Lab) -> int:
    """Return the most lines that one unit's update takes: one for each assignment to a weight."""
    setup = lab.run.setup
    assignments = len(setup.learner.update) + (1 if setup.problem.batched else 0)
    return assignments * max(layer.width for layer in setup.layout.layers)


def left_column(column: Canvas, lab: Lab, top: int) -> dict[str, Canvas]:
    """Place the data, the rule if there is room for it, and the weights.

    The data end no lower than `top`, where the plot does, unless the column is tall.
    """
    rule_lines = rule.lines_wanted(lab, column.width)
    weight_lines = weights.lines_wanted(lab)
    if lab.run.setup.learner.is_surface:
        height = min(rule_lines, top)
        return {"rule": column.part(0, 0, height=height), "weights": column.part(0, height)}
    if lab.quiz.question:  # the student works from the weights
        top = min(top, column.height - min(len(lab.run.state.w) + 2, 7))
    if column.height >= TALL:
        top = column.height - min(max(weight_lines, column.height - top), column.height // 2)
    height = min(data.lines_wanted(lab), top)
    found = {"data": column.part(0, 0, height=height)}
    if height + rule_lines + weight_lines <= column.height and not lab.tutor:
        found["rule"] = column.part(0, height, height=rule_lines)
        height += rule_lines
    return found | {"weights": column.part(0, height)}
