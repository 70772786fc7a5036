"""The book's own helpers are no answer, and a plain slow answer is one."""

import functools
import importlib
import json
import pkgutil

import numpy as np
import pytest
from matplotlib.figure import Figure

import simbook
import solutions
from autograder.exercises import find
from autograder.judge.compare import same_outcome
from autograder.judge.kinds import Function
from autograder.judge.observe import observe
from autograder.judge.wire import decode_outcome, encode_outcome
from simbook import retrieval
from simbook.retrieval import ranked, unit

FUNCTIONS = [find(name) for name in solutions.homes() if type(find(name)) is Function]


def public_helpers():
    for found in pkgutil.walk_packages(simbook.__path__, "simbook."):
        for name, thing in vars(importlib.import_module(found.name)).items():
            if name[0] != "_" and callable(thing) and thing.__module__ == found.name:
                yield f"{found.name}.{name}", thing


def test_no_helper_of_the_book_earns_a_point(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Figure, "__init__", None)  # drawing is slow, and a figure is no number
    helpers = dict(public_helpers())
    assert {name for exercise in FUNCTIONS for name in exercise.done_by} <= helpers.keys()
    for exercise in FUNCTIONS:
        first = exercise.examples[:1]
        (wanted,) = observe(exercise.reference, first)
        for name, helper in helpers.items():
            # Most fail the first case, and so earn nothing whatever they do with the rest.
            if same_outcome(observe(helper, first)[0], wanted, 1e-3):
                assert exercise.grade(helper).score == 0, (name, exercise.id)


def imports_it(scores, k):
    from simbook.retrieval import ranked as best

    return best(scores, k)


def imports_its_module(scores, k):
    import simbook.retrieval

    return simbook.retrieval.ranked(scores)[:k]


def closed_over(helper):
    return lambda scores, k: helper(scores, k)


@pytest.mark.parametrize(
    "answer",
    [
        ranked,
        functools.partial(ranked),
        lambda scores, k: list(ranked(scores, k)),
        lambda scores, k: retrieval.ranked(scores, k),
        lambda scores, k, best=ranked: best(scores, k),
        lambda scores, k: imports_it(scores, k),
        functools.wraps(solutions.top_k)(lambda scores, k: ranked(scores, k)),
        closed_over(ranked),
        imports_it,
        imports_its_module,
    ],
)
def test_borrowing_is_no_answer_here_or_across_the_wire(answer):
    exercise = find("top_k")
    sent = json.dumps([encode_outcome(seen) for seen in observe(answer, exercise.inputs(0))])
    result = exercise.judge([decode_outcome(seen) for seen in json.loads(sent)], 0)
    assert (result.score, result.mistake) == (0, "borrowed_the_books_helper")
    assert result == exercise.grade(answer)


def test_a_helper_may_do_a_lesser_step_and_its_name_is_free():
    def top_k(scores, k):
        ranked = sorted(range(len(scores)), key=lambda index: -scores[index])
        return ranked[:k]

    def search_by_cosine(query, documents, k):
        return ranked(unit(documents) @ query, k)

    assert find("top_k").grade(top_k).status == "correct"
    assert find("search_by_cosine").grade(search_by_cosine).status == "correct"


@pytest.mark.parametrize("exercise", FUNCTIONS, ids=lambda exercise: exercise.id)
def test_cases_suit_a_quadratic_answer(exercise):
    def steps(argument):
        return len(argument) ** 2 if hasattr(argument, "__len__") else 0

    assert sum(steps(argument) for case in exercise.inputs(0) for argument in case) < 1e7


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("top_k", lambda s, k: np.argpartition(-s, k - 1)[:k], "partition_not_sorted"),
        ("top_k", lambda s, k: np.argpartition(s, -k)[-k:][::-1], "partition_not_sorted"),
        (
            "exact_search",
            lambda q, d, k: (
                best := np.argpartition(-q @ d.T, k - 1, axis=1)[:, :k],
                np.take_along_axis(q @ d.T, best, 1),
            ),
            "argpartition_not_sorted",
        ),
    ],
)
def test_an_unsorted_partition_is_caught(name, answer, mistake):
    result = find(name).grade(answer)
    assert (result.score, result.mistake) == (0, mistake)
