"""A class in progress: it opens the servers, gives out seats, and speaks to them all at once."""

import asyncio
from collections.abc import Sequence
from itertools import count
from typing import Protocol

from perceptron_lab.classroom.lecture import Lecture
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.links.admission import (
    CLASS_IS_OVER,
    Entrance,
    digest_of,
    new_phrase,
    tidy_phrase,
)
from perceptron_lab.classroom.links.link import Link
from perceptron_lab.classroom.polls.poll import Poll
from perceptron_lab.classroom.polls.record import Record
from perceptron_lab.classroom.seat import Seat
from perceptron_lab.classroom.store import Store, StoredSeat
from perceptron_lab.ui.lab import Lab

UNKNOWN_PHRASE = "Nothing is kept under the words after the +. Check them, and join again."
# When the class ends, copies have this long to send their last changes. They run at low priority,
# so on a busy machine they may be slow to answer.
HAND_OVER_SECONDS = 10.0


class Server(Protocol):
    """A way into the class: SSH, or the web."""

    async def open(self, entrance: Entrance) -> None: ...
    def stop_accepting(self) -> None: ...
    async def wait_closed(self) -> None: ...


class Room:
    """The seats of a class, and the lecture that they share."""

    def __init__(
        self, lab: Lab, code: str, limits: Limits, store: Store, record: Record | None = None
    ) -> None:
        self.lecture = Lecture(lab, limits, store, record)
        self.entrance = Entrance(code, limits, self.has_seat, self.give_seat)
        self.seats: dict[str, Seat] = {}  # by the digest of their phrase

        store.begin(code)
        for digest, stored in store.read_seats().items():
            self.add_seat(digest, stored)
        numbers = [seat.number for seat in self.seats.values()]
        if poll := store.read_poll():
            # It comes back closed: most who voted will get new seats, and would count twice.
            self.lecture.poll = poll
            self.close_poll(with_answer=False)
            numbers += [*poll.votes, *(poll.earlier_votes or ())]
        self.seat_numbers = count(max(numbers, default=0) + 1)

    @property
    def present(self) -> list[Seat]:
        return [seat for seat in self.seats.values() if seat.link]

    @property
    def on_their_own(self) -> list[Seat]:
        return [seat for seat in self.seats.values() if seat.link and seat.is_on_own]

    # Opening and closing.

    async def open(self, servers: Sequence[Server]) -> None:
        self.servers = servers
        self.broadcasting = asyncio.create_task(self.lecture.broadcast.run())
        self.storing = asyncio.create_task(self.lecture.store.run())
        for server in servers:
            await server.open(self.entrance)

    async def close(self, has_crashed: bool = False) -> None:
        """End the class. After a crash the students are told nothing, and the store is kept."""
        store = self.lecture.store
        self.broadcasting.cancel()
        self.entrance.is_open = False
        store.is_closed = True
        for server in self.servers:
            server.stop_accepting()
        if has_crashed:
            if self.lecture.open_poll:
                self.close_poll(with_answer=False)
            await self.storing
            await store.flush()
        else:
            self.show_poll(None)
            await self.dismiss_all()
            await self.storing
            store.delete()
            await asyncio.gather(*(server.wait_closed() for server in self.servers))
        await self.lecture.workers.close()

    async def dismiss_all(self) -> None:
        for seat in self.present:
            seat.dismiss("The teacher has ended the class.")
        loop = asyncio.get_running_loop()
        deadline = loop.time() + HAND_OVER_SECONDS
        while self.present and loop.time() < deadline:
            await asyncio.sleep(0.02)
        for seat in self.present:
            seat.end_link_if_dismissed()

    # Seats.

    def has_seat(self, phrase: str) -> bool:
        return digest_of(phrase) in self.seats

    def give_seat(self, link: Link, phrase: str, takes_over: bool) -> None:
        """Give a link the phrase's seat, or else a new one.

        With `takes_over`, it gets the phrase's seat even if another link has that.
        """
        seat = self.seats.get(digest_of(phrase))
        if not self.entrance.is_open:
            link.end(CLASS_IS_OVER)
        elif seat and (takes_over or not seat.link):
            seat.attach(link, tidy_phrase(phrase))
        else:
            self.forget_spare_seats()
            own_phrase = new_phrase()
            seat = self.add_seat(digest_of(own_phrase), StoredSeat(next(self.seat_numbers)))
            seat.attach(link, own_phrase)
            if phrase and not link.is_browser:  # only over SSH has the student typed it
                seat.follower.say(UNKNOWN_PHRASE)

    def add_seat(self, digest: str, stored: StoredSeat) -> Seat:
        self.seats[digest] = Seat(self.lecture, digest, stored, lambda: len(self.on_their_own))
        return self.seats[digest]

    def forget_spare_seats(self) -> None:
        """Keep only as many empty seats as the class has places. Those that hold least go first."""
        empty = [seat for seat in self.seats.values() if not seat.link]
        spare = len(empty) - self.lecture.limits.seats
        if spare > 0:
            empty.sort(key=lambda seat: (seat.has_work, bool(seat.copy), seat.empty_since))
            for seat in empty[:spare]:
                seat.drop_copy()
                del self.seats[seat.digest]
                self.lecture.store.save_seat(seat.digest, None)

    def call_back(self) -> None:
        for seat in self.seats.values():
            if seat.is_on_own:
                seat.follow("The teacher has called everyone back. Your changes are kept.")

    # Polls.

    def show_poll(self, poll: Poll | None) -> None:
        """Put a poll before the class, in place of any other. None takes it away."""
        self.record_votes()
        self.lecture.poll = poll
        self.announce_poll()

    def close_poll(self, with_answer: bool) -> None:
        assert self.lecture.poll
        self.record_votes()
        self.lecture.poll.close(with_answer)
        self.announce_poll()

    def announce_poll(self) -> None:
        self.lecture.poll_changed()
        self.lecture.broadcast.panes_changed()
        for seat in self.present:
            seat.follower.reset()
            seat.update_banner()

    def record_votes(self) -> None:
        """Record the votes of a poll that is about to close, which are then final."""
        record, poll = self.lecture.record, self.lecture.open_poll
        if record and poll:
            record.add_votes(poll, {seat.number: seat.name for seat in self.seats.values()})
