"""Going through a lesson, page by page."""

from functools import partial

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.lessons.conditions import Condition
from perceptron_lab.lessons.lesson import Lesson, Page, course_lesson, course_titles
from perceptron_lab.run import values
from perceptron_lab.run.loading import Opened
from perceptron_lab.ui.actions import predicting
from perceptron_lab.ui.actions.switching import QUICK, show, unless_unsaved
from perceptron_lab.ui.dialogs.dialog import Item, Menu, Prompt
from perceptron_lab.ui.job import Jobs
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.lettering import with_keys
from perceptron_lab.ui.tutor import Tutor
from perceptron_lab.ui.views.catalogue import VIEWS
from perceptron_lab.work import Background, Work

ANSWERING = "`enter` check  `h` then `enter`: hint  `?` then `enter`: show me  `esc` not now"


def list_lessons(lab: Lab, at: int | None = None) -> None:
    """With lesson `at` chosen, or else the first that is not finished."""
    titles, finished = course_titles(), lab.progress.finished
    items = [
        Item(
            f"{k + 1:>2}  {title}",
            partial(begin_course, lab, k),
            [("✓", "right")] * (title in finished),
        )
        for k, title in enumerate(titles)
    ]
    if at is None:
        at = next((k for k, title in enumerate(titles) if title not in finished), 0)
    if lab.tutor:
        items.append(Item("    Leave this lesson, and keep its experiment", partial(leave, lab)))
    intro = "Each takes about five minutes, on the live panes."
    lab.dialogs.append(
        Menu("Lessons", lambda: items, at, lambda on: on.wrap([(intro, "dim")]), width=78)
    )


def begin_course(lab: Lab, k: int) -> None:
    unless_unsaved(lab, "Begin", lambda: begin(lab, course_lesson(k), k))


def begin(lab: Lab, lesson: Lesson, number: int | None = None) -> None:
    lab.tutor, lab.jobs.speed = Tutor(lesson, number), Jobs.speed
    lab.saving.visit += 1
    turn_to(lab, 0)


def leave(lab: Lab) -> None:
    lab.tutor, lab.quiz.predicting, lab.quiz.question, lab.viewing.zoomed = None, False, None, False


def turn_to(lab: Lab, at: int, afresh: bool = False) -> None:
    """A page that sets nothing up goes on with what is there, unless it is begun afresh."""
    tutor = lab.tutor
    assert tutor
    pages, page = tutor.lesson.pages, tutor.lesson.pages[at]
    first = max(k for k in range(at + 1) if pages[k].source) if afresh else at
    start = pages[first]

    def work() -> Work[None]:
        if start.source:
            experiment = yield from Background(start.experiment, is_quick(start)).wait()
            assert experiment
            yield from show(lab, Opened(experiment))
            lab.viewing.view, lab.viewing.pinned, lab.saving.unsaved, lab.editor.cursor = (
                "plot",
                None,
                False,
                (0.0, 0.0),
            )
            lab.viewing.features_shown = lab.viewing.weights_shown = None
        tutor.at, tutor.done, tutor.asked_before = at, False, lab.quiz.score.asked
        lab.quiz.predicting, lab.viewing.zoomed = page.predict > 0, page.zoom
        lab.viewing.focus = lab.editor.carried = lab.quiz.question = None
        for passed in pages[first : at + 1]:
            if passed.view and VIEWS[passed.view].suits(lab.run.setup):
                lab.viewing.view = passed.view
        if start.step:
            yield from lab.run.go(start.step, to_end=start.step == limits.STEPS)

    lab.stop()
    lab.start(work(), "seeking")


def is_quick(page: Page) -> bool:
    assert page.source
    table = page.source.table
    return bool(max(len(table), page.settings.get("size", 0)) * len(table.columns) <= QUICK)


def turn(lab: Lab, by: int) -> None:
    if not (tutor := lab.tutor):
        raise InputError("That key works in a lesson. Press l for the lessons.")
    if tutor.at + by < 0:
        raise InputError("This is the lesson's first page.")
    if tutor.at + by < len(tutor.lesson.pages):
        return turn_to(lab, tutor.at + by, afresh=by <= 0)
    leave(lab)
    lab.saving.unsaved = False
    if 2 * len(tutor.passed) <= len(tutor.lesson.pages):
        return lab.say("That was the last page. Most were skipped, so it is not ticked off.")
    lab.progress.record(tutor.lesson.title)
    lab.say("Lesson finished. Its experiment is yours to play with; `l` lists the lessons.")
    if tutor.number is not None and tutor.number + 1 < len(course_titles()):
        list_lessons(lab, tutor.number + 1)
    return None


