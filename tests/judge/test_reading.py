"""The code reader alone, as it serves an instructor's exercise that has no model."""

from dataclasses import replace
from pathlib import Path

import pytest

from autograder.exercises import find
from autograder.judge.reading import search
from autograder.judge.reading.wording import KINDS
from benchmarks.diagnosis import answers

READ = answers(Path(__file__).with_name("read_answers.txt"))
ONCE_MISNAMED = answers(Path(__file__).with_name("misleading_answers.txt"))


@pytest.fixture(autouse=True)
def _no_hurry(monkeypatch):
    """A busy machine must not cut a search short."""
    monkeypatch.setattr(search, "PROCESSOR_SECONDS", 60)
    monkeypatch.setattr(search, "CLOCK_SECONDS", 60)


@pytest.mark.parametrize("answer", READ, ids=lambda answer: answer.slips[0])
def test_a_slip_is_named_with_its_line(answer):
    bare = replace(find(answer.exercise), model=None, mistakes=(), called={})
    result = bare.grade(answer.defined())
    assert result.mistake == answer.slips[0], result.message
    lines = [text.endswith("# here") for label, text in result.details if label == "Look at"]
    assert lines[:1] == [True] * ("# here" in answer.code)


def test_every_slip_that_can_be_named_has_an_answer():
    assert {answer.slips[0] for answer in READ} == KINDS.keys() - {"step_missing"}


@pytest.mark.parametrize("answer", ONCE_MISNAMED, ids=lambda answer: answer.exercise)
def test_an_answer_that_invites_a_false_name_gets_only_true_ones(answer):
    result = find(answer.exercise).grade(answer.defined())
    assert result.score < result.max_score
    assert (result.mistakes or ["none"]) == answer.slips, result.message
