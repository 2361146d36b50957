"""The files of one homework."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from perceptron_lab.errors import InputError
from perceptron_lab.explain.formats import FORMATS
from perceptron_lab.homework import sheet
from perceptron_lab.homework.exercise import Exercise
from perceptron_lab.homework.problems import MOST_STEPS
from perceptron_lab.homework.roster import file_names
from perceptron_lab.saved.saving import saved_text

RECORD, ANSWERS, ALL_SHEETS = "keys/homework.json", "answers.csv", "all-sheets"
SUFFIXES = {"text": ".txt", "csv": ".csv", "markdown": ".md", "latex": ".tex"}
FORMAT = 1  # of the record


@dataclass(frozen=True)
class Record:
    """What `mark` needs, and what makes the same problems again."""

    secret: str
    steps: int
    stems: dict[str, str]  # for each student, the name of their files without its ending

    @classmethod
    def of(cls, students: list[str], secret: str, steps: int) -> "Record":
        return cls(
            secret, steps, dict(zip(students, file_names(students, ("answers",)), strict=True))
        )

    @classmethod
    def read(cls, text: str) -> "Record":
        try:
            found = json.loads(text)
            record = cls(str(found["secret"]), int(found["steps"]), dict(found["students"]))
            are_plain = all(re.fullmatch(r"[^/\\:.\0]+", stem) for stem in record.stems.values())
            if (
                found["format"] == FORMAT
                and record.stems
                and are_plain
                and 0 < record.steps <= MOST_STEPS
            ):
                return record
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
            pass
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

    def experiment_of(self, student: str) -> str:
        return f"keys/{self.stems[student]}.toml"

    def students_files(self) -> Iterator[str]:
        """All that it may have had, in any format."""
        yield from map(self.experiment_of, self.stems)
        for suffix in SUFFIXES.values():
            yield ALL_SHEETS + suffix
            for stem in self.stems.values():
                yield from (f"sheets/{stem}{suffix}", f"keys/{stem}{suffix}")


def answers_table(exercises: dict[str, Exercise], is_key: bool) -> str:
    def cells(exercise: Exercise) -> list[str]:
        answers = (exercise.answers[row][k] for row, k in exercise.blanks.values())
        return [exercise.rounded(answer) if is_key else "" for answer in answers]

    style, blanks = FORMATS["csv"], next(iter(exercises.values())).blanks
    rows = (style.row([style.escape(name), *cells(e)]) for name, e in exercises.items())
    return style.table_head(["student", *blanks]) + "".join(rows)


def files(record: Record, exercises: dict[str, Exercise], form: str) -> dict[str, str]:
    """Each file's text, by its path in the folder."""
    style, suffix, found, pages = FORMATS[form], SUFFIXES[form], {}, list[str]()
    for student, exercise in exercises.items():
        stem, run, begin = record.stems[student], exercise.run, sheet.begin(exercise, style)
        page = "".join(sheet.sheet(exercise, style, f"Homework for {student}"))
        command = f"perceptron-lab trace {stem}.toml --steps {run.state.step}"
        key = "".join(sheet.key(exercise, style, f"Answer key for {student}", command))
        found[f"sheets/{stem}{suffix}"] = begin + page + style.end()
        found[f"keys/{stem}{suffix}"] = begin + key + style.end()
        found[record.experiment_of(student)] = "".join(
            saved_text(run.experiment, run.state.step, 0)
        )
        pages.append(page)
    return found | {
        ALL_SHEETS + suffix: begin + style.page_break.join(pages) + style.end(),
        ANSWERS: answers_table(exercises, is_key=False),
        f"keys/{ANSWERS}": answers_table(exercises, is_key=True),
        RECORD: record.text,
    }
