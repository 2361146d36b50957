"""One student's place in the class. It outlives its link, and works the same with any kind."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from perceptron_lab.classroom.copies.copy import Copy
from perceptron_lab.classroom.copies.messages import ToCopy
from perceptron_lab.classroom.copies.snapshot import Snapshot
from perceptron_lab.classroom.display import FLOODED
from perceptron_lab.classroom.follower import Follower
from perceptron_lab.classroom.frames import is_narrow
from perceptron_lab.classroom.lecture import Lecture
from perceptron_lab.classroom.limits import TokenBucket
from perceptron_lab.classroom.links.link import Link
from perceptron_lab.classroom.polls.record import RECORDING_NOTICE
from perceptron_lab.classroom.progress import LessonProgress, WrongAnswer
from perceptron_lab.classroom.store import StoredSeat
from perceptron_lab.errors import InputError
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.controls import Input
from perceptron_lab.ui.tutor import Attempt


class Seat:
    """Joins a student's link either to the teacher's broadcast or to the student's own copy."""

    def __init__(
        self, lecture: Lecture, digest: str, stored: StoredSeat, copies_in_use: Callable[[], int]
    ) -> None:
        self.lecture = lecture
        self.digest = digest
        self.copies_in_use = copies_in_use  # in the whole class
        self.number = stored.number
        self.name = stored.name
        self.is_on_own = stored.is_on_own

        self.link: Link | None = None
        self.empty_since = monotonic()
        self.farewell: str | None = None  # said once the copy has sent its last changes
        self.follower = Follower(lecture, self)

        snapshot = stored.snapshot
        self.copy = Copy(lecture.workers, lecture.handouts, self, snapshot) if snapshot else None
        self.copy_openings = TokenBucket(rate=0.5, burst=5)
        self.progress = LessonProgress(snapshot.place if snapshot else None, stored.wrong_answers)

    @property
    def label(self) -> str:
        return self.name or f"Student {self.number}"

    @property
    def snapshot(self) -> Snapshot | None:
        return self.copy.snapshot if self.copy else None

    @property
    def has_work(self) -> bool:
        """Whether it has a copy with changes that a fresh copy would lose."""
        return bool(self.snapshot and self.snapshot.has_work)

    @property
    def is_stuck(self) -> bool:
        return bool(self.link) and self.is_on_own and self.progress.is_stuck

    @property
    def is_sent_broadcast(self) -> bool:
        """Whether it follows, or is still waiting for the first frame of its copy."""
        return self.follower in self.lecture.broadcast.screens

    def save(self) -> None:
        """Store whatever a crash would lose."""
        snapshot, wrong_answers = self.snapshot, tuple(self.progress.wrong_answers)
        is_on_own = self.is_on_own and bool(snapshot)
        stored = StoredSeat(self.number, self.name, is_on_own, snapshot, wrong_answers)
        holds_something = snapshot or self.name or wrong_answers
        self.lecture.store.save_seat(self.digest, stored if holds_something else None)

    def rename(self, name: str) -> None:
        self.name = name
        self.save()
        self.lecture.on_change()

    # Coming and going.

    def attach(self, link: Link, phrase: str) -> None:
        """Seat a link here, in place of any other."""
        if earlier := self.link:
            earlier.listener = None
            earlier.end("Your seat has been taken up in another window.")
            if self.copy:
                self.copy.show_on(None)
            link.style = replace(link.style, light=earlier.style.light)
        self.link = link
        self.farewell = None
        link.listener = self
        link.phrase = phrase
        link.begin()
        self.follower.reset()
        self.lecture.broadcast.add(self.follower, link)
        self.resized()
        self.lecture.on_change()

    def leave(self) -> None:
        self.lecture.withdraw_vote(self.number)  # or one student could vote again and again
        self.dismiss("You have left the class.")

    def dismiss(self, farewell: str) -> None:
        """End the link with these words, as soon as the copy has sent its last changes."""
        self.farewell = farewell
        if self.copy:
            self.lecture.stop_watching(self.copy)
            self.copy.show_on(None)
        if not self.copy or self.copy.is_parked:
            self.end_link_if_dismissed()

    def end_link_if_dismissed(self) -> None:
        """A changed experiment goes with the student, however long it is."""
        if self.link and self.farewell:
            snapshot = self.snapshot
            work = snapshot.saved_file if snapshot and snapshot.is_edited else ""
            self.link.end(self.farewell, work)

    # Switching between the teacher and the copy.

    def follow(self, notice: str = "") -> None:
        """Return to the teacher's broadcast."""
        if self.is_on_own:
            self.is_on_own = False
            if self.link:
                self.link.switch(to_copy=False)
                self.lecture.broadcast.add(self.follower, self.link)
            if self.copy:
                self.copy.show_on(None)
            self.save()
            self.lecture.on_change()
        self.follower.say(notice, must_be_read=bool(notice))

    def open_copy(self, afresh: bool) -> None:
        """Go to the student's copy, or to a new copy of the teacher's lab."""
        lecture = self.lecture
        if self.copy_openings.is_empty:
            raise InputError("That is many copies in a row. Wait a moment.")
        if self.copies_in_use() >= lecture.limits.copies:
            raise InputError(f"The class has reached its limit of {lecture.limits.copies} copies.")
        # A copy that has only just been left may have changes that it has not yet reported.
        may_have_unreported_work = self.copy and not self.copy.is_parked and not self.has_work
        if not self.copy or (afresh and not may_have_unreported_work):
            handout = lecture.handouts.experiment()
            self.drop_copy()
            self.copy = Copy(lecture.workers, lecture.handouts, self, handout)
        self.copy_openings.spend(1)
        self.is_on_own = True
        self.show_copy()
        self.follower.say("Opening your copy…")  # the broadcast goes on until its first frame
        lecture.on_change()

    def show_copy(self) -> None:
        assert self.copy and self.link
        self.update_banner()
        self.copy.show_on(self.link.display)

    def drop_copy(self) -> None:
        if copy := self.copy:
            self.lecture.stop_watching(copy)
            self.copy = None
            self.progress.move_to(None)
            copy.discard()
            self.save()

    def update_banner(self) -> None:
        """Set the line above the keys on the student's copy."""
        if not (self.copy and self.link and self.is_on_own):
            return
        if notice := self.lecture.watching_notice(self.copy):
            self.copy.set_banner(notice, "changed")
        elif self.lecture.open_poll:
            notice = "The teacher is asking the class a question. `t` returns, to answer."
            self.copy.set_banner(notice, "changed")
        else:
            self.copy.set_banner(usual_banner(self.link, bool(self.lecture.record)), "text")

    # What the link reports.

    def receive(self, given: Input) -> None:
        if self.farewell:
            return
        if self.copy and self.is_on_own:
            self.copy.receive(given)
        else:
            self.follower.receive(given)

    def flooded(self) -> None:
        if self.copy and self.is_on_own:
            self.copy.send(ToCopy.FLOODED)
        self.follower.say(FLOODED)

    def resized(self) -> None:
        assert self.link
        if self.is_on_own:
            self.show_copy()
        else:
            self.lecture.broadcast.add(self.follower, self.link)
        if self.link.display.size != self.link.window and not self.link.is_browser:
            limits = self.lecture.limits
            self.follower.say(f"The class is drawn no larger than {limits.columns}×{limits.rows}.")

    def caught_up(self) -> None:
        if self.copy:
            self.copy.hold_frames(False)
        if self.is_sent_broadcast:
            self.lecture.broadcast.wake()

    def link_lost(self) -> None:
        self.link = None
        self.empty_since = monotonic()
        self.lecture.broadcast.remove(self.follower)
        if self.copy:
            self.copy.show_on(None)
        self.lecture.on_change()

    # What the copy reports.

    def copy_output(self, text: str) -> None:
        if not (self.link and self.copy and self.is_on_own):
            return
        if self.is_sent_broadcast:
            self.lecture.broadcast.remove(self.follower)
            self.link.switch(to_copy=True)
        self.link.send(text)
        if self.link.is_behind:
            self.copy.hold_frames(True)

    def copy_restyled(self, style: TerminalStyle) -> None:
        if self.link:
            self.link.style = style
            if self.copy and self.copy.display:
                self.copy.display = self.link.display

    def copy_answered(self, title: str, attempt: Attempt) -> None:
        if attempt.slip is not None:
            self.progress.wrong_answers.append(WrongAnswer(title, attempt.page, attempt.typed))
            self.save()
        if record := self.lecture.record:
            record.add_attempt(self.number, self.name, title, attempt)
        self.lecture.on_change()

    def copy_mirrored(self) -> None:
        self.lecture.watched_copy_changed()

    def copy_changed(self) -> None:
        assert self.copy
        self.progress.move_to(self.snapshot.place if self.snapshot else None)
        self.save()
        if self.copy.is_parked:
            self.end_link_if_dismissed()
            if not self.is_on_own and not self.has_work:
                self.drop_copy()
            self.lecture.broadcast.wake()
        self.lecture.on_change()

    def copy_failed(self, reason: str) -> None:
        self.lecture.stop_watching(self.copy)
        self.follow(reason)
        self.end_link_if_dismissed()
        if not self.has_work:
            self.drop_copy()


def usual_banner(link: Link, is_recorded: bool) -> str:
    """What a copy's banner says when there is no news, in as much as the screen has room for."""
    start = f"{RECORDING_NOTICE} " if is_recorded else "Your own copy. "
    if link.has_buttons:
        return start
    if link.is_browser:
        return f"{start}`t` returns to the teacher; `S` downloads it."
    if is_narrow(link.display.size):
        return f"CODE+{link.phrase}"
    return f"{start}`t` teacher `S` save. Resume: CODE+{link.phrase}@…"
