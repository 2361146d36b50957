"""Going through a lesson, page by page."""

from functools import partial

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.lessons.conditions import Condition, same
from perceptron_lab.lessons.lesson import Lesson, course_lesson, course_titles
from perceptron_lab.run import values
from perceptron_lab.run.experiment import prepare
from perceptron_lab.run.loading import Opened
from perceptron_lab.ui.actions.switching import show, unless_unsaved
from perceptron_lab.ui.dialogs.dialog import Item, Menu, Prompt
from perceptron_lab.ui.lab import Lab, Tutor
from perceptron_lab.ui.lettering import with_keys
from perceptron_lab.work import Later, Work


def list_lessons(lab: Lab) -> None:
    titles, finished = course_titles(), lab.progress.finished
    items = [
        Item(
            f"{k + 1:>2}  {title}",
            partial(begin_course, lab, k),
            [("✓", "right")] * (title in finished),
        )
        for k, title in enumerate(titles)
    ]
    at = next((k for k, title in enumerate(titles) if title not in finished), 0)
    if lab.tutor:
        items.append(Item("    Leave this lesson, and keep its experiment", partial(leave, lab)))
    intro = "Each takes about five minutes, on the live panes. The app's keys all work."
    lab.dialogs.append(
        Menu("Lessons", lambda: items, at, lambda on: on.wrap([(intro, "dim")]), width=78)
    )


def begin_course(lab: Lab, k: int) -> None:
    unless_unsaved(lab, "Begin", lambda: begin(lab, course_lesson(k), k))


def begin(lab: Lab, lesson: Lesson, number: int | None = None) -> None:
    lab.tutor = Tutor(lesson, number)
    turn_to(lab, 0)


def leave(lab: Lab) -> None:
    lab.tutor, lab.predicting = None, False


def turn_to(lab: Lab, at: int, afresh: bool = False) -> None:
    """A page with no data of its own goes on with what is there, unless it is begun afresh."""
    tutor = lab.tutor
    assert tutor
    pages, page = tutor.lesson.pages, tutor.lesson.pages[at]
    first = max(k for k in range(at + 1) if pages[k].source) if afresh else at

    def work() -> Work[None]:
        if source := pages[first].source:
            quick = pages[first].settings.get("size", 0) < 10_000
            experiment = yield from Later(
                lambda: prepare(source, pages[first].settings), quick
            ).wait()
            yield from show(lab, Opened(experiment))
            lab.view, lab.pinned, lab.unsaved = "plot", None, False
        tutor.at, tutor.done, tutor.asked_before = at, False, lab.score.asked
        lab.predicting, lab.focus, lab.zoomed = page.predict > 0, None, False
        for passed in pages[first : at + 1]:
            lab.view = passed.view or lab.view
            if passed.step is not None:
                yield from lab.run.go(passed.step, to_end=passed.step == limits.STEPS)

    lab.start(work(), brief=page.step != limits.STEPS)


def turn(lab: Lab, by: int) -> None:
    if not (tutor := lab.tutor):
        raise InputError("That key works in a lesson. Press l for the lessons.")
    if tutor.at + by < 0:
        raise InputError("This is the lesson's first page.")
    if tutor.at + by < len(tutor.lesson.pages):
        return turn_to(lab, tutor.at + by, afresh=by <= 0)
    leave(lab)
    lab.unsaved = False
    lab.progress.record(tutor.lesson.title)
    lab.say("Lesson finished. Its experiment is yours to play with; `l` lists the lessons.")
    if tutor.number is not None and tutor.number + 1 < len(course_titles()):
        list_lessons(lab)
    return None


def hint(lab: Lab) -> None:
    if not lab.tutor:
        raise InputError("Hints belong to lessons. Press ? for help, or l for the lessons.")
    page = lab.tutor.page
    text = page.say if lab.tutor.done and page.then else page.hint
    lab.message = with_keys(text or "There is no hint here. `>` skips the page.", "changed")


def holds(lab: Lab, conditions: tuple[Condition, ...]) -> bool:
    screen = {"view": lab.view, "pinned": values.typed(lab.pinned is not None)}
    if any(c.name == "separable" for c in conditions) and len(lab.run.setup.data):
        lab.peek(lab.run.stretch.facts.separability)
    return all(condition.holds(lab.run, screen) for condition in conditions)


def watch(lab: Lab) -> None:
    """Notice when a page's task has been done."""
    tutor = lab.tutor
    if not tutor or tutor.done or tutor.page.answer or (lab.job and not lab.is_playing):
        return
    page = tutor.page
    tutor.done = lab.score.asked - tutor.asked_before >= 2 * page.predict and holds(lab, page.until)
    if tutor.done and page.predict:
        lab.predicting = False


def go_on(lab: Lab, typed: str = "") -> None:
    """`typed` is the first character of an answer, if that is what was pressed."""
    tutor = lab.tutor
    assert tutor
    page = tutor.page

    def check(text: str) -> None:
        if not same(text, page.answer or ""):
            raise InputError(f"✗ Not {text or 'that'}. {page.hint.replace('`', '')}")
        tutor.done = True
        lab.message = [("Right.", "right")] * (not page.then)

    if tutor.done:
        turn(lab, 1)
    elif page.choices and typed:
        check(typed)
    elif page.choices:
        lab.say(f"Choose with a key from `1` to `{len(page.choices)}`.")
    elif page.answer:
        lab.dialogs.append(Prompt("Answer:", check, typed, caret=len(typed)))
    else:
        lab.message = with_keys(f"Not there yet. {page.hint} `>` skips the page.", "changed")


def takes(lab: Lab, key: str) -> bool:
    """Whether the key begins an answer, rather than what it usually does."""
    tutor = lab.tutor
    if not tutor or tutor.done or not tutor.page.answer:
        return False
    return key in list("123456789" if tutor.page.choices else "0123456789-.(")
