"""A student who follows the teacher: what they see under the panes, and what their keys do."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic
from typing import Protocol

from perceptron_lab.classroom.copies.copy import Copy
from perceptron_lab.classroom.display import Button, Buttons, toggle_ascii
from perceptron_lab.classroom.frames import PHRASE_PLACEHOLDER, Panel
from perceptron_lab.classroom.lecture import Lecture
from perceptron_lab.classroom.limits import TokenBucket
from perceptron_lab.classroom.links.link import Link
from perceptron_lab.classroom.polls.poll import Poll
from perceptron_lab.classroom.polls.record import RECORDING_NOTICE
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import clean
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.controls import Input
from perceptron_lab.ui.dialogs.dialog import Prompt

NOTICE_SECONDS = 6.0  # for which a notice stays
READING_SECONDS = 3.0  # for which a stray key does not clear a notice that must be read
LONGEST_NAME, LONGEST_ANSWER = 30, 80  # characters
LEAVING_KEYS = ("q", "ctrl+c", "ctrl+d")
COMMAND_KEYS = ("t", "T", "U", "ctrl+l", *LEAVING_KEYS)
CONTROL_KEYS = ("ctrl+c", "ctrl+d", "ctrl+l")  # these are commands even while typing
USUAL_BUTTONS = Buttons((Button("t", "My copy"), Button("n", "Name"), Button("T", "Theme")))


class Student(Protocol):
    """What a follower needs of their seat."""

    number: int
    name: str
    link: Link | None
    copy: Copy | None

    @property
    def has_work(self) -> bool: ...
    def open_copy(self, afresh: bool) -> None: ...
    def rename(self, name: str) -> None: ...
    def leave(self) -> None: ...


@dataclass(frozen=True)
class Offer:
    """A choice between a few keys. Any other key declines it."""

    text: str
    actions: dict[Button, Callable[[], None]]

    def action_for(self, key: str) -> Callable[[], None] | None:
        return next((action for button, action in self.actions.items() if button.key == key), None)


class Follower:
    """The panel and the keys of one student, while the teacher has the controls."""

    def __init__(self, lecture: Lecture, student: Student) -> None:
        self.lecture = lecture
        self.student = student
        self.notice = ""
        self.notice_timer: asyncio.TimerHandle | None = None
        self.reading_until = 0.0
        self.offer: Offer | None = None
        self.name_prompt: Prompt | None = None
        self.answer_prompt = Prompt("Your answer:", self.send_answer)
        self.answers = TokenBucket(rate=2, burst=10)

    def say(self, notice: str, must_be_read: bool = False) -> None:
        """Show a notice for a few seconds. An empty one clears it."""
        self.notice = notice
        self.reading_until = monotonic() + (READING_SECONDS if must_be_read else 0)
        self.lecture.broadcast.wake()
        if self.notice_timer:
            self.notice_timer.cancel()
        if notice:
            self.notice_timer = asyncio.get_running_loop().call_later(NOTICE_SECONDS, self.say, "")

    def reset(self) -> None:
        """Forget any notice, offer or typing."""
        self.offer = self.name_prompt = None
        self.answer_prompt = Prompt("Your answer:", self.send_answer)
        self.say("")

    @property
    def link(self) -> Link:
        assert self.student.link
        return self.student.link

    @property
    def prompt(self) -> Prompt | None:
        """The prompt that the student is typing in, if any."""
        poll = self.lecture.open_poll
        return self.answer_prompt if poll and not poll.question.choices else self.name_prompt

    # What they see.

    def panel(self) -> Panel:
        poll = self.lecture.poll
        notices = [with_keys(self.notice, "changed")] if self.notice else []
        if poll and poll.is_open:
            return Panel.of(*self.question_lines(poll), *notices, is_question=True)
        if prompt := self.name_prompt:
            errors = [[(prompt.error, "wrong")]] if prompt.error else []
            return Panel.of([("Only the teacher sees it. ", "dim"), *typing_line(prompt)], *errors)
        if self.offer:
            return Panel.of(with_keys(self.offer.text, "changed"))
        if poll:
            lines = poll.result_lines(self.student.number)
            return Panel.of(*lines, *notices, is_question=poll.covers_lesson)
        return Panel.of(*notices or [self.recording_notice() + self.status()])

    def recording_notice(self) -> Line:
        return [(f"{RECORDING_NOTICE} ", "changed")] if self.lecture.record else []

    def status(self) -> Line:
        """What the panel says when there is no poll and no notice."""
        if notice := self.lecture.watching_notice(self.student.copy):
            return [(notice, "changed")]
        if self.lecture.broadcast.shown_copy:
            return [("The teacher is showing a student's copy.", "changed")]
        if self.link.has_buttons:
            return with_keys("Following the teacher.")
        if not self.student.has_work:
            return with_keys("Following the teacher. `t` takes your own copy.")
        if self.link.is_browser:
            return with_keys("Following the teacher. Your copy is kept: `t` returns to it.")
        return with_keys(f"Following. Your copy is kept: `t`. Resume: CODE+{PHRASE_PLACEHOLDER}@…")

    def question_lines(self, poll: Poll) -> list[Line]:
        question = poll.question
        answer = poll.answer_of(self.student.number)
        status: Line = []
        if self.answer_prompt.error:
            status = [(f"{self.answer_prompt.error} ", "wrong")]
        elif answer:
            status = [(f"You said {answer}. ", "right")]
        elif question.choices and not self.link.has_buttons:
            status = with_keys(f"Press a key from `1` to `{len(question.choices)}`. ", "dim")
        status += self.recording_notice()
        if self.link.has_buttons:
            return [question.text, status]
        if question.choices:
            return [question.text, *poll.choice_lines(answer), status]
        return [question.text, typing_line(self.answer_prompt), status]

    def buttons(self) -> Buttons:
        poll = self.lecture.open_poll
        if prompt := self.prompt:
            keys = () if poll else (Button("escape", "Cancel"),)
            return Buttons(keys, entry=prompt.label)
        if poll:
            chosen = int(poll.answer_of(self.student.number) or 0)
            return Buttons(choices=poll.question.choices, chosen=chosen)
        if self.offer:
            return Buttons(tuple(self.offer.actions))
        return USUAL_BUTTONS

    # What their keys do.

    def receive(self, given: Input) -> None:
        key, prompt = given.key, self.prompt
        if prompt and key not in self.commands_while_typing(prompt):
            self.type_in(prompt, given)
        elif key and not self.is_stray(key):
            self.say("")
            try:
                self.press(key)
            except InputError as error:
                self.say(str(error))

    def commands_while_typing(self, prompt: Prompt) -> tuple[str, ...]:
        """A letter is still a command where it cannot be the start of the answer."""
        poll = self.lecture.open_poll
        awaits_number = poll and poll.question.takes_numbers and not prompt.text
        return COMMAND_KEYS if awaits_number else CONTROL_KEYS

    def is_stray(self, key: str) -> bool:
        """Whether the key was meant for a copy that has just gone, and would clear the reason."""
        is_reading = monotonic() < self.reading_until
        return is_reading and key not in COMMAND_KEYS and not self.lecture.open_poll

    def type_in(self, prompt: Prompt, given: Input) -> None:
        prompt.error = ""
        if given.action == "paste":
            prompt.insert(clean(given.arguments[0]))
        elif given.key and (finish := prompt.press(given.key)):
            self.name_prompt = None
            try:
                finish()
            except InputError as error:
                prompt.error = str(error)
                prompt.caret = None
        longest = LONGEST_ANSWER if prompt is self.answer_prompt else LONGEST_NAME
        if len(prompt.text) > longest:
            clear(prompt)
            prompt.error = f"That is past the limit of {longest} characters."
        self.lecture.broadcast.wake()

    def send_answer(self, typed: str) -> None:
        if not (answer := clean(typed)):
            raise InputError("Type an answer first.")
        if self.answers.is_empty:
            raise InputError("That is many answers in a row. Wait a moment.")
        self.answers.spend(1)
        self.lecture.vote(self.student.number, answer)
        clear(self.answer_prompt)

    def send_name(self, typed: str) -> None:
        self.student.rename(clean(typed))
        self.say("The teacher can see your name." if self.student.name else "You are anonymous.")

    def press(self, key: str) -> None:
        link, poll = self.link, self.lecture.open_poll
        offer, self.offer = self.offer, None
        if key in LEAVING_KEYS:
            self.student.leave()
        elif key == "t":
            self.offer_copy()
        elif key == "T":
            if link.style.colours == "none":
                raise InputError("This terminal has asked for no colour, so there are no themes.")
            link.style = replace(link.style, light=not link.style.light)
        elif key == "U":
            link.style = toggle_ascii(link.style)
        elif key == "ctrl+l":
            self.lecture.broadcast.add(self, link)
        elif poll:
            if key in poll.question.choice_keys:
                self.lecture.vote(self.student.number, key)
        elif offer and (action := offer.action_for(key)):
            action()
        elif key == "n":
            self.name_prompt = Prompt("Your name:", self.send_name, self.student.name)
        elif not offer:
            self.say("The teacher has the controls. All keys work in your own copy: `t`.")

    def offer_copy(self) -> None:
        """Open a fresh copy at once, unless that would lose the student's work."""
        if self.lecture.open_poll:
            raise InputError("Not during a question. Answer it first.")
        if not self.student.has_work:
            self.student.open_copy(afresh=True)
            return
        self.offer = Offer(
            "Your copy was kept. `enter` goes on with it; `f` takes a fresh one.",
            {
                Button("enter", "Go on with it"): partial(self.student.open_copy, afresh=False),
                Button("f", "Take a fresh one"): self.confirm_fresh_copy,
            },
        )

    def confirm_fresh_copy(self) -> None:
        self.offer = Offer(
            "Lose your copy for good? `y` loses it; `n` keeps it.",
            {
                Button("y", "Lose it"): partial(self.student.open_copy, afresh=True),
                Button("n", "Keep it"): lambda: None,
            },
        )


def clear(prompt: Prompt) -> None:
    prompt.text = ""
    prompt.caret = 0


def typing_line(prompt: Prompt) -> Line:
    """The prompt's label and its text, with a _ at the caret."""
    caret = len(prompt.text) if prompt.caret is None else prompt.caret
    before, after = prompt.text[:caret], prompt.text[caret:]
    return [(f"{prompt.label} ", "key"), (before, "strong"), ("_", "key"), (after, "strong")]
