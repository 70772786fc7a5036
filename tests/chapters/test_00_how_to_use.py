import statistics
from fractions import Fraction

import pytest
import sympy as sp
from sklearn.preprocessing import scale

from autograder.exercises import find
from autograder.judge.result import LOOKS
from autograder.notebooks.book import CHAPTERS
from simbook.figures.ch01_what_a_score_measures import FALSE, QUESTION, similarity
from tests.answers import assert_named, assert_right


def numbers_in_prose(_):
    return {"and a number: {}.": similarity(QUESTION, FALSE)}


RIGHT = {
    "exact_average": [sp.Integer(7) / 3, Fraction(7, 3), 2 + sp.Rational(1, 3)],
    "gaps_from_average": [
        lambda a: [x - statistics.fmean(a) for x in a],
        lambda a: a - a.sum() / len(a),
        lambda a: scale(a, with_std=False),
    ],
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers_in_other_styles_pass(name):
    assert_right(name, RIGHT[name])


def test_the_walk_through_goes_as_the_text_says():
    assert_named("exact_average", 1 + 2 + 4, "forgot_to_divide")
    assert_named("exact_average", (1 + 2 + 4) / 3, "decimal_not_exact")

    def in_place(a):
        a -= a.mean()
        return a

    result = find("gaps_from_average").grade(in_place)
    assert result.status == "partial" and "changed_its_input" in result.mistakes


def test_every_verdict_is_listed_as_the_checker_shows_it():
    text = (CHAPTERS / "00_how_to_use.ipynb").read_text(encoding="utf-8")
    assert all(f"{sign} {word}" in text for sign, word, _ in LOOKS.values())
