"""The pane in which the chosen view stands."""

from dataclasses import replace
from functools import partial

from perceptron_lab.ui.cells.canvas import Box, Canvas
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.views.axes import Axes, lay_out
from perceptron_lab.ui.views.glyphs import glyph
from perceptron_lab.ui.views.graph import PLOTEXT
from perceptron_lab.ui.views.marks import Entry, Painter
from perceptron_lab.ui.views.words import tag_lines, write_in_corner, write_legend
from perceptron_lab.ui.waiting import draw_again, result_of
from perceptron_lab.views.catalogue import VIEWS, scene_of
from perceptron_lab.views.scene import Curve, Panel
from perceptron_lab.views.spans import length
from perceptron_lab.views.subject import Room, Subject

LEAST_PLOT = 4  # lines
CAN_HIDE_A_STAGE = ("neuron", "network")  # these leave blank the stage that is being asked


def subject_of(lab: Lab, room: Room) -> Subject:
    """Return what a view is to show of this lab."""
    viewing, setup = lab.viewing, lab.run.setup
    has_row = viewing.focus == "data" and viewing.row < len(setup.data) and not lab.quiz.question
    has_unit = viewing.unit is not None and viewing.unit < len(setup.layout.units)
    return Subject(
        lab.run,
        room,
        lab.moment,
        pinned=viewing.pinned,
        row=viewing.row if has_row else None,
        unit=viewing.unit if has_unit else None,
        inputs_shown=viewing.features_shown,
        weights_shown=viewing.weights_shown,
        digits=viewing.digits,
        is_predicting=lab.quiz.predicting,
        hides_best=lab.hides("best"),
        hides_curves=lab.hides("curves"),
    )


def view_shown(lab: Lab) -> str:
    """Return the chosen view's name, or the plot's if that view would give an answer away."""
    view = lab.viewing.view
    if lab.quiz.question and not (lab.viewing.stage and view in CAN_HIDE_A_STAGE):
        return "plot"
    return view


def draw(area: Canvas, lab: Lab) -> None:
    view = view_shown(lab)
    box = Box(area, VIEWS[view].title, lab.viewing.focus == "plot")
    inner = box.inner
    subject = subject_of(lab, Room(inner.width, inner.height))
    # A screen cannot wait. It takes what is ready, and is drawn again when the rest has come.
    subject = replace(subject, fetch=partial(result_of, area), draw_again=partial(draw_again, area))
    scene = scene_of(view, subject)
    has_curves = any(isinstance(mark, Curve) for panel in scene.panels for mark in panel.marks)
    if has_curves and not result_of(area, PLOTEXT):
        return
    for line in scene.text:
        inner.write_centred(line)
    left = 0
    entries: list[Entry] = []
    for panel in scene.panels:
        width = int(length(panel.across.span)) if panel.is_diagram else inner.width - left
        if painter := draw_panel(box, inner.part(left, 0, width), panel):
            entries = painter.classes + painter.entries + entries
            if panel.takes_points and view == "plot":
                draw_cursor(painter, lab)
            painter.finish()
        left += width
    write_legend(box, list(dict.fromkeys(entries)), scene.caption)


def draw_panel(box: Box, area: Canvas, panel: Panel) -> Painter | None:
    """Draw a panel's words and marks. Return None if the words leave no room for the marks."""
    lines = [part for line in panel.text for part in area.wrap(line, 1)]
    area.write_lines(1, 0, lines)
    if (lines and area.height - len(lines) < LEAST_PLOT) or area.width < 8:
        return None
    page = area.part(0, len(lines))
    if panel.is_diagram:
        axes = Axes(panel.across.span, panel.up.span, page.width, page.height)
    else:
        page, axes = lay_out(box, page, panel.across, panel.up)
        page.spot("page" if panel.takes_points else "axes", axes)
    painter = Painter(page, axes, panel.is_diagram)
    for mark in panel.marks:
        painter.draw(mark)
    if panel.remark:
        write_in_corner(painter, panel.remark, "changed")
    tag_lines(painter)
    if panel.note:
        write_in_corner(painter, panel.note, "dim", is_note=True)
    return painter


def draw_cursor(painter: Painter, lab: Lab) -> None:
    """Draw the cursor. On an empty page that has none, say how to get one."""
    page = painter.page
    x, y = painter.axes.cell_of(*lab.editor.cursor)
    if lab.viewing.focus != "plot":
        if not len(lab.run.setup.data):
            page.write_centred(with_keys(" Press `c`, and place some points. ", "dim"))
    elif painter.is_on_page(x, y):
        shape = "cursor" if lab.editor.carried is None else "disc"
        painter.highlight(x, y, glyph(shape, page.ascii))
