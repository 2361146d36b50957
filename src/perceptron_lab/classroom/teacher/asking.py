"""The teacher's side of a poll: putting the question, revealing it, and putting it again."""

from collections.abc import Callable
from dataclasses import replace

from perceptron_lab.classroom.frames import Panel
from perceptron_lab.classroom.polls import questions
from perceptron_lab.classroom.polls.poll import Poll
from perceptron_lab.classroom.polls.questions import Question
from perceptron_lab.classroom.room import Room
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import Line
from perceptron_lab.lessons import predictions
from perceptron_lab.run.step import Step
from perceptron_lab.ui.actions import moving, tutoring
from perceptron_lab.ui.lab import Key, Lab

HARMLESS_KEYS = {"J", "C", "T", "?", "q"}  # these still work during a poll
REVEALING_KEYS = ("space", "pagedown", "right", "down", "enter")
WITHDRAWING_KEYS = ("escape", "pageup", "left", "up")


class Asking:
    """Until a poll's answer is revealed, this takes over the teacher's keys."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.lecture = room.lecture
        self.usual_keys = self.lecture.lab.keys
        self.last_closed: Poll | None = None  # a second vote is compared with it
        self.revealed_at: tuple[object, ...] | None = None  # the lab's position then

    @property
    def hints(self) -> str | None:
        """The teacher's bar of keys, while a poll has them."""
        poll = self.lecture.poll
        if not poll or poll.shows_answer:
            return None
        if poll.is_open:
            return "`space` reveal  `t` tally alone  `esc` withdraw  `C` call back  `J` join"
        return "`P` vote again  `space` reveal the answer  `esc` withdraw"

    def panel(self) -> Panel | None:
        """The poll on the teacher's screen. That may be projected, so it has no tally yet."""
        if not (poll := self.lecture.poll):
            return None
        message = self.lecture.lab.message
        if poll.is_open:
            present = max(len(self.room.present), len(poll.votes))
            counted: Line = [(f"{len(poll.votes)} of {present} have answered.", "strong")]
            lines = [poll.question.text, *poll.choice_lines(), message or counted]
            return Panel.of(*lines, is_question=True)
        lines = poll.result_lines()
        if message and poll.covers_lesson:  # the panel covers the message's own line too
            lines.append(message)
        return Panel.of(*lines, is_question=poll.covers_lesson)

    def lab_changed(self, lab: Lab) -> None:
        """Keep the step hidden until it is revealed, and the tally until the teacher moves on."""
        if not (poll := self.lecture.poll):
            return
        if not poll.shows_answer:
            if poll.question.step:
                lab.quiz.question = poll.question.step  # a dialog may have uncovered it
        elif self.revealed_at is None:
            if not lab.jobs.current:
                self.revealed_at = position(lab)
        elif self.revealed_at != position(lab):
            self.withdraw(lab)

    def ask(self, lab: Lab) -> None:
        """Ask the question on show again, or the page's question, or else about the next step."""
        poll, tutor = self.lecture.poll, lab.tutor
        if poll and poll.covers_lesson:
            self.put(lab, poll.question)
        elif tutor and tutor.page.answer and (not tutor.done or tutor.page.text):
            self.put(lab, questions.about_page(tutor.page))
        elif tutor and tutor.page.text:
            raise InputError("This page has no question. Press Q to type one.")
        elif tutor and tutor.page.predict and not tutor.done:
            self.ask_prediction(lab, predictions.ask_weights)
        else:
            self.put(lab, questions.about_step(next_step(lab)))

    def ask_prediction(self, lab: Lab, ask: Callable[[Step], predictions.Question]) -> None:
        step = next_step(lab)
        self.put(lab, questions.about_prediction(step, ask(step)))

    def put(self, lab: Lab, question: Question) -> None:
        """Open a poll. If the last one had the same question, this is its next round."""
        lab.stop()
        poll, last = Poll(question), self.last_closed
        if last and question.is_same_as(last.question):
            poll.earlier_votes = last.votes
            poll.round = last.round + 1
        if question.step:
            lab.quiz.question = question.step
            lab.viewing.stage = None
        self.take_over_keys(lab)
        self.revealed_at = None
        self.room.show_poll(poll)

    def resume_after_crash(self, lab: Lab) -> None:
        """Go on with the closed poll that the room has found in its store."""
        self.last_closed = self.lecture.poll
        self.take_over_keys(lab)

    def take_over_keys(self, lab: Lab) -> None:
        lab.viewing.focus = lab.editor.carried = None
        lab.keys = [
            Key(REVEALING_KEYS, "Class", "Reveal the tally and the answer", self.reveal),
            Key(("t",), "Class", "Reveal the tally alone", self.show_tally),
            Key(("P",), "Class", "After the tally, vote again", self.vote_again),
            Key(WITHDRAWING_KEYS, "Class", "Withdraw the question", self.withdraw),
        ]
        for key in self.usual_keys:
            is_harmless = key.names[0] in HARMLESS_KEYS
            lab.keys.append(key if is_harmless else replace(key, help="", action=refuse_key))
        set_lesson_aside(lab, True)

    def show_tally(self, lab: Lab) -> None:
        self.last_closed = self.lecture.poll
        self.room.close_poll(with_answer=False)

    def vote_again(self, lab: Lab) -> None:
        poll = self.lecture.poll
        assert poll
        if poll.is_open:
            refuse_key(lab)
        else:
            self.put(lab, poll.question)

    def reveal(self, lab: Lab) -> None:
        poll = self.last_closed = self.lecture.poll
        assert poll
        self.room.close_poll(with_answer=True)
        set_lesson_aside(lab, False)
        put_away = Key(("escape",), "Class", "Put the tally away", self.withdraw)
        lab.keys = [put_away, *self.usual_keys]
        if poll.question.step:
            lab.quiz.question = None
            moving.step(lab)
        elif poll.question.is_from_page and lab.tutor:
            tutoring.succeed(lab, lab.tutor)
            lab.message = []

    def withdraw(self, lab: Lab) -> None:
        poll = self.lecture.poll
        if poll and poll.question.step and not poll.shows_answer:
            lab.quiz.question = None
        lab.keys = self.usual_keys
        set_lesson_aside(lab, False)
        self.room.show_poll(None)


def next_step(lab: Lab) -> Step:
    """The step that a question can be asked about. It raises InputError if there is none."""
    lab.stop()
    moving.check_can_step(lab)
    if lab.run.next_edit:
        raise InputError("An edit comes before the next step. Press space to make it.")
    if not (step := lab.run.step(lab.run.state.step + 1)):
        raise InputError("The next step would overflow, so there is nothing to ask.")
    return step


def position(lab: Lab) -> tuple[object, ...]:
    """A value that changes whenever the teacher moves on, in the run, the views or the lesson."""
    page = lab.tutor and (lab.tutor.page_index, lab.tutor.moves_played, lab.tutor.done)
    return lab.run.experiment, lab.run.state.step, lab.viewing.view, lab.viewing.stage, page


def set_lesson_aside(lab: Lab, is_set_aside: bool) -> None:
    if lab.tutor:
        lab.tutor.is_set_aside = is_set_aside


def refuse_key(lab: Lab) -> None:
    lab.say("The class has a question. `space` reveals the answer; `esc` withdraws it.")
