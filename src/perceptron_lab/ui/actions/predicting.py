"""Predict mode: the student gives a step's h and weights, or one stage, before it is shown."""

from collections.abc import Callable
from functools import partial

from perceptron_lab.errors import InputError
from perceptron_lab.explain.stage_working import describe_stage
from perceptron_lab.explain.symbols import Line
from perceptron_lab.lessons.predictions import Question, ask_h, ask_stage, ask_weights
from perceptron_lab.run.step import Step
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
    """Take a step. In predict mode, first ask for its h and then for its weights."""
    upcoming = None
    if lab.quiz.predicting and not lab.run.next_edit:
        lab.stop()
        moving.check_can_step(lab)
        upcoming = lab.run.step(lab.run.state.step + 1)
    if upcoming:
        ask_about_step(lab, upcoming)
    else:
        moving.step(lab)


def ask_about_step(lab: Lab, upcoming: Step) -> None:
    results: list[bool] = []
    lab.quiz.question = upcoming
    lab.viewing.focus = lab.viewing.stage = None

    def ask_for_weights(verdict: Line) -> None:
        question = ask_weights(upcoming)
        what = "sums" if "Σ" in question.names[0] else "weights"
        about = [*verdict, (f"{' Now' if verdict else 'Give'} the {what} after this step.", "text")]
        ask(lab, question, about, results, partial(reveal, lab, results, lab.run.forward))

    if upcoming.setup.learner.is_surface:  # it has no h
        ask_for_weights([])
        return
    question = ask_h(upcoming)
    if question.classes:
        words = "Which class does the learner give this row?"
    else:
        words = "What is h for this row? Decimals or fractions will do."
    ask(lab, question, [(words, "text")], results, ask_for_weights)


def stage(lab: Lab) -> None:
    """Go one stage on. In predict mode, first ask for its result."""
    upcoming = None
    if lab.quiz.predicting:
        lab.stop()
        upcoming = staging.upcoming(lab)
    if not upcoming or not upcoming.stage:
        staging.forward(lab)
        return
    question = ask_stage(upcoming.step, upcoming.stage)
    stage_before = lab.viewing.stage
    results: list[bool] = []
    staging.point_at(lab, upcoming)
    lab.quiz.question = upcoming.step
    about = [(describe_stage(upcoming.step, upcoming.stage), "text")]
    then = partial(reveal, lab, results, partial(staging.show, lab, upcoming))
    ask(lab, question, about, results, then, stage_before)


def reveal(lab: Lab, results: list[bool], going: Callable[[], Work[None]], verdict: Line) -> None:
    """Add the results to the score, show what was asked about, and then give the verdict."""

    def work() -> Work[None]:
        yield from going()
        lab.message = verdict

    lab.quiz.question = None
    lab.quiz.score.asked += len(results)
    lab.quiz.score.right += sum(results)
    lab.start(work(), brief=True)


def ask(
    lab: Lab,
    question: Question,
    about: Line,
    results: list[bool],
    then: Callable[[Line], None],
    stage_before: tuple[int, int] | None = None,
) -> None:
    """Ask a question, and pass the verdict to `then`.

    A wrong answer is diagnosed and may be mended, but only the first try goes into `results`.
    """
    names = ", ".join(question.names)
    earlier_results = len(results)

    def accept(text: str) -> None:
        text = text.strip("?")
        slip = question.mark(text) if text else "no answer"
        if len(results) == earlier_results:
            results.append(slip is None)
        if lab.tutor and text:
            lab.tutor.note_answer(text, question.slip_name(text))
        if slip and text:
            raise InputError(f"✗ {slip}")
        result = f"{names if len(question.names) == 1 else f'({names})'} = {question.answer_text}."
        then([(result, "changed")] if slip else [("✓ Right: ", "right"), (result, "text")])

    def cancel() -> None:
        lab.quiz.question = None
        lab.viewing.stage = stage_before

    lab.dialogs.append(Prompt(f"{names} =", accept, about=about, cancel=cancel, hints=HINTS))
