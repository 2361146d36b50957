"""The teacher's side of a question: putting it, revealing it, and putting it again."""

from collections.abc import Callable
from dataclasses import replace

from perceptron_lab.classroom import questions
from perceptron_lab.classroom.frames import Panel
from perceptron_lab.classroom.poll import Poll
from perceptron_lab.classroom.questions import Question
from perceptron_lab.classroom.room import Room
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.explain.symbols import Line
from perceptron_lab.lessons import predictions
from perceptron_lab.run.step import Step
from perceptron_lab.text import clean
from perceptron_lab.ui.actions import moving, tutoring
from perceptron_lab.ui.dialogs.dialog import Item, Menu, Prompt
from perceptron_lab.ui.lab import Key, Lab

HARMLESS = {"J", "C", "T", "?", "q"}  # keys that leave a question as it is
REVEALING = ("space", "pagedown", "right", "down", "enter")
WITHDRAWING = ("escape", "pageup", "left", "up")
LONGEST = 300  # characters in a question, and again in its choices


class Asking:
    def __init__(self, room: Room) -> None:
        self.room, self.usual_keys = room, room.lab.keys
        self.last: Poll | None = None
        self.revealed_at: tuple[object, ...] | None = None

    @property
    def hints(self) -> str | None:
        if not (poll := self.room.poll) or poll.shows_answer:
            return None
        if poll.is_open:
            return "`space` reveal  `t` tally alone  `esc` withdraw  `C` call back  `J` join"
        return "`P` vote again  `space` reveal the answer  `esc` withdraw"

    def panel(self) -> Panel | None:
        """The tally stays hidden from the teacher too, whose screen may be on the wall."""
        room, message = self.room, [self.room.lab.message] if self.room.lab.message else []
        if not (poll := room.poll):
            return None
        if not poll.is_open:
            covers = not (poll.question.step and poll.shows_answer)
            return Panel.of(*poll.result_lines(), *message if covers else (), is_question=covers)
        present = max(len(room.present), len(poll.votes))
        counted: Line = [(f"{len(poll.votes)} of {present} have answered.", "strong")]
        lines = poll.question.text, *poll.choice_lines(), *(message or [counted])
        return Panel.of(*lines, is_question=True)

    def watch(self, lab: Lab) -> None:
        """A revealed question stays until the teacher moves on."""
        if not (poll := self.room.poll):
            return
        if not poll.shows_answer:
            if poll.question.step:
                lab.quiz.question = poll.question.step  # a dialog may have uncovered it
        elif self.revealed_at is None:
            self.revealed_at = None if lab.jobs.current else position(lab)
        elif self.revealed_at != position(lab):
            self.withdraw(lab)

    def ask(self, lab: Lab) -> None:
        """The question on show again, or the page's question, or else the next step."""
        poll, tutor = self.room.poll, lab.tutor
        if poll and not (poll.shows_answer and poll.question.step):
            self.put(lab, poll.question)
        elif tutor and tutor.page.answer and (not tutor.done or tutor.page.text):
            self.put(lab, questions.about_page(tutor.page))
        elif tutor and tutor.page.text:
            raise InputError("This page has no question. Press Q to type one.")
        elif tutor and tutor.page.predict and not tutor.done:
            self.ask_numbers(lab, predictions.ask_weights)
        else:
            self.put(lab, questions.about_step(next_step(lab)))

    def ask_numbers(self, lab: Lab, about: Callable[[Step], predictions.Question]) -> None:
        step = next_step(lab)
        self.put(lab, questions.about_numbers(step, about(step)))

    def put(self, lab: Lab, question: Question) -> None:
        lab.stop()
        poll, last = Poll(question), self.last
        if last and last.shows_tally and question.is_same_as(last.question):
            poll.earlier, poll.round = last.votes, last.round + 1
        if question.step:
            lab.quiz.question, lab.viewing.stage = question.step, None
        lab.viewing.focus = lab.editor.carried = None
        lab.keys = [
            Key(REVEALING, "Class", "Reveal the tally and the answer", self.reveal),
            Key(("t",), "Class", "Reveal the tally alone", self.show_tally),
            Key(("P",), "Class", "After the tally, vote again", self.vote_again),
            Key(WITHDRAWING, "Class", "Withdraw the question", self.withdraw),
            *(
                key if key.names[0] in HARMLESS else replace(key, help="", action=not_now)
                for key in self.usual_keys
            ),
        ]
        set_lesson_aside(lab, True)
        self.revealed_at = None
        self.room.put(poll)

    def show_tally(self, lab: Lab) -> None:
        self.last = self.room.poll
        self.room.close_poll(with_answer=False)

    def vote_again(self, lab: Lab) -> None:
        assert self.room.poll
        if self.room.poll.is_open:
            return not_now(lab)
        return self.put(lab, self.room.poll.question)

    def reveal(self, lab: Lab) -> None:
        poll = self.last = self.room.poll
        assert poll
        self.room.close_poll(with_answer=True)
        set_lesson_aside(lab, False)
        lab.keys = [
            Key(("escape",), "Class", "Put the tally away", self.withdraw),
            *self.usual_keys,
        ]
        if poll.question.step:
            lab.quiz.question = None
            moving.step(lab)
        elif poll.question.page and lab.tutor:
            tutoring.succeed(lab, lab.tutor)
            lab.message = []

    def withdraw(self, lab: Lab) -> None:
        if (poll := self.room.poll) and poll.question.step and not poll.shows_answer:
            lab.quiz.question = None
        lab.keys = self.usual_keys
        set_lesson_aside(lab, False)
        self.room.put(None)

    def ask_own(self, lab: Lab) -> None:
        """A question that is typed on the spot, one prompt after another."""

        def prompt(label: str, about: str, then: Callable[[str], None]) -> None:
            def accept(text: str) -> None:
                if len(text) > LONGEST:
                    raise InputError(f"That is past the limit of {LONGEST} characters.")
                then(clean(text))

            lab.dialogs.append(Prompt(label, accept, about=[(about, "dim")]))

        def begin(then: Callable[[str], None]) -> Callable[[], None]:
            about = "Or just press enter, if you have asked it aloud."
            return lambda: prompt("Question:", about, lambda text: then(text or "Your answer?"))

        def with_choices(text: str) -> None:
            def ask_right_one(typed: str) -> None:
                asked = Question([(text, "changed")], questions.read_choices(typed))
                read = values.whole(1, len(asked.choices))
                about = "  ".join(f"{k}) {each}" for k, each in enumerate(asked.choices, 1))
                prompt(
                    "Number of the right one:",
                    about,
                    lambda right: self.put(lab, replace(asked, answer=str(read(right)))),
                )

            prompt("Choices:", "With ; between them, as in: up; down; no change", ask_right_one)

        def with_number(text: str) -> None:
            about = "A number, a fraction, or several with commas. Students do not see this."
            prompt(
                "Answer:", about, lambda right: self.put(lab, questions.with_number(text, right))
            )

        def opinion(text: str) -> None:
            def put(typed: str) -> None:
                choices = questions.read_choices(typed) if typed else ()
                self.put(lab, Question([(text, "changed")], choices))

            prompt("Choices:", "With ; between them. With none, students type their own.", put)

        items = [
            Item("Choices, of which one is right", begin(with_choices), key="c"),
            Item("A number", begin(with_number), key="n"),
            Item("An opinion, with no right answer", begin(opinion), key="o"),
            Item("The next step's h", lambda: self.ask_numbers(lab, predictions.ask_h), key="h"),
            Item(
                "The next step's weights",
                lambda: self.ask_numbers(lab, predictions.ask_weights),
                key="w",
            ),
        ]
        if lab.run.setup.learner.is_surface:
            del items[3]
        if self.room.poll:
            self.withdraw(lab)
        lab.stop()
        lab.dialogs.append(Menu("Ask the class", lambda: items, width=50))


def next_step(lab: Lab) -> Step:
    lab.stop()
    moving.check_can_step(lab)
    if lab.run.next_edit:
        raise InputError("An edit comes before the next step. Press space to make it.")
    if not (step := lab.run.step(lab.run.state.step + 1)):
        raise InputError("The next step would overflow, so there is nothing to ask.")
    return step


def position(lab: Lab) -> tuple[object, ...]:
    page = lab.tutor and (lab.tutor.at, lab.tutor.moves_played, lab.tutor.done)
    return lab.run.experiment, lab.run.state.step, lab.viewing.view, lab.viewing.stage, page


def set_lesson_aside(lab: Lab, is_set_aside: bool) -> None:
    if lab.tutor:
        lab.tutor.is_set_aside = is_set_aside


def not_now(lab: Lab) -> None:
    lab.say("The class has a question. `space` reveals the answer; `esc` withdraws it.")
