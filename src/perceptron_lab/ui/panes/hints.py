"""The bottom line: the keys that suit the moment."""

import re

from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.tutor import Tutor

GAP = "  "  # between two hints
ALWAYS = "`?` help  `q` quit"
USUAL = (
    "`space` step  `b` back  `.` stage  `p` run  `v` view  `d` data  `l` lessons  `s` settings  "
    "`F` formulas  `B` my book  `r` reset  "
    "`1-5` learner  `f` finish  `i` predict  `c` cursor  `k` pin  `tab` pane  `z` zoom  `g` go to"
)
PLAYING = "`p` pause  `+` faster  `-` slower  `v` view"
WORKING = "`esc` stop  `v` view"
IN_A_STEP = "`.` next stage  `,` stage back  `space` step  `#` digits  `z` zoom  `i` predict"
IN_A_TALK = "`pagedown` on  `pageup` back  `<` `>` page  `space` step  `v` view"
IN_A_LESSON = "`<` `>` page  `space` step  `b` back  `l` lessons  `R` redo page  `v` view"
FOCUSED = {
    "data": "`↑↓` row  `enter` edit  `n` new  `x` delete  `o` relabel  `esc` done  `←→` features",
    "weights": "`↑↓` weight  `←→` nudge  `enter` type  `esc` done  `tab` next pane  `z` zoom",
    "log": "`↑↓` step  `enter` go there  `home` first  `end` last  `esc` done  `←→` by 100",
    "plot": "`←↑↓→` cursor  `n` add ●  `N` add ○  `m` move  `x` delete  `o` relabel  `esc` done",
}
PLOT_WITHOUT_CLASSES = "`←↑↓→` cursor  `n` add  `m` move  `x` delete  `esc` done  `tab` next pane"
CARRYING = "`←↑↓→` carry the point  `m` put it down  `esc` leave it where it was"
ASCII_ARROWS = {"↑↓": "up/dn", "←→": "lt/rt"}
FITS_SETTINGS = 84  # columns. In fewer, a shorter word keeps that key on the bar.


def hints_for(lab: Lab) -> str:
    """Return the hints that suit the moment, with the most useful first."""
    viewing = lab.viewing
    if lab.jobs.long_job:
        return PLAYING if lab.jobs.is_playing else WORKING
    if viewing.focus == "plot" and lab.editor.carried is not None:
        return CARRYING
    if viewing.focus == "plot" and not lab.run.setup.data.classes:
        return PLOT_WITHOUT_CLASSES
    if viewing.focus:
        return FOCUSED[viewing.focus]
    if lab.tutor:
        return IN_A_TALK if lab.tutor.lesson.is_talk else task_hints(lab.tutor) + GAP + IN_A_LESSON
    if viewing.stage:
        return IN_A_STEP
    hints = USUAL
    if viewing.view == "network":
        hints = hints.replace("`p` run", "`y` unit  `p` run")
    if lab.quiz.predicting:
        hints = hints.replace("`space` step", "`space` predict")
    return hints


def task_hints(tutor: Tutor) -> str:
    if tutor.done:
        return "`enter` go on"
    if tutor.page.choices:
        return f"`1-{len(tutor.page.choices)}` choose  `h` hint"
    return "`enter` answer  `h` hint" if tutor.page.answer else "`h` hint"


def place_in_lesson(bar: Canvas, tutor: Tutor) -> str:
    name = "Lesson" if tutor.number is None else f"Lesson {tutor.number + 1}"
    if bar.width >= 120:
        name += f": {bar.cut(tutor.lesson.title, 40)}"
    return f"{name} · {tutor.page_index + 1}/{len(tutor.lesson.pages)}"


def draw(bar: Canvas, lab: Lab, audience_hints: str | None) -> None:
    """Draw as many hints as fit. Each can be clicked."""
    if audience_hints is not None:
        hints, at_right = audience_hints, ""
    elif lab.prompt:
        hints, at_right = lab.prompt.hints, ""
    else:
        hints = lab.hints.format(hints_for(lab))
        at_right = "" if lab.viewing.focus else ALWAYS
    if bar.width < FITS_SETTINGS:
        hints = hints.replace("settings", "setup")

    bar.tint("bar")
    x = bar.write(1, 0, [(place_in_lesson(bar, lab.tutor) + GAP, "strong")] if lab.tutor else [])
    right_start = bar.width - 1 - bar.length(with_keys(at_right))
    end = right_start - len(GAP) if at_right else right_start
    for hint in hints.split(GAP):
        if x + bar.length(with_keys(hint)) > end:
            break
        x = draw_hint(bar, x, hint) + len(GAP)
    if at_right:
        x = right_start
        for hint in at_right.split(GAP):
            x = draw_hint(bar, x, hint) + len(GAP)


def draw_hint(bar: Canvas, x: int, hint: str) -> int:
    """Return the column after it."""
    if bar.ascii:
        hint = re.sub("[←↑↓→]+", lambda arrows: ASCII_ARROWS.get(arrows[0], "arrows"), hint)
    end = bar.write(x, 0, with_keys(hint, "dim"))
    key = hint.split("`")[1]
    bar.part(x, 0, end - x).spot("key", "escape" if key == "esc" else key)
    return end
