"""What a class may ask of the teacher's machine. docs/classroom.md states these."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    seats: int = 600
    login_seconds: float = 120  # which include reading the fingerprint, and typing yes
    silence_seconds: float = 60  # after which a link is taken for dead

    columns: int = 300
    rows: int = 100
    input_rate: int = 2_000  # bytes a second: a dragged mouse sends under half of this
    input_burst: int = 8_000  # bytes at once, as in a paste
    message_bytes: int = 64_000  # from a browser

    copies: int = 300  # in use at once
    copy_cells: int = 200_000  # rows × features
    copy_weights: int = 2_000

    long_runs: int = 12  # copies that have a process of their own
    idle_seconds: float = 60  # after which a copy gives that process up
    copy_megabytes: int = 700
    copy_share: float = 0.25  # of a core, for long work
    copy_run_seconds: float = 30  # of CPU, with no key pressed
    copy_seconds: int = 1_800  # of CPU, in one process of its own

    @property
    def connections(self) -> int:
        """Those that are open but not yet let in, on each port. A class joins in a burst."""
        return 2 * self.seats + 100
