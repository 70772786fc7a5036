"""Grade one made-up class with simbook and with stock nbgrader. Every time is a whole command's."""

import argparse
import csv
import json
import random
import shutil
import sqlite3
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from autograder.course.marking.write import SheetRow
from autograder.course.sample import EXERCISES, sample_submission
from autograder.course.store.files import write_csv
from autograder.notebooks.reader import Json, read_cell, read_notebook
from benchmarks.timing import Cost, print_table, run, side_by_side

Answers = dict[str, str]  # code by exercise

REPEATED_UP_TO = 500  # students: a few seconds are noisy, so their grading is a median of three
MESSY_SHARE = 0.25
ENDLESS = "def top_k(scores, k):\n    while True:\n        pass"
SCORES = """
SELECT s.student_id, c.name, g.auto_score FROM grade g
JOIN base_cell c ON c.id = g.cell_id JOIN submitted_notebook n ON n.id = g.notebook_id
JOIN submitted_assignment s ON s.id = n.assignment_id WHERE c.name LIKE '%-test'
"""


def looping(number: int) -> Answers:
    """One student in ten has an answer that never returns."""
    return {} if number % 10 else {"top_k": ENDLESS}


def messy(number: int) -> Answers:
    """Each function has a chance of being one of the wrong answers in answers.txt."""
    from benchmarks.diagnosis import answers  # late: a command's peak memory starts at ours

    rng = random.Random(number)
    wrong = [x for x in answers() if not x.is_right and "def " in x.code]
    return {
        name: f"# attempt {number}\n{rng.choice(choices)}"
        for name in EXERCISES
        if (choices := [x.code for x in wrong if x.exercise == name]) and rng.random() < MESSY_SHARE
    }


def with_answers(notebook: Json, replacements: Answers) -> Json:
    cells = [
        cell | {"source": replacements.get(str(read_cell(cell).answer_id), cell["source"])}
        for cell in notebook["cells"]
    ]
    return notebook | {"cells": cells}


def fill(sheet: Path) -> None:
    """Give every row a mark and a comment."""
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"mark": "1", "comment": "Say why."} for row in csv.DictReader(file)]
    write_csv(sheet, [SheetRow._fields, *(list(row.values()) for row in rows)])


