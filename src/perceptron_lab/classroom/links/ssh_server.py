"""The SSH server: it gives a link to whoever has the code, and nothing else.

asyncssh refuses whatever is not offered here, such as forwarding.
"""

import asyncio
import socket
from contextlib import suppress

import asyncssh

from perceptron_lab.classroom.links.admission import (
    CLASS_IS_OVER,
    SPARE_PLACES,
    WRONG_CODE,
    Entrance,
)
from perceptron_lab.classroom.links.link import Link
from perceptron_lab.classroom.links.port import BACKLOG
from perceptron_lab.classroom.links.ssh_link import ONLY_THE_APP, SshLink
from perceptron_lab.errors import InputError
from perceptron_lab.ui.pacing import SLOW_LINK

LINGER = 2.0  # seconds for a student's ssh to read its last words and hang up
LONGEST_LINGER = 15.0  # seconds, when the class ends and those words are long
KEEPALIVES = 3  # that may go unanswered before a link is dropped


class SshServer:
    """Accepts SSH connections on a socket that is already listening."""

    def __init__(self, listener: socket.socket, key: asyncssh.SSHKey) -> None:
        self.listener = listener
        self.key = key
        self.connections: set[Connection] = set()

    async def open(self, entrance: Entrance) -> None:
        self.entrance = entrance
        self.limits = limits = entrance.limits
        self.acceptor = await asyncssh.listen(
            sock=self.listener,
            backlog=BACKLOG,
            server_factory=lambda: Connection(self),
            server_host_keys=[self.key],
            # The default turns away all but ten at once, and a class comes from one address.
            max_startups=limits.pending_connections,
            per_source_max_startups=limits.seats + SPARE_PLACES,
            max_sessions=1,
            login_timeout=0,  # a Connection keeps the time, and says why it hangs up
            keepalive_interval=limits.silence_seconds / (KEEPALIVES + 1),
            keepalive_count_max=KEEPALIVES,
            accept_env=["COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE"],
            agent_forwarding=False,
            gss_host=None,
            line_editor=False,
            errors="replace",
            window=2 * limits.input_burst,
            # These would cost the teacher's machine the most time.
            kex_algs="-diffie-hellman-*,rsa*",
            encryption_algs="aes*-gcm@openssh.com,aes*-ctr",
            compression_algs=None,
        )

    def stop_accepting(self) -> None:
        self.acceptor.close()
        for connection in list(self.connections):
            if not connection.link:
                connection.turn_away(CLASS_IS_OVER)

    async def wait_closed(self) -> None:
        """Give the students' ssh time to hang up, and then drop those that have not."""
        open_ones = [connection.ssh for connection in self.connections]
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_LINGER):
                for ssh in open_ones:
                    await ssh.wait_closed()
        for ssh in open_ones:
            ssh.abort()


class Connection(asyncssh.SSHServer):
    """One connection, which has one try at the code and then one link."""

    def __init__(self, server: SshServer) -> None:
        self.server = server
        self.is_admitted = False
        self.phrase = ""
        self.link: SshLink | None = None

    def connection_made(self, connection: asyncssh.SSHServerConnection) -> None:
        self.ssh = connection
        self.server.connections.add(self)
        self.timer = asyncio.get_running_loop().call_later(
            self.server.limits.login_seconds, self.time_up
        )

    def connection_lost(self, exc: Exception | None) -> None:
        self.timer.cancel()
        self.server.connections.discard(self)
        self.server.entrance.release(self)

    def time_up(self) -> None:
        late = f"Joining took over {self.server.limits.login_seconds:g} seconds. Try again."
        self.turn_away(ONLY_THE_APP if self.is_admitted else late)

    def turn_away(self, reason: str) -> None:
        self.ssh.disconnect(asyncssh.DISC_BY_APPLICATION, reason)

    async def begin_auth(self, username: str) -> bool:
        """The user name is CODE or CODE+PHRASE. Returning False lets the student in."""
        code, _, self.phrase = username.partition("+")
        try:
            await self.server.entrance.admit(self, code, self.phrase)
        except InputError as refusal:
            advice = " The code goes before the @." if str(refusal) == WRONG_CODE else ""
            self.turn_away(f"{refusal}{advice}")
            return True
        self.is_admitted = True
        if self not in self.server.connections:  # it hung up while it waited
            self.server.entrance.release(self)
        return False

    def session_requested(self) -> SshLink | bool:
        if self.link:
            return False
        self.link = SshLink(self.server.limits, self.take_seat, self.hang_up_soon)
        return self.link

    def take_seat(self, link: Link) -> None:
        self.timer.cancel()
        self.server.entrance.give_seat(link, self.phrase, True)

    def hang_up_soon(self) -> None:
        """Drop the connection once a slow link has had time to carry the last words."""
        self.timer.cancel()
        sending = (self.link.farewell_bytes or 0) / SLOW_LINK if self.link else 0
        self.timer = asyncio.get_running_loop().call_later(LINGER + sending, self.ssh.abort)
