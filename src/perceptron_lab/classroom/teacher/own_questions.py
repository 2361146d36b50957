"""The dialogs in which the teacher types a question on the spot, one prompt after another."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from perceptron_lab.classroom.polls import questions
from perceptron_lab.classroom.polls.questions import Question, highlighted, read_choices
from perceptron_lab.classroom.teacher.asking import Asking
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.lessons import predictions
from perceptron_lab.text import clean
from perceptron_lab.ui.dialogs.dialog import Item, Menu, Prompt
from perceptron_lab.ui.lab import Lab

LONGEST = 300  # characters in a question, and again in its choices
Put = Callable[[Question], None]  # puts the finished question to the class


def open_question_menu(asking: Asking, lab: Lab) -> None:
    def typed(get_the_rest: Callable[[Lab, Put, str], None]) -> Callable[[], None]:
        return partial(get_words, lab, partial(get_the_rest, lab, partial(asking.put, lab)))

    items = [
        Item("Choices, of which one is right", typed(get_choices), key="c"),
        Item("A number", typed(get_number), key="n"),
        Item("An opinion, with no right answer", typed(get_opinions), key="o"),
    ]
    ask_h = partial(asking.ask_prediction, lab, predictions.ask_h)
    ask_weights = partial(asking.ask_prediction, lab, predictions.ask_weights)
    if not lab.run.setup.learner.is_surface:
        items.append(Item("The next step's h", ask_h, key="h"))
    items.append(Item("The next step's weights", ask_weights, key="w"))
    if asking.lecture.poll:
        asking.withdraw(lab)
    lab.stop()
    lab.dialogs.append(Menu("Ask the class", lambda: items, width=50))


def prompt(lab: Lab, label: str, about: str, then: Callable[[str], None]) -> None:
    def accept(text: str) -> None:
        if len(text) > LONGEST:
            raise InputError(f"That is past the limit of {LONGEST} characters.")
        then(clean(text))

    lab.dialogs.append(Prompt(label, accept, about=[(about, "dim")]))


def get_words(lab: Lab, then: Callable[[str], None]) -> None:
    about = "Or just press enter, if you have asked it aloud."
    prompt(lab, "Question:", about, lambda words: then(words or "Your answer?"))


def get_choices(lab: Lab, put: Put, words: str) -> None:
    def accept(typed: str) -> None:
        get_right_choice(lab, put, Question(highlighted(words), read_choices(typed)))

    prompt(lab, "Choices:", "With ; between them, as in: up; down; no change", accept)


def get_right_choice(lab: Lab, put: Put, question: Question) -> None:
    def accept(typed: str) -> None:
        number = values.whole(1, len(question.choices))(typed)
        put(replace(question, answer=str(number)))

    about = "  ".join(f"{k}) {choice}" for k, choice in enumerate(question.choices, 1))
    prompt(lab, "Number of the right one:", about, accept)


def get_number(lab: Lab, put: Put, words: str) -> None:
    about = "A number, a fraction, or several with commas. Students do not see this."
    prompt(lab, "Answer:", about, lambda answer: put(questions.with_number(words, answer)))


def get_opinions(lab: Lab, put: Put, words: str) -> None:
    def accept(typed: str) -> None:
        put(Question(highlighted(words), read_choices(typed) if typed else ()))

    prompt(lab, "Choices:", "With ; between them. With none, students type their own.", accept)