def graded(root: Path, size: int, habit: Callable[[int], Answers] | None = None) -> dict[str, Cost]:
    """Make a course, and grade a Canvas download. `habit` changes some of the answers."""
    run("simbook", "course", "init", root)
    costs = {
        "assign": run(
            "simbook", "course", "assign", "ps1", "--exercises", ",".join(EXERCISES), cwd=root
        )
    }
    release = read_notebook(root / "release/ps1/ps1.ipynb").json
    with zipfile.ZipFile(root / "download.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for number in range(1, size + 1):
            name = f"student_{10_000 + number}_{90_000 + number}_ps1.ipynb"
            notebook = sample_submission(release, number)
            if habit:
                notebook = with_answers(notebook, habit(number))
            download.writestr(name, json.dumps(notebook, indent=1))
    costs["collect"] = run("simbook", "course", "collect", "ps1", "download.zip", cwd=root)
    costs["grade"] = run("simbook", "course", "grade", "ps1", cwd=root)
    return costs


def ours(root: Path, size: int) -> dict[str, Cost]:
    """Take a class from a Canvas download to an export, and on to the next term."""
    costs = graded(root, size)
    if size <= REPEATED_UP_TO:
        again = [graded(root.with_name(f"{root.name}-{n}"), size)["grade"] for n in (2, 3)]
        costs["grade"] = sorted([costs["grade"], *again], key=lambda cost: cost.seconds)[1]
    for label in ("grade, nothing changed", "feedback", "report", "export", "gradescope"):
        costs[label] = run("simbook", "course", label.partition(",")[0], "ps1", cwd=root)
    costs["marks"] = run("simbook", "course", "marks", "ps1", cwd=root)
    fill(root / "exports/ps1-marks.csv")
    # In a copy without feedback pages, since marking comes before them.
    marked = root.with_name(f"{root.name}-marked")
    shutil.copytree(root, marked, ignore=shutil.ignore_patterns("feedback", "shown", "autograded"))
    reading = "simbook", "course", "marks", "ps1", "--from", "exports/ps1-marks.csv"
    costs["marks --from"] = run(*reading, cwd=marked)
    costs["init --from"] = run("simbook", "course", "init", f"{root}-next", "--from", root)
    return costs


def plain_course(course: Path, root: Path) -> Path:
    """The same source and submissions, in a course that knows nothing of simbook's grader."""
    for folder in ("source", "submitted"):
        shutil.copytree(course / folder, root / folder)
    run("nbgrader", "generate_assignment", "ps1", cwd=root)
    return root


def scores(root: Path) -> set[tuple[object, ...]]:
    with closing(sqlite3.connect(root / "gradebook.db")) as db:
        return set(db.execute(SCORES))


def against_stock(
    folder: Path, size: int, costs: dict[str, Cost], *, fully: bool
) -> list[list[str]]:
    course = folder / f"ours-{size}"
    plain = plain_course(course, folder / f"stock-{size}")
    stock = {f"grade {size}": (run("nbgrader", "autograde", "ps1", cwd=plain), costs["grade"])}
    if differing := scores(plain) ^ scores(course):
        raise RuntimeError(f"the two graders disagree: {sorted(differing, key=str)[:6]}")
    if fully:
        feedback = run("nbgrader", "generate_feedback", "ps1", cwd=plain)
        stock[f"feedback for {size}"] = feedback, costs["feedback"]
        halves = [
            ["nbgrader", "autograde", "ps1", "--student", f"*[{digits}]"]
            for digits in ("02468", "13579")
        ]
        both = side_by_side(halves, plain_course(course, folder / "two"))
        stock[f"grade {size}, two stock processes"] = both, costs["grade"]
    return [
        [
            what,
            f"{theirs.seconds:.1f} s",
            f"{mine.seconds:.2f} s",
            f"{theirs.seconds / mine.seconds:.1f}×",
        ]
        for what, (theirs, mine) in stock.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200, help="the class; ten times it is run too")
    parser.add_argument(
        "--no-stock", action="store_true", help="skip stock nbgrader, which is slow"
    )
    parser.add_argument(
        "--full", action="store_true", help="time stock's feedback, and two stock processes, too"
    )
    arguments = parser.parse_args()
    sizes = (1, arguments.size, 10 * arguments.size)
    with tempfile.TemporaryDirectory() as name:
        costs = {size: ours(Path(name, f"ours-{size}"), size) for size in sizes}
        rows = [
            [
                f"`{command}`",
                *(
                    f"{costs[n][command].seconds:.2f} s, {costs[n][command].megabytes:.0f} MB"
                    for n in sizes
                ),
            ]
            for command in costs[1]
        ]
        print_table(["command", *(f"class of {size:,}" for size in sizes)], rows)
        largest = costs[sizes[-1]]
        print_table(
            [f"at {sizes[-1]:,}, with nothing changed", "time", "share of grading that class"],
            [
                [
                    f"`{command}`",
                    f"{cost.seconds:.2f} s",
                    f"1/{largest['grade'].seconds / cost.seconds:.0f}",
                ]
                for command in ("grade", "export", "report")
                for cost in [largest["grade, nothing changed" if command == "grade" else command]]
            ],
        )
        usual, rows = costs[arguments.size]["grade"].seconds, []
        for label, habit in (
            ("a tenth loop for ever", looping),
            ("a quarter of the functions are messy", messy),
        ):
            seconds = graded(Path(name, habit.__name__), arguments.size, habit)["grade"].seconds
            rows.append([label, f"{seconds:.1f} s", f"{seconds / usual:.1f}×"])
        print_table(
            [f"a class of {arguments.size} in which", "`grade`", "ratio to the usual"], rows
        )
        if not arguments.no_stock:
            rows = [
                row
                for n in sizes[:2]
                for row in against_stock(Path(name), n, costs[n], fully=arguments.full and n > 1)
            ]
            print_table(["task", "stock nbgrader", "simbook", "ratio"], rows)


if __name__ == "__main__":
    main()
