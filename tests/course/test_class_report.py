"""The class report: its counts, and the page."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.reports.overview import Overview
from autograder.course.scores.late import Lateness
from autograder.course.scores.marks import TO_MARK, Mark
from autograder.course.scores.standings import NEEDS_MARKING, Standing
from autograder.notebooks.marked import Marked, State
from tests.browser import chromium_page
from tests.courses import EXERCISES, Classroom

LONG = """def cosine_similarity(a, b):
    first_length = np.sqrt(sum(component**2 for component in a))
    second_length = np.sqrt(sum(component**2 for component in b))
    print("</pre><script>document.title = 'run'</script>")
    return sum(x * y for x, y in zip(a, b)) / (first_length * second_length)
"""
RADIANS = "def angle_degrees(a, b):\n    return np.arccos(np.clip(cosine_similarity(a, b), -1, 1))"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("report") / "course"
    room = Classroom.create(root, exercises=[*EXERCISES, "not_a_percentage"])
    room.hand_in("student01", room.solved())
    room.hand_in("student02", room.solved(angle_degrees=RADIANS))
    room.hand_in("student03", room.solved(angle_degrees=RADIANS))
    room.hand_in("student04", room.solved(cosine_similarity=LONG))
    room.hand_in("student05", room.solved(cosine_similarity="# mine\n" + LONG))
    room.hand_in("student06", b"%PDF", filename="<img src=x>.ipynb")
    assert room.run("grade", "ps1") == 0
    room.hand_in("student07", room.solved())
    return room


def test_the_page_says_what_to_teach_and_whom_to_look_at(graded):
    assert graded.run("report", "ps1") == 0
    with chromium_page() as page:
        page.set_content((graded.root / "reports/ps1.html").read_text(encoding="utf-8"))
        assert page.locator("script, img, link, [src]").count() == 0
        assert "0 of 7" in page.locator(".figures").inner_text()
        radians = page.locator(".mistake", has_text="radians").first.inner_text()
        assert "40%" in radians and "chapter 4, “From the score back to the angle”" in radians
        exercises = page.locator(".exercises code").all_inner_texts()
        assert (exercises[0], exercises[-1]) == ("angle_degrees", "not_a_percentage")
        counts = page.locator(".column").all_inner_texts()
        assert counts[0] == "" and sum(int(count or 0) for count in counts) == 5
        text = page.locator("body").inner_text()
        assert "<img src=x>.ipynb is a PDF" in text
        assert "not_a_percentage: 5 answers to mark by hand" in text
        assert "1 submission to grade" in text
        page.set_viewport_size({"width": 380, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_a_mistake_about_a_line_is_shown_with_that_line_as_text(room):
    unused = """def angle_degrees(a, b):
    angle = np.arccos(np.clip(cosine_similarity(a, b), -1, 1))
    np.degrees(angle)  # <img src=x>
    return angle
"""
    room.hand_in("student01", room.solved(angle_degrees=unused))
    assert room.run("grade", "ps1") == room.run("report", "ps1") == 0
    page = (room.root / "reports/ps1.html").read_text(encoding="utf-8")
    assert "In one answer, <code>line 3:  np.degrees(angle)" in page and "<img" not in page


def test_the_export_points_to_no_working_that_it_lacks(room):
    odd = "def angle_degrees(a, b):\n    return np.sin(a[0] * 7 + b[0]) + 40"
    room.hand_in("student01", room.solved(angle_degrees=odd))
    assert room.run("grade", "ps1") == room.run("export", "ps1") == 0
    table = (room.root / "exports/ps1.csv").read_text(encoding="utf-8")
    assert "which its feedback shows" in table and "below" not in table


def test_there_is_no_report_before_grading(room, capsys):
    assert room.run("report", "ps1") == 1
    assert "simbook course grade ps1" in capsys.readouterr().err


def overview_of(*marks, penalty=0.0):
    overview = Overview()
    for number, mark in enumerate(marks):
        who = (str(number), "", "", "", mark.max_score)
        state = Marked(State.GRADED), NEEDS_MARKING if mark.waits_for else "graded", mark.waits_for
        overview.add(Standing(*who, *state, {"essay": mark}, lateness=Lateness(None, penalty)))
    return overview


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.floats(0.5, 1e5), st.lists(st.floats(0, 1.5), min_size=1, max_size=20))
def test_the_histogram_holds_everyone_once(points, shares):
    bins = overview_of(*(Mark(share * points, points) for share in shares)).histogram()
    assert sum(bin.students for bin in bins) == len(shares) and len(bins) <= 21


def test_unmarked_answers_do_not_count_against_an_exercise():
    waiting = Mark(None, 2, TO_MARK, is_routine=True)
    overview = overview_of(Mark(2, 2, by_hand=True), Mark(1, 2, by_hand=True), waiting, penalty=0.5)
    assert overview.exercises["essay"].share == 0.75
    assert overview.scores[:2] == [1.5, 0.5] and overview.provisional == 1
    assert overview.to_mark == {"essay": ["2"]} and not overview.cases
