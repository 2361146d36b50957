"""What a student sees under the teacher's panes, and what their keys do there."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from time import monotonic
from typing import Protocol

from perceptron_lab.classroom.allowance import Allowance
from perceptron_lab.classroom.display import Buttons, Input, with_other_letters
from perceptron_lab.classroom.frames import Panel
from perceptron_lab.classroom.links.link import Link
from perceptron_lab.classroom.poll import Poll
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import clean
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.dialogs.dialog import Prompt

NOTICE = 6.0  # seconds for which one stays
READING = 3.0  # of those, the seconds in which a stray key leaves it there
LONGEST_NAME, LONGEST_ANSWER = 30, 80
LEAVING = ("q", "ctrl+c", "ctrl+d")
COMMANDS = ("t", "T", "U", "ctrl+l", *LEAVING)
OWN_COPY = "The teacher has the controls. All keys work in your own copy: `t`."


class Student(Protocol):
    number: int
    name: str
    link: Link | None

    @property
    def poll(self) -> Poll | None: ...
    @property
    def has_kept_copy(self) -> bool: ...
    def standing_notice(self) -> Line: ...
    def take_copy(self, afresh: bool) -> None: ...
    def vote(self, answer: str) -> None: ...
    def rename(self, name: str) -> None: ...
    def leave(self) -> None: ...
    def redraw(self, afresh: bool = False) -> None: ...


@dataclass(frozen=True)
class Offer:
    """A choice between a few keys. Any other key declines it."""

    text: str
    actions: dict[str, tuple[str, Callable[[], None]]]  # by key: a button's label, and what it does


class Following:
    def __init__(self, student: Student) -> None:
        self.student = student
        self.notice, self.reading_until = "", 0.0
        self.fading: asyncio.TimerHandle | None = None
        self.offer: Offer | None = None
        self.naming: Prompt | None = None
        self.answering = Prompt("Your answer:", self.send_answer)
        self.answers = Allowance(rate=2, burst=10)

    def say(self, notice: str, must_be_read: bool = False) -> None:
        self.notice, self.reading_until = notice, monotonic() + (READING if must_be_read else 0)
        self.student.redraw()
        if self.fading:
            self.fading.cancel()
        if notice:
            self.fading = asyncio.get_running_loop().call_later(NOTICE, self.say, "")

    def start_afresh(self) -> None:
        self.offer = self.naming = None
        self.answering = Prompt("Your answer:", self.send_answer)
        self.say("")

    @property
    def open_poll(self) -> Poll | None:
        return poll if (poll := self.student.poll) and poll.is_open else None

    @property
    def prompt(self) -> Prompt | None:
        poll = self.open_poll
        return self.answering if poll and not poll.question.choices else self.naming

    # What they see.

    def panel(self) -> Panel:
        student, poll = self.student, self.student.poll
        notice = [with_keys(self.notice, "changed")] if self.notice else []
        if poll and poll.is_open:
            return Panel.of(*self.question_lines(poll), *notice, is_question=True)
        if self.naming:
            error = [[(self.naming.error, "wrong")]] if self.naming.error else []
            return Panel.of(
                [("Only the teacher sees it. ", "dim"), *typing_line(self.naming)], *error
            )
        if self.offer:
            return Panel.of(with_keys(self.offer.text, "changed"))
        if poll:
            covers = not (poll.question.step and poll.shows_answer)
            return Panel.of(*poll.result_lines(student.number), *notice, is_question=covers)
        return Panel.of(*notice or [student.standing_notice()])

    def question_lines(self, poll: Poll) -> list[Line]:
        question, own = poll.question, poll.votes.get(self.student.number)
        has_buttons = self.student.link and self.student.link.has_buttons
        status: Line = [(f"You said {own.answer}. " if own else "", "right")]
        if self.answering.error:
            status = [(f"{self.answering.error} ", "wrong")]
        elif not own and question.choices and not has_buttons:
            status = with_keys(f"Press a key from `1` to `{len(question.choices)}`. ", "dim")
        status += self.student.standing_notice()
        if has_buttons:
            return [question.text, status]
        if question.choices:
            return [question.text, *poll.choice_lines(own.answer if own else ""), status]
        return [question.text, typing_line(self.answering), status]

    def buttons(self) -> Buttons:
        poll, prompt = self.open_poll, self.prompt
        if prompt:
            return Buttons(() if poll else (("escape", "Cancel"),), entry=prompt.label)
        if poll:
            own = poll.votes.get(self.student.number)
            return Buttons((), poll.question.choices, int(own.answer) if own else 0)
        if self.offer:
            return Buttons(tuple((key, label) for key, (label, _) in self.offer.actions.items()))
        return Buttons((("t", "My copy"), ("n", "Name"), ("T", "Theme")))

    # What their keys do.

    def receive(self, given: Input) -> None:
        key, prompt = given.key, self.prompt
        if prompt and self.is_for(prompt, given):
            self.type_in(prompt, given)
        elif key and (monotonic() >= self.reading_until or key in COMMANDS or self.open_poll):
            # An early stray key was meant for their copy, and must not wipe why that has gone.
            self.say("")
            self.press(key)

    def is_for(self, prompt: Prompt, given: Input) -> bool:
        poll = self.open_poll
        wants_number = poll and poll.question.takes_numbers and not prompt.text
        return given.key not in (COMMANDS if wants_number else ("ctrl+c", "ctrl+d", "ctrl+l"))

    def type_in(self, prompt: Prompt, given: Input) -> None:
        prompt.error = ""
        if given.action == "paste":
            prompt.insert(clean(given.arguments[0]))
        elif given.key and (closing := prompt.press(given.key)):
            self.naming = None
            try:
                closing()
            except InputError as error:
                prompt.error, prompt.caret = str(error), None
        longest = LONGEST_ANSWER if prompt is self.answering else LONGEST_NAME
        if len(prompt.text) > longest:
            prompt.text, prompt.caret = "", 0
            prompt.error = f"That is past the limit of {longest} characters."
        self.student.redraw()

    def send_answer(self, text: str) -> None:
        if not (text := clean(text)):
            raise InputError("Type an answer first.")
        if self.answers.wait:
            raise InputError("That is many answers in a row. Wait a moment.")
        self.answers.spend(1)
        self.student.vote(text)
        self.answering.text, self.answering.caret = "", 0

    def press(self, key: str) -> None:
        student, link, poll, offer = self.student, self.student.link, self.open_poll, self.offer
        assert link
        self.offer = None
        if key in LEAVING:
            student.leave()
        elif offer and key in offer.actions:
            offer.actions[key][1]()
        elif key == "t" and poll:
            self.say("Not during a question. Answer it first.")
        elif key == "t":
            self.offer_copy()
        elif key == "T" and link.style.colours == "none":
            self.say("This terminal has asked for no colour, so there are no themes.")
        elif key == "T":
            link.style = replace(link.style, light=not link.style.light)
        elif key == "U":
            link.style = with_other_letters(link.style)
        elif key == "ctrl+l":
            student.redraw(afresh=True)
        elif poll and key in [str(k + 1) for k in range(len(poll.question.choices))]:
            student.vote(key)
        elif key == "n" and not poll:
            self.naming = Prompt("Your name:", student.rename, student.name)
        elif not poll and not offer:
            self.say(OWN_COPY)

    def offer_copy(self) -> None:
        """No single key loses a copy."""
        student = self.student

        def confirm() -> None:
            text = "Lose your copy for good? `y` loses it; `n` keeps it."
            lose = "Lose it", lambda: student.take_copy(afresh=True)
            self.offer = Offer(text, {"y": lose, "n": ("Keep it", lambda: None)})

        if not student.has_kept_copy:
            return student.take_copy(afresh=True)
        text = "Your copy was kept. `enter` goes on with it; `f` takes a fresh one."
        go_on = "Go on with it", lambda: student.take_copy(afresh=False)
        self.offer = Offer(text, {"enter": go_on, "f": ("Take a fresh one", confirm)})
        return None


def typing_line(prompt: Prompt) -> Line:
    at = len(prompt.text) if prompt.caret is None else prompt.caret
    typed = [(prompt.text[:at], "strong"), ("_", "key"), (prompt.text[at:], "strong")]
    return [(f"{prompt.label} ", "key"), *typed]
