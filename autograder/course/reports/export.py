"""The plain CSV file of grades."""

from collections.abc import Sequence
from pathlib import Path

from autograder.course.scores.standings import NEEDS_TIME, Standing, Standings
from autograder.course.store.files import Cell, write_csv
from autograder.judge.result import WRONG_HERE, Status
from autograder.notebooks.marked import State

HEADINGS = (
    "student", "name", "email", "lms_id", "status", "reason", "score", "max_score",
    "before_penalty", "penalty", "late", "hours_late", "handed_in_utc",
)  # fmt: skip
NBGRADER_HEADINGS = (
    "assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email",
    "raw_score", "late_submission_penalty", "score", "max_score",
)  # fmt: skip


def write_plain(grades: list[Standing], path: Path) -> None:
    """A row for each student, with a score, status and reason for each exercise."""
    exercises = list(dict.fromkeys(e for grade in grades for e in grade.marks))
    parts = ("score", "status", "reason")
    rows: list[Sequence[Cell]] = [[*HEADINGS, *(f"{e}_{p}" for e in exercises for p in parts)]]
    for grade in grades:
        final = grade.score is not None
        row: list[Cell] = [grade.student, grade.name, grade.email, grade.lms_id]
        row += [grade.status, grade.waiting_for, grade.score, grade.max_score]
        row += [grade.earned if final or grade.status == NEEDS_TIME else None]
        row += [grade.penalty if final else None]
        by, moment = grade.lateness and grade.lateness.by, grade.timestamp
        row += [grade.late, by.total_seconds() / 3600 if by else None]
        row += [f"{moment:%Y-%m-%d %H:%M:%S}" if moment else None]
        rows.append(row + [cell for e in exercises for cell in _exercise_cells(grade, e)])
    write_csv(path, rows)


def nbgrader_rows(standings: Standings, grades: list[Standing]) -> list[list[Cell]]:
    """The rows of `nbgrader export`, blank where there is no final score."""
    rows = []
    for grade in grades:
        times = (str(moment or "") for moment in (standings.deadlines.due, grade.timestamp))
        person = standings.people.get(grade.student)
        names = [person.last_name, person.first_name] if person else ["", ""]
        points = [None] * 3 if grade.score is None else [grade.earned, grade.penalty, grade.score]
        who = [grade.student, *names, grade.email]
        rows.append([standings.name, *times, *who, *points, grade.max_score])
    return rows


def _exercise_cells(grade: Standing, exercise: str) -> list[Cell]:
    mark = grade.marks.get(exercise)
    if mark is None or (mark.waits_for and grade.marked.state != State.GRADED):
        return [None, grade.status, grade.waiting_for]
    if mark.waits_for:
        return [None, "needs_marking", mark.waits_for]
    if mark.by_hand:
        return [mark.score, "marked_by_hand", mark.comment]
    if mark.credited or not mark.max_score:
        return [mark.score, "credited" if mark.max_score else "dropped", mark.comment]
    result = grade.marked.results[exercise]
    why = "" if result.status == Status.CORRECT else result.explanation.partition("\n")[0][:200]
    if WRONG_HERE in why:
        why = why.partition(WRONG_HERE)[0] + "It gives a wrong result, which its feedback shows."
    return [mark.score, result.status.value, f"{result.mistake}: {why}" if result.mistake else why]
