"""The examples, and what the learner makes of them."""

from perceptron_lab.run.setup import Setup
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.lettering import with_keys
from perceptron_lab.ui.views import curve, plane, projection
from perceptron_lab.ui.views.marks import stamp
from perceptron_lab.ui.views.scene import POINTS, Scene


def has_places(setup: Setup) -> bool:
    """Whether a place on the plot is all that a row needs, so that a cursor can add one."""
    data = setup.data
    return len(data.targets) == 1 and len(data.inputs) <= (2 if data.classes else 1)


def draw_scene(box: Box, area: Canvas, scene: Scene) -> None:
    data = scene.setup.data
    if has_places(scene.setup) or (data.classes and scene.pair):
        (curve if len(data.inputs) == 1 else plane).draw(box, area, scene)
    elif scene.w is None:
        area.write_centred([("This plot would give the answer away.", "dim")])
    elif not len(data):
        area.write_centred([("There are no rows.", "dim")])
    elif data.classes:
        projection.draw_distances(box, area, scene)
    else:
        projection.draw_predictions(box, area, scene)


def scene_of(lab: Lab) -> Scene:
    run, setup = lab.run, lab.run.setup
    first, pair = run.experiment.setup.data, lab.viewing.features_shown
    if lab.quiz.question:
        return Scene(setup, first, None, row=lab.quiz.question.row, pair=pair)
    step, goal, pinned = lab.last_step, None, None
    before = step.before.w if step and step.updated else None
    if (edit := run.last_edit) and edit.kind == "weights":
        before = run.judges[run.applied - 1].segment.at(edit.step).w
    if setup.settings.rule == "linear" and setup.learner.is_linear and len(setup.data):
        goal = getattr(lab.peek(run.segment.facts.least_squares), "weights", None)
    if lab.viewing.pinned and lab.viewing.pinned.setup.data.inputs == setup.data.inputs:
        pinned = lab.viewing.pinned.setup, lab.viewing.pinned.state.w
    row = step.row if step else None
    if lab.viewing.focus == "data" and lab.viewing.row < len(setup.data):
        row = lab.viewing.row
    return Scene(
        setup,
        first,
        run.state.w,
        before,
        row,
        goal,
        pinned=pinned,
        pair=pair,
        sides=not lab.quiz.predicting,
    )


def draw(box: Box, lab: Lab) -> None:
    draw_scene(box, box.inner, scene_of(lab))
    spot = box.inner.find("page")
    if spot and lab.viewing.focus == "plot":
        page, axes = box.inner.part(spot.x - box.inner.x, spot.y - box.inner.y), spot.value
        (column,), (row,), (inside,) = axes.cells(*lab.editor.cursor)
        if inside and page.chars[row, column] not in POINTS:
            carried = lab.editor.carried is not None
            stamp(page, (row, column), "here" if carried else "cursor")
        for x, glyph in (column - 1, "<"), (column + 1, ">"):
            if inside and 0 <= x < spot.width and page.chars[row, x] not in POINTS:
                page.write(x, row, [(glyph, "key")])
        if inside:
            page.part(max(column - 1, 0), row, 2 + (column > 0), 1).tint("chosen")
    elif spot and not len(lab.run.setup.data):
        box.inner.write_centred(
            with_keys(" Press `c` for a cursor, and place some points. ", "dim")
        )
