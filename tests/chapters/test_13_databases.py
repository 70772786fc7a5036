import math

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance
from scipy.stats import rankdata

import solutions
from simbook import databases
from simbook.everyday import everyday
from simbook.retrieval import cosine_scores, unit
from tests.answers import assert_named, assert_right


def numbers_in_prose(shown):
    apart = distance.cosine([1, 2, 3], [2, 1, 4])
    cosine, start, limit = 1 - apart, shown("pass “score ≥ {}”"), shown("cutoff_table({})")
    return {
        "by heart, {}. The database says {}.": (cosine, apart),
        "the cosine {} or": cosine,
        "it is $1 - {} = {}$": (cosine, apart),
        "to the query scores {}.": databases.SHIFTED_COSINE.at(0),
        "cost {} each": distance.cosine([1, 0], [1, 1]),
        r"2/\sqrt{2} \approx {}": 1 - 2 / math.sqrt(2),
        "raw score of {} into $1 - s/2$ and you get {},": (3, 1 - 3 / 2),
        "whose cosine is {}.": cosine,
        "`score >= {}`": start,
        "the cosine kept at {}.": start,
        "agrees with the cosine at {},": databases.INVERTED.at(start),
        "Translate {} into a shifted cosine of {}": (limit, databases.SHIFTED_COSINE.at(limit)),
    }


def by_cases(score, kind):
    if kind == "cosine_distance":
        return 1 - score
    if kind == "negated_dot":
        return -score
    if kind == "shifted_cosine":
        return 2 * score - 1
    if kind in ("distance", "squared_distance"):
        return (2 - (score * score if kind == "distance" else score)) / 2
    raise ValueError(kind)


def by_the_table(score, kind):
    conventions = {
        "cosine_distance": databases.COSINE_DISTANCE,
        "negated_dot": databases.NEGATED_PRODUCT,
        "distance": databases.EUCLIDEAN,
        "squared_distance": databases.SQUARED,
        "shifted_cosine": databases.SHIFTED_COSINE,
    }
    if kind not in conventions:
        raise ValueError(kind)
    return conventions[kind].way_back.subs(databases.SCORE, score)


def by_rank(ids, distances, min_cosine):
    places = dict(zip(ids, rankdata(distances), strict=True))
    return sorted(np.array(ids)[1 - distances >= min_cosine], key=places.get)


RIGHT = {
    "three_database_scores": [(14, -10, sp.Rational(1, 3))],
    "translated_threshold": [[0.2, 0.4, 0.632, 0.9]],
    "cosine_from_score": [
        by_cases,
        lambda score, kind: np.clip(by_cases(np.float32(score), kind), -1, 1),
        by_the_table,
    ],
    "closeness_from_faiss": [
        lambda scores: [1 - math.sqrt(max(score, 0) / 2) for score in scores],
        lambda scores: 1 - np.float32(scores).clip(0) ** 0.5 / 2**0.5,
        lambda scores: [1 - sp.sqrt(sp.Max(score, 0) / 2) for score in scores],
    ],
    "confident_hits": [
        lambda ids, distances, limit: [
            name for far, name in sorted(zip(distances, ids, strict=True)) if far <= 1 - limit
        ],
        lambda ids, distances, limit: np.array(ids)[np.argsort(distances)][
            np.sort(distances) <= 1 - limit
        ],
        by_rank,
        lambda ids, far, limit: [ids[n] for n in np.argsort(-far)[::-1] if 1 - far[n] >= limit],
        lambda ids, far, limit: np.array(by_rank(ids[::-1], far[::-1], limit)),
    ],
    "same_score_other_cosine": [[(6, 0), (-2, 4)], [[1 + sp.sqrt(2), 0], [0, 1]]],
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers_in_other_styles_pass(name):
    assert_right(name, RIGHT[name])


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        (
            "closeness_from_faiss",
            lambda scores: [1.0 - score / math.sqrt(2) for score in scores],
            "squared_distance_as_distance",
        ),
        (
            "confident_hits",
            lambda ids, far, limit: [ids[n] for n in np.argsort(-far) if far[n] >= limit],
            "cosine_distance",
        ),
    ],
)
def test_wrong_answers_as_people_write_them_are_named(name, answer, mistake):
    assert_named(name, answer, mistake)


@given(st.integers(2, 400), st.integers(0, 2**32))
def test_ways_back_agree_with_scipy(dimension, seed):
    a, b = unit(np.random.default_rng(seed).normal(size=(2, dimension)))
    scores = {
        "cosine_distance": distance.cosine(a, b),
        "distance": distance.euclidean(a, b),
        "squared_distance": distance.sqeuclidean(a, b),
    }
    for kind, score in scores.items():
        assert solutions.cosine_from_score(score, kind) == pytest.approx(a @ b, abs=1e-12)
    closeness = solutions.closeness_from_faiss([scores["squared_distance"]])
    assert closeness == pytest.approx(1 - scores["distance"] / math.sqrt(2))


def test_claims_in_the_prose():
    conventions = {row.convention for row in databases.ROWS if not row.refuses_other_lengths}
    probes = ([1, 0], [0, 1], [-1, 0], [3, 0])
    prints = {tuple(kind.score([1, 0], probe) for probe in probes) for kind in conventions}
    assert len(prints) == len(conventions) == 2 * sum(kind.highest_first for kind in conventions)
    assert len({row.system for row in databases.ROWS}) == 7
    for row in databases.ROWS:
        ignores_length = "cosine" in row.setting.lower() or row.setting == "<=>"
        assert row.convention.needs_unit_vectors != ignores_length
    assert (cosine_scores(*everyday().vectors("minilm")) >= 0).mean() > 0.5
