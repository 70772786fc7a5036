"""The checker on answers that it was not built around: mutants, and newly written wrong answers.

A chapter's `tests/chapters/verdicts_STEM.py` lists `WRONG` answers, each with the name that it
must get or None, and `EQUIVALENT` mutants, each with why it keeps the contract.
"""

import importlib
import sys

import numpy as np
import pytest

import solutions
from autograder import check
from autograder.exercises import find
from autograder.exercises.cases import query_cosines
from autograder.judge.composition import size
from autograder.judge.kinds import Function
from autograder.judge.observe import Outcome, observe
from tests.answers import SEEDS, assert_named
from tests.mutants import is_accepted, mutants
from tests.sweeps import sample_or_rest

HOMES = sorted(set(solutions.homes().values()))
FUNCTIONS = [name for name in solutions.homes() if isinstance(find(name), Function)]


def listed(home, prefix="verdicts"):
    return importlib.import_module(f"tests.chapters.{prefix}_{home.removeprefix('ch')}")


def cases(values, home_of, sample=HOMES):
    return [
        pytest.param(
            value,
            id="-".join(dict.fromkeys([home_of(value), value])),
            marks=[pytest.mark.outside_data] * home_of(value).startswith("ch14")
            + [pytest.mark.exhaustive] * (home_of(value) not in sample),
        )
        for value in values
    ]


@pytest.mark.parametrize("name", cases(FUNCTIONS, solutions.homes().get))
def test_each_function_has_three_other_right_answers(name):
    assert len(listed(solutions.homes()[name], "test").RIGHT[name]) >= 3


@pytest.mark.parametrize("name", cases(FUNCTIONS, solutions.homes().get))
def test_an_answer_that_is_wrong_only_on_the_largest_case_gets_a_verdict(name):
    exercise = find(name)
    inputs = exercise.inputs(0)
    outcomes = observe(exercise.reference, inputs)
    outcomes[max(range(len(inputs)), key=lambda case: size(inputs[case]))] = Outcome(-123.25)
    assert exercise.judge(outcomes, 0).status in ("wrong", "partial")


@pytest.mark.skipif(
    sys.platform == "win32", reason="stopping a looping mutant needs a timer signal"
)
@pytest.mark.parametrize("name", cases(FUNCTIONS, solutions.homes().get, sample=HOMES[:6]))
def test_only_equivalent_mutants_are_accepted(name):
    accepted = {line for mutant, line in mutants(name) if is_accepted(name, mutant)}
    assert accepted == set(listed(solutions.homes()[name]).EQUIVALENT.get(name, {}))


@pytest.mark.parametrize("home", cases(HOMES, str))
@sample_or_rest("seeds", SEEDS[:1], SEEDS[1:])
def test_wrong_answers_get_their_true_name_or_none(home, seeds):
    wrong = listed(home).WRONG
    for name, answer, mistake in wrong:
        assert_named(name, answer, mistake, seeds)
    assert sum(mistake is not None for _, _, mistake in wrong) >= 0.8 * len(wrong) > 0


@pytest.mark.parametrize("mark", [0, -1])
def test_crossing_out_with_a_real_score_loses_marks(mark):
    def order(scores):
        left, found = list(scores), []
        for score in sorted(scores, reverse=True):
            found.append(left.index(score))
            left[found[-1]] = mark
        return np.array(found, dtype=int)

    answers = {
        "top_k": lambda x, k: order(x)[:k],
        "search_by_cosine": lambda q, d, k: order(query_cosines(q, d))[:k],
        "fill_budget": lambda x, sizes, most: order(x)[np.cumsum(sizes[order(x)]) <= most],
        "retrieve_then_rerank": lambda x, y, m: (top := order(x)[:m])[order(y[top])],
        "hard_negatives": lambda x, grades, k: order(x)[grades[order(x)] == 0][:k],
    }
    assert {check(name, answer).score for name, answer in answers.items()} == {0}


def test_each_flaw_of_right_values_is_named_and_mending_one_earns_marks():
    def in_place(scores, k):
        picks = []
        for _ in range(min(k, len(scores))):
            picks.append(float(np.argmax(scores)))
            scores[np.argmax(scores)] = -np.inf
        return picks

    both, one = check("top_k", in_place), check("top_k", lambda x, k: in_place(x.copy(), k))
    assert both.mistakes == ["changed_its_input", "indices_are_floats"]
    assert one.mistakes == ["indices_are_floats"] and both.score < one.score < one.max_score


def test_a_mistake_that_fails_two_kinds_of_edge_case_gets_one_name():
    def reversed_sorts(first, second, m):
        top = np.argsort(first, kind="stable")[::-1][:m]
        return top[np.argsort(second[top], kind="stable")[::-1]]

    assert check("retrieve_then_rerank", reversed_sorts).mistakes == ["ties_reordered"]
