"""A class in progress: the teacher's lab, the seats, and the question before them."""

import asyncio
from collections.abc import Callable, Sequence
from itertools import count
from typing import Protocol

from perceptron_lab.classroom.admission import OVER, Entrance, as_shown, digest, new_phrase
from perceptron_lab.classroom.broadcast import Broadcast
from perceptron_lab.classroom.copying.snapshot import Place, Snapshot, excess, for_students, handout
from perceptron_lab.classroom.copying.workers import Workers
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.links.link import Link
from perceptron_lab.classroom.poll import Poll
from perceptron_lab.classroom.record import Record
from perceptron_lab.classroom.seat import Seat
from perceptron_lab.classroom.store import Kept, Store
from perceptron_lab.errors import InputError
from perceptron_lab.lessons.lesson import Lesson
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.tutor import Attempt

ENDED = "The teacher has ended the class."
UNKNOWN_PHRASE = "Nothing is kept under the words after the +. Check them, and join again."
PARTING = 2.0  # seconds for the copies to hand over their latest changes


class Server(Protocol):
    async def open(self, entrance: Entrance) -> None: ...
    def shut(self) -> None: ...
    async def emptied(self) -> None: ...


class Room:
    def __init__(
        self, lab: Lab, code: str, limits: Limits, store: Store, record: Record | None = None
    ) -> None:
        self.lab, self.limits, self.store, self.record = lab, limits, store, record
        self.changed: Callable[[], None] = lambda: None  # for the teacher's screen
        self.entrance = Entrance(code, limits, self.has_seat, self.give_seat)
        self.broadcast, self.workers = Broadcast(lab, self.hints), Workers(limits)

        self.poll: Poll | None = None  # it stays for a while after it is revealed
        self.watched: Seat | None = None  # whose copy the teacher is looking at
        self.lessons: dict[str, Lesson] = {}  # the teacher's own, by title
        self.lessons_handed_out: dict[str, tuple[Lesson, Lesson]] = {}  # and as students get them

        kept = store.begin(code)
        self.seats = {key: Seat(self, key, each) for key, each in kept.items()}
        self.numbers = count(max((each.number for each in kept.values()), default=0) + 1)

    @property
    def present(self) -> list[Seat]:
        return [seat for seat in self.seats.values() if seat.link]

    @property
    def on_their_own(self) -> list[Seat]:
        return [seat for seat in self.seats.values() if seat.link and seat.is_on_own]

    def hints(self) -> str:
        if not (self.poll and self.poll.is_open):
            return "`t` your own copy  `q` leave  `n` name  `T` light or dark  `U` ASCII"
        if choices := len(self.poll.question.choices):
            return f"`1-{choices}` answer  `q` leave  `T` light or dark  `U` ASCII"
        return "`enter` send your answer  `ctrl+c` leave"

    async def open(self, servers: Sequence[Server]) -> None:
        self.servers = servers
        self.sending = asyncio.create_task(self.broadcast.run())
        self.storing = asyncio.create_task(self.store.keep_up())
        for server in servers:
            await server.open(self.entrance)

    async def close(self, has_crashed: bool = False) -> None:
        """After a crash, links are dropped without a word, and what is stored stays."""
        self.sending.cancel()
        self.entrance.is_open, self.store.is_closed = False, True
        for server in self.servers:
            server.shut()
        self.put(None)
        if has_crashed:
            await self.storing
            self.store.write(self.store.changes)
        else:
            await self.dismiss_all()
            await self.storing
            self.store.delete()
            await asyncio.gather(*(server.emptied() for server in self.servers))
        await self.workers.close()

    async def dismiss_all(self) -> None:
        for seat in self.present:
            seat.dismiss(ENDED)
        deadline = asyncio.get_running_loop().time() + PARTING
        while self.present and asyncio.get_running_loop().time() < deadline:
            await asyncio.sleep(0.02)
        for seat in self.present:
            seat.part()

    # Seats.

    def has_seat(self, phrase: str) -> bool:
        return digest(phrase) in self.seats

    def give_seat(self, link: Link, phrase: str, insists: bool) -> None:
        if not self.entrance.is_open:
            return link.end(OVER)
        seat = self.seats.get(digest(phrase))
        if seat and (insists or not seat.link):
            return seat.take(link, as_shown(phrase))
        fresh = new_phrase()
        seat = Seat(self, digest(fresh), Kept(next(self.numbers), "", False, None))
        self.seats[seat.digest] = seat
        seat.take(link, fresh)
        if phrase and not link.is_browser:  # where the student has typed it
            seat.following.say(UNKNOWN_PHRASE)
        return None

    def vacate(self, seat: Seat) -> None:
        """As many seats wait empty as can be filled. Those that hold least make way first."""
        self.seats[seat.digest] = self.seats.pop(seat.digest)  # the latest to empty comes last
        empty = [each for each in self.seats.values() if not each.link]
        if len(empty) > self.limits.seats:
            least = min(empty, key=lambda each: (each.has_kept_copy, bool(each.copy)))
            least.drop_copy()
            del self.seats[least.digest]
            self.store.changes[least.digest] = None
        self.changed()

    def call_back(self) -> None:
        for seat in self.seats.values():
            if seat.is_on_own:
                seat.follow("The teacher has called everyone back. Your changes are kept.")

    # Copies.

    def handout(self) -> Callable[[], Snapshot]:
        if reason := excess(self.lab.run, self.limits):
            raise InputError(f"Too large to copy: {reason}.")
        return handout(self.lab, self.limits)

    def note_lesson(self) -> None:
        if (tutor := self.lab.tutor) and tutor.number is None:
            self.lessons[tutor.lesson.title] = tutor.lesson

    def lesson_for(self, place: Place) -> Lesson | None:
        """A worker reads the course for itself."""
        if place.number is not None or not (lesson := self.lessons.get(place.title)):
            return None
        if self.lessons_handed_out.get(place.title, (None,))[0] is not lesson:
            self.lessons_handed_out[place.title] = lesson, for_students(lesson)
        return self.lessons_handed_out[place.title][1]

    def watch(self, seat: Seat | None, is_public: bool = False) -> None:
        """Its student is told first."""
        earlier, self.watched = self.watched, seat
        self.broadcast.shown_copy = seat.copy if seat and is_public else None
        for each in filter(None, (earlier, seat)):
            each.pass_on_news()
        if earlier and earlier.copy:
            earlier.copy.stop_mirroring()
        self.broadcast.panes_changed()
        self.changed()

    def stop_watching(self, seat: Seat) -> None:
        if self.watched is seat:
            self.watch(None)

    def mirror_changed(self) -> None:
        if self.broadcast.shown_copy:
            self.broadcast.panes_changed()
        self.changed()

    # Answers.

    def put(self, poll: Poll | None) -> None:
        self.record_votes()
        self.poll = poll
        self.announce()

    def close_poll(self, with_answer: bool) -> None:
        assert self.poll
        self.record_votes()
        self.poll.close(with_answer)
        self.announce()

    def announce(self) -> None:
        self.broadcast.panes_changed()
        for seat in self.present:
            seat.following.start_afresh()
            seat.pass_on_news()

    def record_votes(self) -> None:
        """Of a poll that is about to close. Only each student's last answer counts."""
        if not (self.record and (poll := self.poll) and poll.is_open):
            return
        question, names = poll.question, {seat.number: seat.name for seat in self.seats.values()}
        rows: list[tuple[object, ...]] = []
        for number, (answer, slip) in sorted(poll.votes.items()):
            right = "" if question.answer is None else "yes" if slip is None else "no"
            asked = question.words, poll.round, question.in_words(answer)
            rows.append((number, names.get(number, ""), *asked, right, slip or ""))
        self.record.add(rows)

    def note_attempt(self, seat: Seat, title: str, attempt: Attempt) -> None:
        if self.record:
            asked = f"{title}, page {attempt.page + 1}", "", attempt.typed
            right = "yes" if attempt.slip is None else "no"
            self.record.add([(seat.number, seat.name, *asked, right, attempt.slip or "")])
        self.changed()
