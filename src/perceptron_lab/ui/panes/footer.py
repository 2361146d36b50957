"""The lines under the panes: a lesson's words, a message or a prompt, a banner and the hints."""

from perceptron_lab.explain.narration import describe_edit, narrate
from perceptron_lab.explain.stage_working import describe_stage
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import vector
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.dialogs.dialog import Prompt
from perceptron_lab.ui.dialogs.drawing import draw_typing
from perceptron_lab.ui.job import BackgroundPart
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes import hints, lesson
from perceptron_lab.ui.tutor import Tutor

LONGEST_MESSAGE = 5  # lines
WIDEST_LESSON = 140  # columns: longer lines are hard to read
KEPT_FOR_THE_REST = 14  # lines of the screen that a message may not take
READABLE_SPEED = 2  # the fastest of the speeds at which each step is narrated
PROGRESS_BAR = 30  # columns


def draw(screen: Canvas, lab: Lab, audience_hints: str | None) -> int:
    """Draw the footer at the bottom of the screen, and return its height.

    With `audience_hints` it is for people who only watch, so it leaves out what is private.
    """
    prompt = lab.prompt
    lesson_text: list[Line] = []
    if lab.tutor:
        lesson_text = lesson_lines(screen.part(0, 0, WIDEST_LESSON), lab.tutor)
        lesson_text = lesson_text[: screen.height // 2 - 2]
    words = message(screen, lab, is_private=audience_hints is None)
    said = [] if prompt and not words else screen.wrap(words, 1)[:LONGEST_MESSAGE]
    said = said[: max(screen.height - KEPT_FOR_THE_REST - len(lesson_text), 1)]
    below = len(said) + (1 if prompt else 0)
    # Blank lines keep the panes still from page to page, and give way to a long message.
    blank_lines = lines_for_lesson(screen, lab) - len(lesson_text) - max(below - 1, 0)
    lesson_text += [[] for _ in range(blank_lines)]

    height = len(lesson_text) + below + (1 if lab.banner else 0) + 1
    area = screen.part(0, screen.height - height)
    area.part(0, 0, height=len(lesson_text)).tint("dialog")
    area.write_lines(1, 0, lesson_text + said)
    if prompt:
        draw_prompt(area.row(len(lesson_text) + len(said)), prompt)
    if lab.banner:
        banner = area.row(height - 2)
        banner.tint("row")
        banner.spot("banner")
        banner.write(1, 0, lab.banner)
    hints.draw(area.row(height - 1), lab, audience_hints)
    return height


def usual_height(screen: Canvas, lab: Lab) -> int:
    """Return the footer's height when it has one line of message."""
    return lines_for_lesson(screen, lab) + (1 if lab.banner else 0) + 2


def lines_for_lesson(screen: Canvas, lab: Lab) -> int:
    if not lab.tutor:
        return 0
    return 4 if screen.width < 110 else 3


def message(screen: Canvas, lab: Lab, is_private: bool) -> Line:
    """Return whichever is the most pressing thing to say."""
    if prompt := lab.prompt:
        return [(prompt.error, "wrong")] if prompt.error else prompt.about
    if not is_private:
        return narration(lab)
    job = lab.jobs.current
    if job and job.waiting_for and job.is_slow:
        return progress(screen, job.waiting_for)
    return lab.message or lesson.notes(lab) or narration(lab)


def progress(screen: Canvas, part: BackgroundPart) -> Line:
    """Return the part's caption, with a bar if it tells how far it has got."""
    caption = screen.cut(part.caption, screen.width // 3)
    share = part.background.share_done
    if share is None:
        return [(f"{caption}…", "text")]
    length = min(PROGRESS_BAR, screen.width // 3)
    done = round(share * length)
    full, empty = "#-" if screen.ascii else "█░"
    bar = [(full * done, "bars"), (empty * (length - done), "faint")]
    return [(f"{caption} ", "text"), *bar, (f" {share:.0%}", "text")]


def narration(lab: Lab) -> Line:
    """Return what has just happened, which anyone who watches may be told."""
    run, jobs = lab.run, lab.jobs
    if lab.tutor and lab.tutor.page.text:
        return []
    moment = lab.moment if lab.viewing.stage else None
    if moment and moment.stage:
        return [(describe_stage(moment.step, moment.stage), "text")]
    if lab.quiz.question:
        row = "" if run.setup.learner.is_surface else f"Row {lab.quiz.question.row + 1} is next. "
        return [(f"{row}What will the rule do?", "changed")]
    if run.last_edit:
        said = describe_edit(run, run.applied - 1)
        if said.split()[0] in ("row", "weights"):  # a symbol, such as α, keeps its case
            said = said[0].upper() + said[1:]
        return [(f"{said}.", "vector")]
    ending = run.ending
    if ending and ending.step == run.state.step:
        ink = "right" if ending.status in ("converged", "classified") else "changed"
        reason = "" if lab.hides("learner") else ending.reason  # which is in the learner's terms
        return [(f"{ending.status.capitalize()}. ", ink), (reason, "text")]
    if jobs.long_job and not (jobs.is_playing and jobs.speed <= READABLE_SPEED):
        if not run.segment.compiler.pending:
            return []
        clock = jobs.long_job.clock if jobs.is_playing else ""  # or else the header has it
        return [(f"Compiling the rule, to run it at full speed…{clock}", "dim")]
    if step := lab.last_step:
        return [(narrate(step), "text")]
    return [] if run.state.step or lab.tutor else [(introduction(lab), "dim")]


def introduction(lab: Lab) -> str:
    """Return what to say before the first step."""
    setup, viewing = lab.run.setup, lab.viewing
    inputs = len(setup.data.inputs)
    shows_usual_plot = viewing.view == "plot" and not viewing.features_shown
    if shows_usual_plot and setup.has_two_classes and inputs > 2:
        return f"With {inputs} features, the plot shows each point's distance to the boundary."
    weights = lab.run.state.w[setup.problem.shown_weights]
    return f"The weights start at {vector(weights, 4, 6)}."


def lesson_lines(area: Canvas, tutor: Tutor) -> list[Line]:
    """Return a page's words and choices, or what it says once its task is done."""
    page = tutor.page
    if tutor.done and page.then:
        return area.wrap([("✓ ", "right"), *with_keys(page.then)], 1)
    spaced = choice_lines(area, page.choices, "[{}] ", gap="      ")
    close = choice_lines(area, page.choices, "{}) ", gap="  ")
    return area.wrap(with_keys(page.say), 1) + (spaced if len(spaced) <= len(close) else close)


def choice_lines(area: Canvas, choices: tuple[str, ...], key_form: str, gap: str) -> list[Line]:
    """Put as many choices on each line as fit."""
    lines: list[Line] = []
    for k, text in enumerate(choices, 1):
        choice = [(key_form.format(k), "key"), (text, "text")]
        if lines and area.length([*lines[-1], (gap, "text"), *choice]) <= area.width - 2:
            lines[-1] += [(gap, "text"), *choice]
        else:
            lines += area.wrap(choice, 1)
    return lines


def draw_prompt(row: Canvas, prompt: Prompt) -> None:
    """Draw the line to type on. A refused entry has a ✗, so that it is not read as the answer."""
    row.tint("row")
    is_rejected = prompt.text == prompt.rejected
    label: Line = [(row.cut(prompt.label, row.width // 2) + " ", "key")]
    if is_rejected:
        label.append(("✗ ", "wrong"))
    x = row.write(1, 0, label)
    draw_typing(row.part(x, 0), prompt, "wrong" if is_rejected else "strong")
