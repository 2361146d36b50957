"""The commands `worksheet` and `mark`."""

import secrets
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from perceptron_lab.cli.destinations import confirm_replacing, input_files, out_path, save_path
from perceptron_lab.cli.options import Request
from perceptron_lab.cli.output import as_json, show
from perceptron_lab.cli.running import (
    find_data,
    open_experiment,
    require_rows,
    run_as_asked,
    save,
    without_auto_scaling,
)
from perceptron_lab.cli.waiting import spinner
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.changing import final_setup
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.explain.flags import as_argument, as_flags
from perceptron_lab.explain.formats import FORMATS
from perceptron_lab.explain.symbols import in_ascii
from perceptron_lab.files.opening import open_data
from perceptron_lab.files.text_tables import read_as_text
from perceptron_lab.files.writing import destination, write
from perceptron_lab.homework import folder, gradebook, problems, roster, sheet
from perceptron_lab.homework.answers import submissions
from perceptron_lab.homework.exercise import Exercise
from perceptron_lab.homework.folder import Record
from perceptron_lab.homework.problems import Givens, ProblemSet
from perceptron_lab.lessons.lesson import Lesson
from perceptron_lab.run.run import Run
from perceptron_lab.saved.loading import Opened
from perceptron_lab.text import clean, count
from perceptron_lab.work import complete

MOST_BLANKS = 2000  # on one student's sheet
ROWS_REPEAT = (
    "Some rows are the same, since there are few small whole numbers. "
    "Use a smaller --size, or --no-whole."
)


def open_for_paper(request: Request, found: Source | Opened | Lesson) -> Opened:
    """Open the experiment, with settings that suit work by hand unless it was saved."""
    if isinstance(found, Source):
        request = replace(request, asked=problems.for_paper(found, request.asked))
    opened = open_experiment(without_auto_scaling(request, found), found)
    require_rows(opened)
    return opened


def sheet_length(request: Request, experiment: Experiment) -> int:
    """Return how many steps a sheet is to have."""
    if not request.is_bounded:
        return problems.usual_length(final_setup(experiment))
    steps = request.steps or (request.epochs or 0) * experiment.setup.problem.m
    problems.check_length(steps)
    return steps


def trace_command(request: Request, experiment: Experiment, steps: int) -> str:
    """Write the command that traces this very problem."""
    data, settings = clean(Path(request.data or "").name), experiment.setup.settings
    if data.lower().endswith(".toml"):  # the file has the other settings
        options = dict(request.asked)
    else:
        options = {**request.layout, **experiment.asked, "alpha": settings.alpha}
        if settings.decay:
            options["decay"] = settings.decay
        for name in ("decay", "scale"):  # with α given, neither of these happens unasked
            if not options.get(name):
                options.pop(name, None)
    return f"perceptron-lab trace {as_argument(data)} {as_flags(options | {'steps': steps})}"


def key_destination(
    request: Request, key_file: str | None, out: Path | None, saved: Path | None
) -> Path | None:
    """Return the key's own file, if it has one. A file to hand out never holds the key."""
    if out and not key_file and request.format != "json":
        key_file = str(out.with_stem(f"{out.stem}-key"))
        request.note(f"The answer key goes to {clean(Path(key_file).name)}.")
    if not key_file:
        return None
    path = destination(key_file, input_files(request))
    if path in (out, saved) or request.format == "json":
        raise InputError("--key needs a file of its own, and a format other than json.")
    return path


def show_sheet(
    request: Request, exercise: Exercise, out: Path | None, key_out: Path | None
) -> None:
    """Print the sheet, with its key on the next page or in a file of its own."""
    style, experiment = FORMATS[request.format], exercise.run.experiment
    name = "" if experiment.source.recipe else f": {experiment.name}"  # which would be a hint
    command = trace_command(request, experiment, len(exercise.steps))
    begin = sheet.begin(exercise, style)
    pages = list(sheet.sheet(exercise, style, f"Worksheet{name}"))
    key = list(sheet.key(exercise, style, f"Answer key{name}", command))
    if key_out:
        show(request, key_out, [begin, *key, style.end()])
    else:
        pages += [style.page_break, *key]
    show(request, out, [begin, *pages, style.end()])


