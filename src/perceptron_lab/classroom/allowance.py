"""A rate, with some slack for bursts: a token bucket."""

from time import monotonic


class Allowance:
    def __init__(self, rate: float, burst: float) -> None:
        self.rate, self.slack = rate, burst / rate
        self.paid_at = 0.0  # when all that has been spent will have been earned

    def spend(self, amount: float) -> None:
        self.paid_at = max(self.paid_at, monotonic()) + amount / self.rate

    @property
    def wait(self) -> float:
        """Seconds until there is something to spend."""
        return max(self.paid_at - self.slack - monotonic(), 0)
