"""The lines under the panes: a lesson's words, a message or a prompt, and the keys to hand."""

import re

from perceptron_lab.explain.narration import describe_edit, narrate
from perceptron_lab.explain.stage_working import sentence
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import vector
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.dialogs.dialog import Prompt
from perceptron_lab.ui.dialogs.drawing import draw_typing
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.tutor import Tutor

ALWAYS = "`?` help  `q` quit"
USUAL = (
    "`space` step  `b` back  `.` stage  `p` run  `v` view  `d` data  `l` lessons  `s` settings  "
    "`F` formulas  `B` my book  `r` reset  "
    "`1-5` learner  `f` finish  `i` predict  `c` cursor  `k` pin  `tab` pane  `z` zoom  `g` go to"
)
IN_A_STEP = "`.` next stage  `,` stage back  `space` step  `#` digits  `z` zoom  `i` predict"
CHOICE_FORMS = ("[{}] ", "      "), ("{}) ", "  ")  # a key, and the gap between choices
IN_A_TALK = "`pagedown` on  `pageup` back  `<` `>` page  `space` step  `v` view"
FOCUSED = {
    "data": "`↑↓` row  `enter` edit  `n` new  `x` delete  `o` relabel  `esc` done  `←→` features",
    "weights": "`↑↓` weight  `←→` nudge  `enter` type  `esc` done  `tab` next pane  `z` zoom",
    "log": "`↑↓` step  `enter` go there  `home` first  `end` last  `esc` done  `←→` by 100",
    "plot": "`←↑↓→` cursor  `n` add ●  `N` add ○  `m` move  `x` delete  `o` relabel  `esc` done",
}
FOR_NUMBERS = "`←↑↓→` cursor  `n` add  `m` move  `x` delete  `esc` done  `tab` next pane"


def narration(lab: Lab) -> Line:
    """What has just happened, which anyone who watches may be told."""
    run = lab.run
    if lab.tutor and lab.tutor.page.text:
        return []
    if lab.viewing.stage and (moment := lab.moment) and moment.stage:
        return [(sentence(moment.step, moment.stage), "text")]
    if lab.quiz.question:
        row = "" if run.setup.learner.is_surface else f"Row {lab.quiz.question.row + 1} is next. "
        return [(f"{row}What will the rule do?", "changed")]
    if run.last_edit:
        said = describe_edit(run, run.applied - 1)
        is_word = said.split()[0] in ("row", "weights")  # and not a symbol
        return [(f"{said[0].upper() if is_word else said[0]}{said[1:]}.", "vector")]
    if (ending := run.ending) and ending.step == run.state.step:
        ink = "right" if ending.status in ("converged", "classified") else "changed"
        return [(f"{ending.status.capitalize()}. ", ink), (ending.reason, "text")]
    job, is_playing = lab.jobs.current, lab.jobs.is_playing
    if job and not job.brief and not (is_playing and lab.jobs.speed < 3):
        text = f"Compiling the rule, to run it at full speed…{job.clock if is_playing else ''}"
        return [(text, "dim")] if run.segment.compiler.pending else []
    if step := lab.last_step:
        return [(narrate(step), "text")]
    if run.state.step or lab.tutor:
        return []
    data = run.setup.data
    if (
        lab.viewing.view == "plot"
        and run.setup.has_two_classes
        and len(data.inputs) > 2
        and not lab.viewing.features_shown
    ):
        said = "the plot shows each point's distance to the boundary"
        return [(f"With {len(data.inputs)} features, {said}.", "dim")]
    return [
        (
            f"The weights start at {vector(run.state.w[run.setup.problem.shown_weights], 4, 6)}.",
            "dim",
        )
    ]


def lesson_lines(area: Canvas, tutor: Tutor) -> list[Line]:
    page = tutor.page
    if tutor.done and page.then:
        return area.wrap([("✓ ", "right"), *with_keys(page.then)], 1)
    spaced, close = (choice_lines(area, page.choices, *form) for form in CHOICE_FORMS)
    return area.wrap(with_keys(page.say), 1) + (spaced if len(spaced) <= len(close) else close)


def choice_lines(area: Canvas, choices: tuple[str, ...], key: str, gap: str) -> list[Line]:
    lines: list[Line] = []
    for k, text in enumerate(choices, 1):
        choice = [(key.format(k), "key"), (text, "text")]
        if lines and area.length([*lines[-1], (gap, "text"), *choice]) <= area.width - 2:
            lines[-1] += [(gap, "text"), *choice]
        else:
            lines += area.wrap(choice, 1)
    return lines


def hints(lab: Lab) -> str:
    if lab.jobs.current and not lab.jobs.current.brief:
        return (
            "`p` pause  `+` faster  `-` slower  `v` view"
            if lab.jobs.is_playing
            else "`esc` stop  `v` view"
        )
    if lab.viewing.focus == "plot" and lab.editor.carried is not None:
        return "`←↑↓→` carry the point  `m` put it down  `esc` leave it where it was"
    if lab.viewing.focus:
        return (
            FOR_NUMBERS
            if lab.viewing.focus == "plot" and not lab.run.setup.data.classes
            else FOCUSED[lab.viewing.focus]
        )
    if lab.tutor and lab.tutor.lesson.is_talk:
        return IN_A_TALK
    if tutor := lab.tutor:
        task = "`enter` answer  `h` hint" if tutor.page.answer else "`h` hint"
        task = f"`1-{len(tutor.page.choices)}` choose  `h` hint" if tutor.page.choices else task
        task = "`enter` go on" if tutor.done else task
        return f"{task}  `<` `>` page  `space` step  `b` back  `l` lessons  `R` redo page  `v` view"
    if lab.viewing.stage:
        return IN_A_STEP
    usual = (
        USUAL.replace("`p` run", "`y` unit  `p` run") if lab.viewing.view == "network" else USUAL
    )
    return usual.replace("`space` step", "`space` predict") if lab.quiz.predicting else usual


def draw_hints(bar: Canvas, text: str, always: str, label: str = "") -> None:
    """As many as fit. Each can be clicked."""
    bar.tint("bar")
    text = text.replace("settings", "setup") if bar.width < 84 else text
    x, ends = bar.write(1, 0, [(f"{label}  ", "strong")] if label else []), always.split("  ")
    room = bar.width - 1 - bar.length(with_keys(always))
    for hint in text.split("  "):
        if x + bar.length(with_keys(hint)) + (2 if always else 0) > room:
            break
        x = draw_hint(bar, x, hint) + 2
    for hint in ends if always else []:
        room = draw_hint(bar, room, hint) + 2


def draw_hint(bar: Canvas, x: int, hint: str) -> int:
    if bar.ascii:
        hint = re.sub("[←↑↓→]+", lambda m: {"↑↓": "up/dn", "←→": "lt/rt"}.get(m[0], "arrows"), hint)
    end = bar.write(x, 0, with_keys(hint, "dim"))
    bar.part(x, 0, end - x).spot("key", hint.split("`")[1].replace("esc", "escape"))
    return end


def draw_prompt(row: Canvas, prompt: Prompt) -> None:
    """An entry that was refused is marked so, lest it be read as the answer."""
    row.tint("row")
    is_rejected = prompt.text == prompt.rejected
    label: Line = [(row.cut(prompt.label, row.width // 2) + " ", "key")]
    label += [("✗ ", "wrong")] if is_rejected else []
    draw_typing(row.part(row.write(1, 0, label), 0), prompt, "wrong" if is_rejected else "strong")
