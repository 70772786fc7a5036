"""A mistake's name is for programs, and its headline is for readers."""

import solutions
from autograder.exercises import find
from autograder.judge.crashes import NAMED
from autograder.judge.headlines import REWORDED
from autograder.judge.result import Result, Status


def test_a_reworded_mistake_keeps_its_name():
    further = (("wrong_axis", "Rows."),)
    result = Result("x", Status.WRONG, 0, 1, "Stop.", "kept_going", further=further)
    assert result.mistakes == ["kept_going", "wrong_axis"]
    assert result.headline == "✗ Not yet: later hits count, wrong axis"


def test_every_reworded_name_is_a_known_mistake():
    records = [find(name) for name in solutions.homes()]
    known = {x.name for r in records for x in (*r.mistakes, *getattr(r, "slips", ()))}
    assert set(REWORDED) - known - NAMED == set()
