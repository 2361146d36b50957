"""Predict mode: the student gives h, then the weights, before a step is shown; or each stage."""

from collections.abc import Callable
from functools import partial

from perceptron_lab.errors import InputError
from perceptron_lab.explain.stage_working import sentence
from perceptron_lab.explain.symbols import Line
from perceptron_lab.lessons.predictions import Question, ask_h, ask_stage, ask_weights
from perceptron_lab.ui.actions import moving, staging
from perceptron_lab.ui.dialogs.dialog import Prompt
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import Work

HINTS = "`enter` check  `?` then `enter`: show me  `esc` not now"


def toggle(lab: Lab) -> None:
    lab.quiz.predicting = not lab.quiz.predicting
    on = "Predict mode: `space` asks you for a step, and `.` for a stage, first. `i` ends it."
    lab.say(on if lab.quiz.predicting else "Predict mode is off.")


def step(lab: Lab) -> None:
    """Ask first, in predict mode."""
    if not lab.quiz.predicting or lab.run.next_edit:
        return moving.step(lab)
    lab.stop()
    moving.check_can_step(lab)
    if not (upcoming := lab.run.step(lab.run.state.step + 1)):
        return moving.step(lab)
    lab.quiz.question, marks = upcoming, list[bool]()
    lab.viewing.focus = lab.viewing.stage = None

    def ask_for_weights(verdict: Line) -> None:
        question = ask_weights(upcoming)
        what = "sums" if "Σ" in question.names[0] else "weights"
        about = [*verdict, (f"{' Now' if verdict else 'Give'} the {what} after this step.", "text")]
        ask(lab, question, about, marks, partial(reveal, lab, marks, lab.run.forward))

    if upcoming.setup.learner.is_surface:
        return ask_for_weights([])
    question = ask_h(upcoming)
    words = "What is h for this row? Decimals or fractions will do."
    words = "Which class does the learner give this row?" if question.classes else words
    return ask(lab, question, [(words, "text")], marks, ask_for_weights)


def stage(lab: Lab) -> None:
    """Ask first, in predict mode."""
    if not lab.quiz.predicting:
        return staging.forward(lab)
    lab.stop()
    if not ((upcoming := staging.upcoming(lab)) and upcoming.stage):
        return staging.forward(lab)
    question, before, marks = (
        ask_stage(upcoming.step, upcoming.stage),
        lab.viewing.stage,
        list[bool](),
    )
    staging.point_at(lab, upcoming)
    lab.quiz.question = upcoming.step
    about = [(sentence(upcoming.step, upcoming.stage), "text")]
    then = partial(reveal, lab, marks, partial(staging.show, lab, upcoming))
    return ask(lab, question, about, marks, then, before)


def reveal(lab: Lab, marks: list[bool], going: Callable[[], Work[None]], verdict: Line) -> None:
    def work() -> Work[None]:
        yield from going()
        lab.message = verdict

    lab.quiz.question = None
    lab.quiz.score.asked += len(marks)
    lab.quiz.score.right += sum(marks)
    lab.start(work(), brief=True)


def ask(
    lab: Lab,
    question: Question,
    about: Line,
    marks: list[bool],
    then: Callable[[Line], None],
    stage_before: tuple[int, int] | None = None,
) -> None:
    """A wrong answer is diagnosed and may be mended, but the first try is the one that scores."""
    names, before = ", ".join(question.names), len(marks)

    def accept(text: str) -> None:
        text = text.strip("?")
        slip = question.mark(text) if text else "no answer"
        if len(marks) == before:
            marks.append(slip is None)
        if lab.tutor and text:
            lab.tutor.note_answer(text, question.slip_name(text))
        if slip and text:
            raise InputError(f"✗ {slip}")
        result = f"{names if len(question.names) == 1 else f'({names})'} = {question.answer_text}."
        then([(result, "changed")] if slip else [("✓ Right: ", "right"), (result, "text")])

    def cancel() -> None:
        lab.quiz.question, lab.viewing.stage = None, stage_before

    lab.dialogs.append(Prompt(f"{names} =", accept, about=about, cancel=cancel, hints=HINTS))
