"""Where each pane goes. Those on the left take what they need, and the others the rest."""

from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes import data, question, rule, weights

LOG_BESIDE = 170  # columns from which the log stands beside the plot, which is then nearly square


def areas(body: Canvas, lab: Lab, usual_height: int) -> dict[str, Canvas]:
    """A long message takes its room from the lower panes first, so that the plot holds still."""
    if lab.viewing.zoomed and not lab.quiz.question:
        focus = lab.viewing.focus or "plot"
        if lab.viewing.stage and not lab.viewing.focus:  # a stage needs its working
            top = body.height - min(max(update_lines(lab) + 3, 6), body.height * 2 // 3)
            return {"plot": body.part(0, 0, height=top), "log": body.part(0, top)}
        return {focus: body}
    least = 29 if body.width >= 76 else 24
    most = min(max(least, body.width * (3 if lab.viewing.digits <= 6 else 4) // 10), 64)
    widths = data.size_wanted(lab, most)[0], weights.size_wanted(lab)[0]
    left = min(max(least, *widths), most)

    lower = min(max(round(usual_height * 0.36), 6), 16)
    asked = len(question.lines(lab, body.width - left - 4, body.ascii))
    top = min(usual_height - lower, body.height - max(asked + 2, 6))
    top = max(top, min(7, body.height - 3))
    found = left_column(body.part(0, 0, left), lab, top)
    if body.width >= LOG_BESIDE:
        plot = body.width - left - min(max((body.width - left) * 2 // 5, 60), 100)
        return found | {"plot": body.part(left, 0, plot), "log": body.part(left + plot, 0)}
    return found | {"plot": body.part(left, 0, height=top), "log": body.part(left, top)}


def update_lines(lab: Lab) -> int:
    """The most that one unit's update takes: a line for each assignment to each weight."""
    setup = lab.run.setup
    each = len(setup.learner.update) + setup.problem.batched
    return each * max(layer.width for layer in setup.layout.layers)


def left_column(column: Canvas, lab: Lab, top: int) -> dict[str, Canvas]:
    """The data, the rule if there is room for it, and the weights."""
    rule_lines, weight_lines = rule.lines_wanted(lab, column.width), weights.size_wanted(lab)[1]
    if lab.run.setup.learner.is_surface:
        height = min(rule_lines, top)
        return {"rule": column.part(0, 0, height=height), "weights": column.part(0, height)}
    if lab.quiz.question:  # the student works from the weights
        top = min(top, column.height - min(len(lab.run.state.w) + 2, 7))
    if column.height >= 30:
        top = column.height - min(max(weight_lines, column.height - top), column.height // 2)
    height = min(data.size_wanted(lab, column.width)[1], top)
    found = {"data": column.part(0, 0, height=height)}
    if height + rule_lines + weight_lines <= column.height and not lab.tutor:
        found["rule"] = column.part(0, height, height=rule_lines)
        height += rule_lines
    return found | {"weights": column.part(0, height)}