def hint(lab: Lab) -> None:
    if not lab.tutor:
        raise InputError("Hints belong to lessons. Press ? for help, or l for the lessons.")
    page = lab.tutor.page
    text = page.say if lab.tutor.done and page.then else page.hint
    lab.message = with_keys(text or "There is no hint here. `>` skips the page.", "changed")


def holds(lab: Lab, conditions: tuple[Condition, ...]) -> bool:
    for condition in conditions:
        if analysis := condition.awaits(lab.run):
            lab.peek(analysis)
    return all(condition.holds(lab.run, on_screen(lab)) for condition in conditions)


def on_screen(lab: Lab) -> dict[str, str]:
    return {"view": lab.viewing.view, "pinned": values.typed(lab.viewing.pinned is not None)}


def watch(lab: Lab) -> None:
    """Notice when a page's task has been done, and keep its answer covered until then."""
    tutor, run = lab.tutor, lab.run
    if not tutor or tutor.done:
        return
    page, busy = tutor.page, lab.jobs.current and not lab.jobs.is_playing
    if page.cover and not lab.dialogs:
        unmoved = run.state.step == page.step and not run.applied and not lab.jobs.current
        lab.quiz.question = run.step(page.step + 1) if unmoved else None
        if lab.quiz.question and not page.predict and not lab.message:
            lab.message = [("h and the error are hidden for now.", "dim")]
    if page.answer or busy or lab.quiz.score.asked - tutor.asked_before < 2 * page.predict:
        return
    if holds(lab, page.until):
        succeed(lab, tutor)


def succeed(lab: Lab, tutor: Tutor) -> None:
    """The run pauses and the panes let go of the keys, so that enter turns the page."""
    tutor.done, tutor.passed = True, tutor.passed | {tutor.at}
    if tutor.page.cover:
        lab.quiz.question = None
    if tutor.page.predict:
        lab.quiz.predicting = False
    if tutor.page.until:
        lab.stop()
        lab.viewing.focus = lab.editor.carried = None
    if not tutor.page.then and (tutor.page.answer or tutor.page.until):
        lab.say("✓ That is it. `enter` goes on.")


def go_on(lab: Lab, typed: str = "") -> None:
    """`typed` is the first character of an answer, if that is what was pressed."""
    tutor = lab.tutor
    assert tutor
    page = tutor.page

    def check(text: str) -> None:
        if text in ("", "h"):
            raise InputError(page.hint.replace("`", "") or "Type an answer first.")
        if text != "?" and (fault := page.mark(text)):
            raise InputError(f"✗ {fault.replace('`', '')}")
        succeed(lab, tutor)
        if text == "?":
            lab.message = [(f"The answer is {page.answer}.", "changed")]

    if tutor.done and typed:
        lab.say("This page is done. `enter` goes on.")
    elif tutor.done:
        turn(lab, 1)
    elif page.choices and typed and int(typed) <= len(page.choices):
        check(typed)
    elif page.choices:
        lab.say(f"Choose with a key from `1` to `{len(page.choices)}`.")
    elif page.answer:
        lab.dialogs.append(Prompt("Answer:", check, typed, hints=ANSWERING, caret=len(typed)))
    elif page.predict:
        lab.quiz.predicting = True
        predicting.step(lab)
        if typed and lab.dialogs and isinstance(prompt := lab.dialogs[-1], Prompt):
            prompt.insert(typed)
    else:
        lab.message = with_keys(f"Not yet. {page.hint} `R` restarts the page.", "changed")


def takes(lab: Lab, key: str) -> bool:
    """Whether the key is meant as an answer. A stray digit must not change the learner."""
    tutor = lab.tutor
    if not tutor:
        return False
    page = tutor.page
    if (page.answer or page.predict) and not (page.choices or tutor.done):
        return key in list("0123456789.(") or (key in ("-", "−") and not lab.jobs.is_playing)
    invited = f"`{key}`" in page.say + page.hint + page.then and not page.choices
    return key in list("123456789") and not invited
