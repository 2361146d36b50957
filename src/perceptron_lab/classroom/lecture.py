"""What all the seats of a class share. It knows nothing of any one seat."""

from collections.abc import Callable

from perceptron_lab.classroom.broadcast import Broadcast
from perceptron_lab.classroom.copies.copy import Copy
from perceptron_lab.classroom.copies.handouts import Handouts
from perceptron_lab.classroom.copies.workers import WorkerPool
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.polls.poll import Poll
from perceptron_lab.classroom.polls.record import Record
from perceptron_lab.classroom.store import Store
from perceptron_lab.ui.lab import Lab


class Lecture:
    """The teacher's lab and its broadcast, the poll, and what is needed to run copies."""

    def __init__(self, lab: Lab, limits: Limits, store: Store, record: Record | None) -> None:
        self.lab = lab
        self.limits = limits
        self.store = store
        self.record = record
        self.broadcast = Broadcast(lab, self.follower_hints)
        self.handouts = Handouts(lab, limits)
        self.workers = WorkerPool(limits)

        self.poll: Poll | None = None  # it stays on show for a while after it is closed
        self.watched_copy: Copy | None = None  # the one that the teacher is looking at
        self.on_change: Callable[[], None] = lambda: None  # updates the teacher's screen

    @property
    def open_poll(self) -> Poll | None:
        return self.poll if self.poll and self.poll.is_open else None

    def follower_hints(self) -> str:
        """The bar of keys on a follower's screen."""
        if not (poll := self.open_poll):
            return "`t` your own copy  `q` leave  `n` name  `T` light or dark  `U` ASCII"
        if choices := len(poll.question.choices):
            return f"`1-{choices}` answer  `q` leave  `T` light or dark  `U` ASCII"
        return "`enter` send your answer  `ctrl+c` leave"

    # Votes.

    def vote(self, seat_number: int, answer: str) -> None:
        assert self.poll
        self.poll.vote(seat_number, answer)
        self.poll_changed()

    def withdraw_vote(self, seat_number: int) -> None:
        if poll := self.open_poll:
            poll.votes.pop(seat_number, None)
            self.poll_changed()

    def poll_changed(self) -> None:
        """Store the poll, so that a crash loses no vote. Once it is revealed, it has served."""
        is_needed = self.poll and not self.poll.shows_answer
        self.store.save_poll(self.poll if is_needed else None)
        self.on_change()

    # Looking at a student's copy.

    def watch(self, copy: Copy | None, is_public: bool = False) -> None:
        """Show a copy to the teacher, and perhaps to all who follow. None ends that."""
        earlier, self.watched_copy = self.watched_copy, copy
        self.broadcast.shown_copy = copy if is_public else None
        for each in filter(None, (earlier, copy)):
            each.owner.update_banner()  # its student is told before anything is shown
        if earlier:
            earlier.stop_mirroring()
        self.broadcast.panes_changed()
        self.on_change()

    def stop_watching(self, copy: Copy | None) -> None:
        if copy and self.watched_copy is copy:
            self.watch(None)

    def watching_notice(self, copy: Copy | None) -> str:
        """What the student who has this copy must be told, if anyone is looking at it."""
        if not copy or self.watched_copy is not copy:
            return ""
        doing = "showing everyone" if self.broadcast.shown_copy else "looking at"
        return f"The teacher is {doing} your copy."

    def watched_copy_changed(self) -> None:
        if self.broadcast.shown_copy:
            self.broadcast.panes_changed()
        self.on_change()
