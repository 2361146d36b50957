"""All that decides a training loop's source. Runs with the same plan share one compiled loop."""

from dataclasses import dataclass
from functools import cached_property

from perceptron_lab.formulas.arithmetic import ROUNDING
from perceptron_lab.rules.learner import Learner
from perceptron_lab.rules.problem import Problem
from perceptron_lab.rules.state import SIGNALS

ON_PAPER = 100  # in a batch no longer than this, terms that cancel on paper leave exactly 0
CACHED = 200_000  # cells of X that fit in the processor's cache


@dataclass(frozen=True)
class Plan:
    """A learner, and the choices that its loop is specialised for."""

    learner: Learner
    batched: bool
    long_batch: bool  # its sums are not checked for terms that cancel
    shuffled: bool
    reads_ahead: bool  # the shuffled rows do not fit in the processor's cache
    fixed_bias: bool
    tie: str
    on_grid: bool  # the weights are fractions with a known denominator
    large_changes: bool  # so large that one step of that grid could pass for rounding

    @classmethod
    def of(cls, problem: Problem) -> Plan:
        learner, given = problem.learner, problem.hyperparameters
        denominator = problem.weight_denominator
        change = (
            2 * max(abs(given.alpha), 1) * given.batch * problem.examples.largest_x.max(initial=0)
        )
        return cls(
            learner,
            problem.batched,
            long_batch=given.batch > ON_PAPER and learner.layout.is_single and not learner.has_ties,
            shuffled=given.order == "shuffled",
            reads_ahead=given.order == "shuffled" and problem.X.size > CACHED,
            fixed_bias=given.fixed_bias,
            tie=given.tie,
            on_grid=denominator > 0,
            large_changes=bool(ROUNDING * change * denominator >= 0.5),
        )

    @property
    def sums_first(self) -> bool:
        """Whether the pushes are gathered in `total` before any weight moves."""
        return self.batched or self.learner.is_surface

    @property
    def seeks_ties(self) -> bool:
        """Whether a z that is only rounding must be found, and made exactly 0."""
        return self.learner.has_ties and not self.learner.layout.is_network

    @property
    def checks_weights(self) -> bool:
        """Whether it watches the weights' size. With the plain update, a bound on δ is enough."""
        return self.seeks_ties or not self.learner.is_plain or self.learner.is_surface

    @property
    def gives_verdicts(self) -> bool:
        """Whether it looks for an epoch with no mistake, and for a cycle."""
        learner = self.learner
        simple = not learner.layout.is_network and not learner.is_surface
        return simple and learner.goal != "minimum" and not learner.penalties

    @property
    def may_cycle(self) -> bool:
        """Whether the same state at two epochs' ends means that the run repeats for ever."""
        return not self.shuffled and "t" not in self.learner.update_names

    @cached_property
    def line_length(self) -> int:
        """How many numbers the tape holds for each step."""
        layout = self.learner.layout
        return (
            SIGNALS + 3 * len(layout.units) + layout.weight_count * (1 + len(self.learner.memories))
        )
