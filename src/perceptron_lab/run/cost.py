"""Estimates of work. Budgets use these and not the clock, so a run ends alike on any machine."""

from perceptron_lab.formulas.tree import size
from perceptron_lab.rules.problem import Problem
from perceptron_lab.work import SLICE


def step_cost(problem: Problem) -> float:
    """The work in one step, in units of about a nanosecond of compiled code."""
    learner, weights = problem.learner, problem.layout.weight_count
    units = sum(problem.layout.sizes[1:])
    if problem.layout.is_network:
        return 40 + 1.5 * weights + 12 * units
    if learner.has_discrete_h:
        return 4 * units + 0.3 * weights
    if learner.is_linear:
        return 10 * units + 0.5 * weights
    return 35 * units + 0.6 * weights


def training_cost(problem: Problem) -> float:
    """The work in one step, with what a long formula or an update with memories adds."""
    learner, cost = problem.learner, step_cost(problem)
    if not learner.rule:
        typed = learner.gradient if learner.is_surface else (learner.h, learner.delta)
        cost += sum(map(size, typed))
    if not learner.is_plain:
        each = sum(size(value) for _, value in learner.update) / 8 / problem.hyperparameters.batch
        cost += each * (problem.layout.weight_count + 4)
    return cost


def pocket_batch(problem: Problem) -> int:
    """How many updates' weights the pocket tries in one pass over the data."""
    return min(max(int(SLICE * 1e9 / (problem.m * step_cost(problem) / 4 + 1)), 1), 512)


def pocket_cost(problem: Problem) -> float:
    """The work in finding one update's error: its own sums, and its share of reading the data."""
    reading = (problem.layout.sizes[0] + 1) / pocket_batch(problem)
    return problem.m * (step_cost(problem) / 4 + reading)
