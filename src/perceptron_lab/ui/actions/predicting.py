"""Predict mode: the student gives h, then the weights, before a step is shown."""

from collections.abc import Callable

from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import Line
from perceptron_lab.lessons.slips import Question, ask_h, ask_weights
from perceptron_lab.text import number, vector
from perceptron_lab.ui.actions import moving
from perceptron_lab.ui.dialogs.dialog import Prompt
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import Work

HINTS = "`enter` check  `?` then `enter`: show me  `esc` not now"


def toggle(lab: Lab) -> None:
    lab.quiz.predicting = not lab.quiz.predicting
    on = "Predict mode: `space` asks you for each step before it shows it. `i` ends it."
    lab.say(on if lab.quiz.predicting else "Predict mode is off.")


def step(lab: Lab) -> None:
    """Ask first, in predict mode."""
    if not lab.quiz.predicting or lab.run.next_edit:
        return moving.step(lab)
    lab.stop()
    moving.check_can_step(lab)
    if not (upcoming := lab.run.step(lab.run.state.step + 1)):
        return moving.step(lab)
    lab.quiz.question, lab.viewing.focus, marks = upcoming, None, list[bool]()

    def reveal(verdict: Line) -> Work[None]:
        lab.quiz.question = None
        lab.quiz.score.asked += len(marks)
        lab.quiz.score.right += sum(marks)
        yield from lab.run.forward()
        lab.message = verdict

    def after_h(verdict: Line) -> None:
        question = ask_weights(upcoming)
        what = "sums" if question.names[0].count("Σ") else "weights"
        about = [*verdict, (f" Now the {what} after this step.", "text")]
        ask(lab, question, about, marks, lambda said: lab.start(reveal(said), brief=True))

    about = [("What is h for this row? Decimals or fractions will do.", "text")]
    return ask(lab, ask_h(upcoming), about, marks, after_h)


def ask(
    lab: Lab, question: Question, about: Line, marks: list[bool], then: Callable[[Line], None]
) -> None:
    """A wrong answer is diagnosed and may be mended, but the first try is the one that scores."""
    names, before = ", ".join(question.names), len(marks)
    answer = number(question.answer[0]) if len(question.answer) == 1 else vector(question.answer)

    def accept(text: str) -> None:
        text = text.strip("?")
        slip = question.mark(text) if text else "no answer"
        if len(marks) == before:
            marks.append(slip is None)
        if slip and text:
            raise InputError(f"✗ {slip}")
        result = f"{names if len(question.names) == 1 else f'({names})'} = {answer}."
        then([(result, "changed")] if slip else [("✓ Right: ", "right"), (result, "text")])

    def cancel() -> None:
        lab.quiz.question = None

    lab.dialogs.append(Prompt(f"{names} =", accept, about=about, cancel=cancel, hints=HINTS))
