"""Signs of progress on a terminal, for work that turns out to be long."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import perf_counter

lazy from rich.console import Console
lazy from rich.live import Live
lazy from rich.progress import BarColumn, Progress, TimeElapsedColumn
lazy from rich.spinner import Spinner
lazy from rich.text import Text

from perceptron_lab.cli.options import Request
from perceptron_lab.run.goal import Ending
from perceptron_lab.run.run import Run
from perceptron_lab.work import Work, on_progress

PATIENCE = 0.7  # seconds before a sign appears


@contextmanager
def spinner(doing: str) -> Iterator[None]:
    """Show a spinner during slow work, with a bar if it reports progress. Print nothing inside."""
    if not sys.stderr.isatty():
        yield
        return
    share: float | None = None

    def note(done: float) -> None:
        nonlocal share
        share = done

    def bar() -> str:
        return "" if share is None else f"[{'#' * round(20 * share):-<20}] {share:.0%} "

    def start() -> None:
        turning = Spinner("line")

        def line() -> Spinner:
            turning.update(text=Text(f"{doing} {bar()}(ctrl+c stops)"))
            return turning

        console = Console(stderr=True)
        shown.enter_context(
            Live(console=console, transient=True, refresh_per_second=10, get_renderable=line)
        )

    with ExitStack() as shown:
        shown.callback(on_progress.reset, on_progress.set(note))
        timer = threading.Timer(PATIENCE, start)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def with_progress(run: Run, request: Request, work: Work[Ending]) -> Ending:
    """Do the work, with a bar on a terminal if it takes long."""
    endings: list[Ending] = []
    began = perf_counter()

    def working() -> Work[None]:
        endings.append((yield from work))

    moves = working()
    for _ in moves:
        if perf_counter() - began > PATIENCE and sys.stderr.isatty():
            show_bar(run, request, moves)
    return endings[0]


def show_bar(run: Run, request: Request, moves: Work[None]) -> None:
    total = request.steps or (request.epochs or 0) * run.setup.problem.m or run.judge.budget
    text = f"step {{task.completed:,.0f}} of {'' if request.is_bounded else 'at most '}{total:,}"
    bar = "" if request.ascii else BarColumn()
    console = Console(stderr=True)
    with Progress(text, bar, TimeElapsedColumn(), console=console, transient=True) as progress:
        task = progress.add_task("", total=total)
        for _ in moves:
            progress.update(task, completed=run.state.step)