def worksheet(request: Request, key_file: str | None) -> None:
    """Print one sheet for everyone."""
    found = find_data(request)
    opened = open_for_paper(request, found)
    experiment, steps = opened.experiment, sheet_length(request, opened.experiment)
    if isinstance(found, Source):
        experiment = problems.worth_doing(problems.with_distinct_rows(experiment, steps), steps)
        if problems.repeats_a_row(experiment, steps):
            request.note(ROWS_REPEAT)
    out, path = out_path(request, found), save_path(request, found, opened)
    key_out = key_destination(request, key_file, out, path)
    if key_out:
        key_out = confirm_replacing(request, found, "--key", key_out)

    run = Run(experiment)
    complete(run_as_asked(run, request) if request.is_bounded else run.go(steps, to_end=True))
    problems.check_length(run.state.step)  # edits may have added rows to an epoch
    if steps and not run.state.step:
        raise InputError("This run diverges at its first step. Use a smaller --alpha.")
    save(path, run)
    if request.format == "json":
        show(request, out, [as_json(sheet.json_fields(Exercise(run)))])
    else:
        show_sheet(request, Exercise(run), out, key_out)


def exercise_at(experiment: Experiment, steps: int) -> Exercise:
    run = Run(experiment)
    complete(run.go(steps, judged=False))
    if run.state.step < steps:
        raise InputError(f"The run diverges before step {steps:,}. Use a smaller --alpha.")
    return Exercise(run)


def read_record(home: Path) -> Record:
    if not (home / folder.RECORD).is_file():
        raise InputError(
            f"{clean(str(home))} has no {folder.RECORD}. "
            "Name the folder that worksheet --roster made."
        )
    _, text = read_as_text(str(home / folder.RECORD), "utf-8", roster.MOST_BYTES)
    return Record.read(text)


def read_problem(home: Path, record: Record, student: str) -> Experiment:
    opened = open_data(str(home / record.experiment_file(student)))
    if not isinstance(opened, Opened):
        raise InputError(f"{record.experiment_file(student)} is no saved experiment.")
    return opened.experiment


def earlier_homework(request: Request, home: Path) -> Record | None:
    """Return the record that is in the folder already. Refuse, unless it may be replaced."""
    if home.exists() and not home.is_dir():
        raise InputError(f"--out: {clean(home.name)} is a file. With --roster, name a folder.")
    all_sheets = (folder.ALL_SHEETS + suffix for suffix in folder.SUFFIXES.values())
    for name in (folder.SHEETS, folder.KEYS, folder.ANSWERS, *all_sheets):
        if (home / name).exists() and not request.force:
            raise InputError(
                f"--out: {clean(str(home / name))} exists. "
                "Use another folder, or --force to replace it."
            )
    return read_record(home) if (home / folder.RECORD).exists() else None


def was_set(home: Path, earlier: Record | None, student: str, givens: Givens) -> bool:
    """Whether the folder already has a problem with these givens for this student."""
    if earlier is None or student not in earlier.stems:
        return False
    try:
        theirs = read_problem(home, earlier, student)
    except InputError:  # the folder is being replaced, so a damaged file is no obstacle
        return False
    return problems.givens_of(theirs, earlier.steps) == givens


def has_answers(path: Path) -> bool:
    if not path.is_file():
        return False
    name, text = read_as_text(str(path), None, roster.MOST_BYTES)
    return any(any(row.cells[1:]) for row in roster.text_rows(text, name)[1:])


def write_folder(
    request: Request, home: Path, files: dict[str, str], earlier: Record | None
) -> None:
    """Write the files, and remove those of the earlier homework that are no longer wanted."""
    try:
        for part in (folder.SHEETS, folder.KEYS):
            (home / part).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{clean(str(home))} cannot be written: {error.strerror}.") from None
    if has_answers(home / folder.ANSWERS):
        del files[folder.ANSWERS]
        request.note(f"{folder.ANSWERS} has answers in it, so it was left as it is.")
    paths = {name: destination(str(home / name), input_files(request)) for name in files}
    for name, text in files.items():
        if request.ascii_asked and name.endswith(".txt"):
            text = in_ascii(text)
        complete(write(paths[name], [text], for_spreadsheet=name.endswith(".csv")))
    current = {name.casefold() for name in files}  # some systems take no notice of case
    for name in earlier.students_files() if earlier else ():
        if name.casefold() not in current:
            (home / name).unlink(missing_ok=True)


