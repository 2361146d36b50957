"""What a class may ask of the teacher's machine, and the means of keeping to a rate."""

from dataclasses import dataclass
from time import monotonic


@dataclass(frozen=True)
class Limits:
    """The limits of one class. docs/classroom.md states each of them."""

    seats: int = 600
    login_seconds: float = 120  # enough to read the fingerprint and type yes
    silence_seconds: float = 60  # after this, a link is taken to be dead

    columns: int = 300
    rows: int = 100
    input_rate: int = 2_000  # bytes a second: a dragged mouse sends under half of this
    input_burst: int = 8_000  # bytes at once, as in a paste
    message_bytes: int = 64_000  # in one message from a browser

    copies: int = 300  # in use at once
    copy_cells: int = 200_000  # rows × features
    copy_weights: int = 2_000

    long_runs: int = 12  # copies that have a process of their own
    idle_seconds: float = 60  # after this, an idle copy gives that process up
    copy_megabytes: int = 700
    copy_share: float = 0.25  # of a core, for long work
    copy_run_seconds: float = 30  # of CPU, with no key pressed
    copy_seconds: int = 1_800  # of CPU, in one process of its own
    shared_niceness: int = 3  # of a process that copies share
    private_niceness: int = 19

    @property
    def pending_connections(self) -> int:
        """How many may be open on a port but not yet let in. A class joins all at once."""
        return 2 * self.seats + 100


class TokenBucket:
    """Keeps spending to `rate` a second on average, but allows `burst` at once."""

    def __init__(self, rate: float, burst: float) -> None:
        self.rate = rate
        self.burst_seconds = burst / rate
        self.full_at = 0.0  # when all that has been spent will have been earned back

    def spend(self, amount: float) -> None:
        self.full_at = max(self.full_at, monotonic()) + amount / self.rate

    @property
    def delay(self) -> float:
        """The seconds until there is something to spend."""
        return max(self.full_at - self.burst_seconds - monotonic(), 0)

    @property
    def is_empty(self) -> bool:
        return self.delay > 0
