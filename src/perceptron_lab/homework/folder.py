"""The files of one homework."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from perceptron_lab.errors import InputError
from perceptron_lab.explain.formats import FORMATS
from perceptron_lab.homework import sheet
from perceptron_lab.homework.exercise import Exercise
from perceptron_lab.homework.problems import MOST_STEPS
from perceptron_lab.homework.roster import file_stems
from perceptron_lab.saved.saving import saved_text

SHEETS, KEYS = "sheets", "keys"  # the folders to hand out, and to keep
RECORD = f"{KEYS}/homework.json"
ANSWERS = "answers.csv"
RIGHT_ANSWERS = f"{KEYS}/{ANSWERS}"
ALL_SHEETS = "all-sheets"
SUFFIXES = {"text": ".txt", "csv": ".csv", "markdown": ".md", "latex": ".tex"}
FORMAT = 1  # of the record
STEM = re.compile(r"[^/\\:.\0]+")  # which cannot lead out of the folder


@dataclass(frozen=True)
class Record:
    """What `mark` needs, and what makes the same problems again."""

    secret: str
    steps: int
    stems: dict[str, str]  # for each student, the name of their files without its ending

    @classmethod
    def of(cls, students: list[str], secret: str, steps: int) -> Record:
        stems = file_stems(students, reserved=ANSWERS.removesuffix(".csv"))
        return cls(secret, steps, dict(zip(students, stems, strict=True)))

    @classmethod
    def read(cls, text: str) -> Record:
        with suppress(ValueError, KeyError, TypeError, OverflowError, RecursionError):
            found = json.loads(text)
            record = cls(str(found["secret"]), int(found["steps"]), dict(found["students"]))
            has_students = record.stems and all(map(STEM.fullmatch, record.stems.values()))
            if found["format"] == FORMAT and has_students and 0 < record.steps <= MOST_STEPS:
                return record
        raise InputError(f"{RECORD} is damaged, or comes from a later release.")

    @property
    def text(self) -> str:
        fields = {
            "format": FORMAT,
            "secret": self.secret,
            "steps": self.steps,
            "students": self.stems,
        }
        return json.dumps(fields, ensure_ascii=False, indent=2) + "\n"

    def experiment_file(self, student: str) -> str:
        return f"{KEYS}/{self.stems[student]}.toml"

    def students_files(self) -> Iterator[str]:
        """Yield every file of the students' that the folder may have, in any format."""
        yield from map(self.experiment_file, self.stems)
        for suffix in SUFFIXES.values():
            yield ALL_SHEETS + suffix
            for stem in self.stems.values():
                yield from (f"{SHEETS}/{stem}{suffix}", f"{KEYS}/{stem}{suffix}")


def answers_table(exercises: dict[str, Exercise], is_key: bool) -> str:
    """Write a row for each student, with a column for each blank."""
    style, blanks = FORMATS["csv"], next(iter(exercises.values())).blanks
    rows = [style.table_head(["student", *(blank.name for blank in blanks)])]
    for student, exercise in exercises.items():
        cells = [exercise.answer_text(*blank) if is_key else "" for blank in exercise.blanks]
        rows.append(style.row([style.escape(student), *cells]))
    return "".join(rows)


def files(record: Record, exercises: dict[str, Exercise], form: str) -> dict[str, str]:
    """Return each file's text, by its path in the folder."""
    style, suffix = FORMATS[form], SUFFIXES[form]
    texts, pages = {}, []
    for student, exercise in exercises.items():
        stem, begin = record.stems[student], sheet.begin(exercise, style)
        page = "".join(sheet.sheet(exercise, style, f"Homework for {student}"))
        command = f"perceptron-lab trace {stem}.toml --steps {record.steps}"
        key = "".join(sheet.key(exercise, style, f"Answer key for {student}", command))
        saved = "".join(saved_text(exercise.run.experiment, record.steps, 0))
        texts[f"{SHEETS}/{stem}{suffix}"] = begin + page + style.end()
        texts[f"{KEYS}/{stem}{suffix}"] = begin + key + style.end()
        texts[record.experiment_file(student)] = saved
        pages.append(page)
    return texts | {
        ALL_SHEETS + suffix: begin + style.page_break.join(pages) + style.end(),
        ANSWERS: answers_table(exercises, is_key=False),
        RIGHT_ANSWERS: answers_table(exercises, is_key=True),
        RECORD: record.text,
    }