def check_model(model: Experiment, steps: int) -> None:
    """Refuse an experiment that a class's problems cannot be made from."""
    if not steps:
        raise InputError("A sheet for a class needs at least one step.")
    if model.edits:
        raise InputError("This experiment has edits, so it cannot be varied for each student.")
    blanks = len(exercise_at(model, steps).blanks)
    if blanks > MOST_BLANKS:
        raise InputError(
            f"Each sheet would have {blanks:,} blanks, past the limit of {MOST_BLANKS:,}. "
            "Use fewer --steps, --features or units."
        )


def tell_what_was_set(request: Request, home: Path, record: Record, chosen: ProblemSet) -> None:
    students, level = list(record.stems), chosen.difficulty
    each = f"{count(record.steps, 'step')}, {count(level.updates, 'update')}"
    if level.has_tie:
        each += ", and a tie"
    elif chosen.problems[0].setup.learner.has_ties:
        each += ", and no tie"
    request.note(
        f"Wrote {count(len(students), 'sheet')} to {clean(str(home / folder.SHEETS))}, from "
        f"{students[0]} to {students[-1]}.\n"
        f"Each has {each}.\n"
        f"To print them all, use {folder.ALL_SHEETS}{folder.SUFFIXES[request.format]}. "
        f"Keep the folder {folder.KEYS} to yourself."
    )
    if chosen.duplicates:
        request.note(
            f"There are too few different problems: {count(chosen.duplicates, 'sheet')} will be "
            "like another. Leave out --weights or --order, or use generated data."
        )
    if chosen.repeats_rows:
        request.note(ROWS_REPEAT)
    if level.is_trivial:
        request.note("With these options every problem is trivial or diverges. Look at a key.")


def homework(request: Request, roster_file: str) -> None:
    """Write a folder with a sheet for each student."""
    if request.out is None or request.format == "json" or request.save:
        raise InputError(
            "--roster needs --out FOLDER, and a format other than json. It saves every problem "
            "there, so it takes no --save."
        )
    home = Path(request.out).expanduser()
    request = replace(request, other_inputs=(roster_file,))
    earlier = earlier_homework(request, home)
    name, text = read_as_text(roster_file, request.encoding, roster.MOST_BYTES)
    students = roster.names_in_roster(text, name)
    model = open_for_paper(request, find_data(request)).experiment
    steps = sheet_length(request, model)
    check_model(model, steps)

    secret = earlier.secret if earlier else secrets.token_hex(16)
    record = Record.of(students, str(request.asked.get("seed", secret)), steps)
    with spinner("Making the sheets"):
        chosen = problems.problems_for(
            students, model, steps, record.secret, partial(was_set, home, earlier)
        )
        exercises = [exercise_at(problem, steps) for problem in chosen.problems]
        files = folder.files(record, dict(zip(students, exercises, strict=True)), request.format)
    write_folder(request, home, files, earlier)
    tell_what_was_set(request, home, record, chosen)


def show_marks(request: Request, out: Path | None, entries: list[gradebook.Entry]) -> None:
    """Print the marks. A format for programs has no room for the summary, so that is a note."""
    if request.format == "json":
        show(request, out, [as_json([entry.json_fields for entry in entries])])
    elif request.format == "csv":
        show(request, out, [gradebook.table(entries, FORMATS["csv"])])
    else:
        style = FORMATS[request.format]
        table, summary = gradebook.table(entries, style), gradebook.summary(entries, style)
        show(request, out, [style.begin(columns=3), table, *summary, style.end()])
    if request.format in ("json", "csv"):
        request.note("".join(gradebook.summary(entries, FORMATS["text"])).rstrip())
    elif request.format == "text" and not out:
        request.note("For a gradebook, add --out marks.csv.")


def mark(request: Request, folder_name: str, answers_file: str) -> None:
    """Mark a class's answers to the homework in this folder."""
    home = Path(folder_name).expanduser()
    record = read_record(home)
    students = list(record.stems)
    kept = (str(home / name) for name in (folder.RECORD, folder.ANSWERS, folder.RIGHT_ANSWERS))
    request = replace(request, other_inputs=(answers_file, *kept))
    out = out_path(request, None)

    @cache
    def exercise_of(student: str) -> Exercise:
        return exercise_at(read_problem(home, record, student), record.steps)

    name, text = read_as_text(answers_file, request.encoding, roster.MOST_BYTES)
    with spinner("Marking"):
        rows, notes = submissions(text, name, students, exercise_of(students[0]).blanks)
        entries = gradebook.entries(students, rows, exercise_of)
    for note in notes:
        request.note(note)
    show_marks(request, out, entries)
